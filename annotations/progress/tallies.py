"""Count items and effort by rater: on the spot for a small campaign, by a worker for a large one."""

from datetime import timedelta
from typing import Any

from django.db.models import Count, Max, Min, Q, QuerySet, Sum
from django.utils import timezone

from annotations.models.campaigns import Campaign
from annotations.models.jobs import Job, JobName, JobState
from annotations.models.judgements import WORK_KINDS, Judgement, Kind
from annotations.models.notes import Note, NoteType
from annotations.models.quality import Tally
from annotations.models.work import ItemState
from annotations.workflow import jobs

# Up to this many items are counted in a few hundredths of a second.
COUNTED_AT_ONCE = 15_000
RETRY_AFTER = timedelta(minutes=1)

Row = dict[str, Any]
# The figures of an effort that add up.
SUMMED = ("segments", "words", "timed_words", "time")


def tally_of(campaign: Campaign) -> Tally:
    """The latest figures. Where their revision is behind the campaign's, newer ones are on their way."""
    if campaign.items_wanted <= COUNTED_AT_ONCE:
        return _counted(campaign, Tally(campaign=campaign))
    tally = _stored(campaign)
    if tally.revision != campaign.revision:
        job = jobs.find_job(JobName.COUNT_PROGRESS, campaign.project, campaign_id=campaign.pk)
        if job and job.error and timezone.now() - job.created_at < RETRY_AFTER:
            tally.error = job.error
        elif not job or job.state != JobState.WORKING:
            jobs.start_job(JobName.COUNT_PROGRESS, campaign.project, by=None, campaign_id=campaign.pk)
    return tally


def recount(job: Job, campaign_id: int) -> None:
    campaign = Campaign.objects.get(pk=campaign_id)
    tally = _counted(campaign, _stored(campaign))
    Tally.objects.get_or_create(campaign=campaign)
    older = Tally.objects.filter(campaign=campaign, revision__lt=tally.revision)
    older.update(revision=tally.revision, items=tally.items, effort=tally.effort)
    # A page that stays open asks again and again.
    Job.objects.filter(digest=job.digest, pk__lt=job.pk).delete()


def effort_so_far(campaign: Campaign) -> list[Row]:
    """Exact at any size, with no wait for a worker."""
    return _caught_up(campaign, _stored(campaign).effort)


def count_items(campaign: Campaign) -> list[Row]:
    """One row a rater, and one whose rater is None for the pool."""
    live = campaign.items.live().values("rater").order_by()
    work = live.filter(kind__in=WORK_KINDS)
    tested, checked = Q(kind=Kind.TEST), Q(kind=Kind.CHECK)
    reused = Q(state=ItemState.REUSED)
    parts = [
        work.filter(judgement__isnull=False).annotate(
            judged=Count("pk", filter=~reused), reuses=Count("pk", filter=reused)
        ),
        work.filter(judgement=None, task__isnull=False).annotate(
            to_do=Count("pk"), words_to_do=Sum("segment__words")
        ),
        live.filter(kind__in=[Kind.TEST, Kind.CHECK], known__isnull=False).annotate(
            test_items=Count("pk", filter=tested),
            test_right=Count("pk", filter=tested & Q(passed=True)),
            checks=Count("passed", filter=checked),
            failed_checks=Count("pk", filter=checked & Q(passed=False)),
        ),
    ]
    rows: dict[int | None, Row] = {}
    for part in parts:
        for row in part:
            rows.setdefault(row["rater"], {}).update(row)
    return list(rows.values())


def count_effort(judgements: QuerySet[Judgement]) -> list[Row]:
    """One row for each rater and kind. A correction adds its seconds, and neither an item nor words."""
    first, words = Q(replaces=None), "translation__segment__words"
    rows = (
        judgements.values("rater", "kind")
        .order_by()
        .annotate(
            segments=Count("pk", filter=first),
            words=Sum(words, filter=first, default=0),
            timed_words=Sum(words, filter=first & Q(seconds__gt=0), default=0),
            time=Sum("seconds", default=0),
            began=Min("created_at"),
            newest=Max("pk"),
        )
    )
    return [{**row, "began": row["began"].timestamp()} for row in rows]


def count_skips(notes: QuerySet[Note]) -> list[Row]:
    """As `count_effort`, under the kind `skip`. A skip takes time, and adds neither an item nor words."""
    rows = notes.filter(seconds__gt=0).values("rater").annotate(time=Sum("seconds"), began=Min("created_at"))
    nothing = dict.fromkeys(SUMMED, 0)
    return [{**nothing, **row, "kind": NoteType.SKIP, "began": row["began"].timestamp()} for row in rows]


def _stored(campaign: Campaign) -> Tally:
    return Tally.objects.filter(campaign=campaign).first() or Tally(campaign=campaign)


def _counted(campaign: Campaign, earlier: Tally) -> Tally:
    effort = _caught_up(campaign, earlier.effort)
    return Tally(campaign=campaign, revision=campaign.revision, items=count_items(campaign), effort=effort)


def _caught_up(campaign: Campaign, earlier: list[Row]) -> list[Row]:
    """Judgements never change, and one campaign's are stored under its lock, so in the order of their ids."""
    rows = {(row["rater"], row["kind"]): row for row in earlier}
    newest = max((row["newest"] for row in earlier), default=0)
    for row in count_effort(campaign.judgements.filter(pk__gt=newest)):
        if before := rows.get((row["rater"], row["kind"])):
            row |= {name: row[name] + before[name] for name in SUMMED}
            row["began"] = before["began"]
        rows[row["rater"], row["kind"]] = row
    return list(rows.values())
