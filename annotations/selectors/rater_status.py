"""Which of a rater's tasks are open to them now, and why the others are not."""

from dataclasses import dataclass

from django.utils.crypto import salted_hmac

from annotations.errors import Conflict
from annotations.models.campaigns import Campaign, CampaignState
from annotations.models.judgements import WORK_KINDS, Kind
from annotations.models.people import Rater
from annotations.models.quality import Crowd
from annotations.models.work import Item
from annotations.selectors import pool

# The kinds that a rater knows as work.
WORKING = (*WORK_KINDS, Kind.CHECK)
# What each stage opens. Practice stays open to look back at; a test that has been graded does not.
OPEN_KINDS: dict[str, tuple[str, ...]] = {
    "practice": (Kind.PRACTICE,),
    "test": (Kind.PRACTICE, Kind.TEST),
    "work": (Kind.PRACTICE, *WORKING),
    "finished": (Kind.PRACTICE, *WORKING),
}
MESSAGES = {
    "practice": "Begin with the practice round. It counts in no score, and shows you the expected answers.",
    "test": "A short test comes before the work. An answer is final once you confirm it.",
    "work": "",
    "finished": "You have finished. Thank you.",
    "failed": "You did not reach the test's pass mark, so there is no work for you here. Thank you.",
    "removed": "You have no more work in this campaign. What you saved is kept.",
    "paused": "The manager has paused this campaign. What you saved is kept; come back later.",
    "closed": "This campaign is closed. Thank you for your work.",
}


@dataclass(frozen=True)
class RaterStatus:
    # A key of `MESSAGES`.
    stage: str
    # They have nothing open, and the pool has a document for them.
    may_take: bool = False
    # For a crowd worker who has finished.
    completion_code: str = ""

    @property
    def message(self) -> str:
        return MESSAGES[self.stage]

    @property
    def kinds(self) -> tuple[str, ...]:
        return OPEN_KINDS.get(self.stage, ())


def rater_status(campaign: Campaign, rater: Rater) -> RaterStatus:
    participant = campaign.participants.filter(rater=rater).first()
    if participant and participant.stage == "failed":
        return RaterStatus("failed")
    if not participant or participant.removed or participant.left_out:
        return RaterStatus("removed")
    if campaign.state != CampaignState.OPEN:
        return RaterStatus(campaign.state, completion_code=_code_while_halted(campaign, rater))
    if participant.stage != "work" or has_open_work(campaign, rater):
        return RaterStatus(participant.stage)
    if documents_allowed(campaign, rater) != 0 and pool.available(campaign, rater):
        return RaterStatus("work", may_take=True)
    return RaterStatus("finished", completion_code=_earned_code(campaign, rater))


def has_open_work(campaign: Campaign, rater: Rater) -> bool:
    tasks = rater.tasks.filter(campaign=campaign, kind__in=WORKING)
    return Item.objects.open().filter(task__in=tasks).exists()


def require_open(stage: str, kind: str) -> None:
    """Refuse a save or a skip that the participant's stage does not allow."""
    if kind not in OPEN_KINDS.get(stage, ()):
        raise Conflict("not_open", MESSAGES[stage] or "The test has been graded, and its answers are final.")


def shown_kind(kind: str) -> str:
    """An item's or a task's kind as its rater is told it."""
    return Kind.WORK if kind == Kind.CHECK else kind


def crowd_of(campaign: Campaign, rater: Rater) -> Crowd | None:
    """The terms that a crowd worker is under; None for an invited rater."""
    return Crowd.objects.filter(campaign=campaign).first() if rater.worker_id else None


def completion_code(crowd: Crowd, rater: Rater) -> str:
    return (
        crowd.completion_code or salted_hmac("completion", f"{crowd.pk} {rater.pk}").hexdigest()[:10].upper()
    )


def documents_allowed(campaign: Campaign, rater: Rater) -> int | None:
    """How many more documents the rater may take from the pool; None for any number."""
    crowd = crowd_of(campaign, rater)
    if not crowd or not crowd.documents_each:
        return None
    taken = rater.tasks.filter(campaign=campaign, kind__in=WORK_KINDS).values("document").distinct().count()
    return max(0, crowd.documents_each - taken)


def _earned_code(campaign: Campaign, rater: Rater) -> str:
    """Whoever comes when the pool is empty, and saves nothing, has earned none."""
    crowd = crowd_of(campaign, rater)
    return (
        completion_code(crowd, rater) if crowd and rater.judgements.filter(campaign=campaign).exists() else ""
    )


def _code_while_halted(campaign: Campaign, rater: Rater) -> str:
    """Closing ends everyone's work. A pause keeps no code from a worker who has done their share."""
    done = documents_allowed(campaign, rater) == 0 and not has_open_work(campaign, rater)
    return _earned_code(campaign, rater) if done or campaign.state == CampaignState.CLOSED else ""
