"""A rater's way through practice and the test. `advance` runs under its caller's lock on the campaign."""

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from annotations.errors import Conflict
from annotations.models.campaigns import Campaign, Participant, Stage
from annotations.models.judgements import LESSON_KINDS, Judgement, Kind
from annotations.models.people import Rater, User
from annotations.models.quality import Rules
from annotations.models.work import Item
from annotations.workflow import staffing
from annotations.workflow.planning.lessons import first_open_stage, lesson_items
from annotations.workflow.revisions import changing


def beginners(campaign: Campaign) -> QuerySet[Participant]:
    """Those whom new practice and test items reach. Nobody is stopped in the middle of their work.

    Removed raters are among them, since they may be added again.
    """
    begun = Judgement.objects.filter(rater=OuterRef("rater"), campaign=campaign).exclude(kind=Kind.PRACTICE)
    return campaign.participants.exclude(stage=Stage.FAILED).filter(
        Q(stage__in=LESSON_KINDS) | ~Exists(begun)
    )


def advance(campaign: Campaign, participant: Participant) -> None:
    """Move a rater on once a stage has no open items. One who fails the test is removed."""
    if participant.stage == Stage.FAILED:
        return
    items = lesson_items(campaign, participant.rater_id)
    stage = first_open_stage(campaign, participant.rater_id)
    if stage == Stage.WORK and participant.stage in LESSON_KINDS and not _reaches_pass_mark(campaign, items):
        stage = Stage.FAILED
    if stage != participant.stage:
        participant.stage = stage
        participant.save(update_fields=["stage"])
        if stage == Stage.FAILED:
            staffing.remove_rater(campaign, participant.rater, by=None)


def excuse(campaign: Campaign, rater: Rater, *, by: User | None) -> None:
    """Let a rater go straight to work, past the practice and the test or in spite of failing it."""
    with changing(campaign, f"Excused rater #{rater.pk} from the practice and the test", by=by):
        if not campaign.participants.filter(rater=rater).exclude(stage=Stage.WORK).update(stage=Stage.WORK):
            raise Conflict("at_work", f"No practice or test keeps {rater} from working.")
        lesson_items(campaign, rater.pk).filter(judgement=None).update(taken_out=True)
        staffing.add_raters(campaign, [rater], by=by)


def _reaches_pass_mark(campaign: Campaign, items: QuerySet[Item]) -> bool:
    """A skipped question is a wrong answer."""
    test = items.filter(kind=Kind.TEST).aggregate(asked=Count("pk"), right=Count("pk", filter=Q(passed=True)))
    return 100 * test["right"] >= Rules.of(campaign).pass_mark * test["asked"]
