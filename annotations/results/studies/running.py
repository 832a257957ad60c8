"""Start studies of metrics against people, and have a worker compute them."""

from collections.abc import Sequence
from functools import partial

from django.db import transaction

from annotations.errors import Conflict
from annotations.models.jobs import Job, JobName, JobState
from annotations.models.people import Project, User
from annotations.models.scores import Study
from annotations.results.schema import from_json, to_json
from annotations.results.studies.schema import StudyData
from annotations.results.studies.sources import ScoreSource, sources_of
from annotations.results.studies.study import study_data
from annotations.workflow.jobs import finish, set_progress, start_job
from scoring.errors import InputError

MAX_COMPARED = 60


def usual_choice(people: ScoreSource, sources: dict[str, ScoreSource]) -> list[str]:
    """What scores the same test set, without the campaign's own raters on both sides."""

    def overlaps(other: ScoreSource) -> bool:
        same = (other.origin, other.ref) == (people.origin, people.ref)
        return same and None in (other.group, people.group)

    return [key for key, one in sources.items() if one.shares_test_set(people) and not overlaps(one)]


@transaction.atomic
def start_study(
    project: Project, people: str, against: Sequence[str] | None = None, test: str = "pearson", *, by: User
) -> Study:
    """`people` and `against` are keys of sources. A study that exists is computed again if it is stale."""
    sources = sources_of(project)
    if people not in sources or not sources[people].human:
        raise InputError("Choose a campaign with judgements, or uploaded human scores.", field="people")
    gold = sources[people]
    if against is None:
        against = [key for key in usual_choice(gold, sources) if sources[key].may_follow(gold)]
    for key in against:
        if key not in sources or not sources[key].may_follow(gold):
            raise InputError(f"{key[:60]!r} is nothing that can be set against {gold.name}.", field="against")
    chosen = [key for key in sources if key in against]
    if len(chosen) > MAX_COMPARED:
        raise InputError(f"A study compares {MAX_COMPARED} sources at most. Choose fewer.", field="against")

    study = project.studies.filter(people=people, against=chosen, test=test).first()
    if study is None:
        name = _name(gold, [sources[key] for key in chosen])
        study = project.studies.create(name=name, people=people, against=chosen, test=test)
    if study.data is None or is_stale(study, sources):
        compute_again(study, by=by)
    return study


def _name(people: ScoreSource, against: list[ScoreSource]) -> str:
    names = [source.name[:100] for source in against[:2]]
    more = f" and {len(against) - 2} more" if len(against) > 2 else ""
    return f"{', '.join(names)}{more} against {people.name[:200]}" if names else people.name


def is_stale(study: Study, sources: dict[str, ScoreSource]) -> bool:
    """Whether scores have changed since it was computed."""
    data = from_json(study.data, StudyData) if study.data else None
    used = [data.people, *data.against] if data else []
    return any(one.key in sources and sources[one.key].revision != one.revision for one in used)


@transaction.atomic
def compute_again(study: Study, *, by: User) -> None:
    if study.job is None or study.job.state != JobState.WORKING:
        study.job = start_job(JobName.STUDY_METRICS, study.project, by=by, study=study.pk)
        study.save(update_fields=["job"])


def compute_study(job: Job, study: int) -> None:
    if (wanted := Study.objects.filter(pk=study).first()) is None:
        return
    sources = sources_of(wanted.project)
    if not {wanted.people, *wanted.against} <= sources.keys():
        raise Conflict("source_gone", "Some of the scores in this study are gone. Start a new study.")
    against = [sources[key] for key in wanted.against]
    data = study_data(sources[wanted.people], against, wanted.test, partial(set_progress, job))
    with transaction.atomic():
        Study.objects.filter(pk=study, job=job).update(data=to_json(data))
        finish(job)
