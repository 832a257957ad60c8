"""Raters join and leave a running campaign, and their work moves."""

from collections.abc import Iterable

from annotations.db import chunks
from annotations.errors import Conflict
from annotations.models.campaigns import Assignment, Campaign, Participant
from annotations.models.judgements import LESSON_KINDS, WORK_KINDS, Kind
from annotations.models.people import Rater, User
from annotations.models.work import ItemState
from annotations.workflow.planning import placing
from annotations.workflow.planning.lessons import assign_lessons
from annotations.workflow.planning.sampling import share_of
from annotations.workflow.rechecks import recheck, recheck_elsewhere, recheck_reused
from annotations.workflow.revisions import changing
from scoring.errors import InputError


def enrol(campaign: Campaign, raters: Iterable[Rater], *, reviews_only: bool = False) -> None:
    """Make raters participants, or bring removed ones back. The caller holds the campaign's lock."""
    lessons = list(campaign.known_answers.in_use().filter(kind__in=LESSON_KINDS))
    for rater in dict.fromkeys(raters):
        if not rater.secret:
            raise InputError(f"{rater} has no link. Make one on the project's Raters page.", field="raters")
        participant, new = Participant.objects.get_or_create(
            campaign=campaign, rater=rater, defaults={"reviews_only": reviews_only}
        )
        if participant.left_out:
            raise Conflict("left_out", f"The work of {rater} is left out. Bring it back first.")
        if new:
            assign_lessons(campaign, lessons, [participant])
        else:
            # Asking a removed rater for a review does not give them ordinary work again.
            participant.reviews_only = reviews_only and (participant.reviews_only or participant.removed)
            participant.removed = False
            # Adding someone who failed the test overrules the test.
            participant.stage = "work" if participant.stage == "failed" else participant.stage
            participant.save()


def add_raters(campaign: Campaign, raters: Iterable[Rater], *, by: User | None) -> None:
    """Where work is assigned in advance they get what has no rater; `move_work` gives them more."""
    raters = list(raters)
    with changing(campaign, f"Added {_named(raters)}", by=by):
        enrol(campaign, raters)
        _assign_work_without_rater(campaign)


def remove_rater(campaign: Campaign, rater: Rater, *, by: User | None) -> None:
    """What they finished still counts. The rest goes to the others, or to the pool."""
    with changing(campaign, f"Removed {_named([rater])}", by=by):
        _mark(campaign, rater, removed=True)
        placing.replan(campaign, _release(campaign, rater))


def move_work(campaign: Campaign, source: Rater, target: Rater, *, by: User | None, share: float = 1) -> int:
    """Move a share of the source's unfinished documents, the last in their order, to the target.

    An item stays where the target holds another of its slots. Returns the number of items moved.
    """
    with changing(campaign, f"Moved work from {_named([source])} to {_named([target])}", by=by):
        if source == target or not campaign.participants.active().filter(rater=target).exists():
            raise InputError("Choose another rater who is working in this campaign.", field="target")
        items = campaign.items.unfinished().filter(rater=source)
        documents = list(
            dict.fromkeys(items.order_by("-task__position").values_list("task__document", flat=True))
        )
        return sum(
            placing.move_items(campaign, items.filter(task__document__in=some), target.pk)
            for some in chunks(documents[: share_of(len(documents), share)])
        )


def leave_out(campaign: Campaign, rater: Rater, *, by: User | None) -> None:
    """The rater's judgements stay stored but count nowhere, and others are asked to fill their slots."""
    with changing(campaign, f"Left out the work of {_named([rater])}", by=by):
        _mark(campaign, rater, left_out=True)
        _recheck_work_of(campaign, rater, _release(campaign, rater))


def bring_back(campaign: Campaign, rater: Rater, *, by: User | None) -> None:
    """Undo `leave_out`. Replacements that someone has finished stay, as further judgements."""
    with changing(campaign, f"Brought back the work of {_named([rater])}", by=by):
        _mark(campaign, rater, left_out=False)
        _recheck_work_of(campaign, rater, [])
        _assign_work_without_rater(campaign)


def _recheck_work_of(campaign: Campaign, rater: Rater, released: list[str]) -> None:
    """Their judgements and their reviews, also those that they made in other campaigns."""
    theirs = campaign.items.filter(rater=rater, kind__in=WORK_KINDS, judgement__isnull=False)
    keys = list(theirs.order_by("segment").values_list("text_key", flat=True))
    recheck(campaign, [*released, *keys])
    if rater.items.filter(kind=Kind.REVIEW).exclude(campaign=campaign).exists():
        recheck_reused(campaign)
    recheck_elsewhere(campaign, keys)


def _named(raters: list[Rater]) -> str:
    """By number, so that the audit log keeps no name of a rater who is later made anonymous."""
    return f"rater{'s' * (len(raters) > 1)} " + ", ".join(f"#{rater.pk}" for rater in raters)


def _mark(campaign: Campaign, rater: Rater, **state: bool) -> None:
    if not campaign.participants.filter(rater=rater).update(**state):
        raise InputError(f"{rater} is not in this campaign.", field="rater")


def _release(campaign: Campaign, rater: Rater) -> list[str]:
    campaign.items.returned().filter(rater=rater).update(state=ItemState.DONE)
    return placing.take_back(campaign, campaign.items.unfinished().filter(rater=rater))


def _assign_work_without_rater(campaign: Campaign) -> None:
    if campaign.assignment == Assignment.ADVANCE:
        placing.replan(campaign, placing.take_back(campaign, campaign.items.unfinished().filter(rater=None)))
