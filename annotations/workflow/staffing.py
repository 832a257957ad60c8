"""Raters join and leave a running campaign, and their work moves."""

from collections.abc import Iterable

from django.db.models import OuterRef, QuerySet, Subquery

from annotations.db import chunks
from annotations.errors import Conflict
from annotations.models.campaigns import Campaign, Participant
from annotations.models.judgements import Kind
from annotations.models.people import Rater, User
from annotations.models.work import Item
from annotations.workflow.planning import placing, wants
from annotations.workflow.planning.sampling import share_of
from annotations.workflow.planning.wants import Want
from annotations.workflow.revisions import COUNTED, changing, refuse_if_closed
from annotations.workflow.signals import rater_joined
from scoring.errors import InputError


def enrol(campaign: Campaign, raters: Iterable[Rater], *, reviews_only: bool = False) -> None:
    """Make raters participants, or bring removed ones back. The caller holds the campaign's lock."""
    for rater in dict.fromkeys(raters):
        if not rater.secret:
            raise InputError(f"{rater} has no link. Make one on the project's Raters page.", field="raters")
        participant, new = Participant.objects.get_or_create(
            campaign=campaign, rater=rater, defaults={"reviews_only": reviews_only}
        )
        if participant.left_out:
            raise Conflict("left_out", f"The work of {rater} is left out. Bring it back first.")
        if new:
            rater_joined.send(Campaign, campaign=campaign, rater=rater)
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
        refuse_if_closed(campaign)
        enrol(campaign, raters)
        _deal_pool(campaign)


def remove_rater(campaign: Campaign, rater: Rater, *, by: User | None) -> None:
    """What they finished still counts. The rest goes to the others, or to the pool."""
    with changing(campaign, f"Removed {_named([rater])}", by=by):
        _mark(campaign, rater, removed=True)
        placing.settle(campaign, _release(campaign, rater))


def move_work(campaign: Campaign, source: Rater, target: Rater, *, by: User | None, share: float = 1) -> int:
    """Move a share of the source's unfinished documents, the last in their order, to the target.

    An item stays where the target holds another of its slots. Returns the number of items moved.
    """
    with changing(campaign, f"Moved work from {_named([source])} to {_named([target])}", by=by):
        refuse_if_closed(campaign)
        if source == target or not campaign.participants.active().filter(rater=target).exists():
            raise InputError("Choose another rater who is working in this campaign.", field="target")
        items = unfinished(campaign).filter(rater=source)
        documents = list(
            dict.fromkeys(items.order_by("-task__position").values_list("task__document", flat=True))
        )
        return sum(
            placing.hand_over(campaign, items.filter(task__document__in=some), target.pk)
            for some in chunks(documents[: share_of(len(documents), share)])
        )


def leave_out(campaign: Campaign, rater: Rater, *, by: User | None) -> None:
    """The rater's judgements stay stored but count nowhere, and others are asked to fill their slots."""
    with changing(campaign, f"Left out the work of {_named([rater])}", by=by):
        _mark(campaign, rater, left_out=True)
        keys = _release(campaign, rater)
        keys |= _set_left_out(campaign, rater, True)
        placing.take_back(campaign, _open_reviews_of(campaign, rater), left_out=True)
        placing.settle(campaign, keys, [] if campaign.imported else _replacements(campaign, keys))


def bring_back(campaign: Campaign, rater: Rater, *, by: User | None) -> None:
    """Undo `leave_out`. Replacements that someone has finished stay, as further judgements."""
    with changing(campaign, f"Brought back the work of {_named([rater])}", by=by):
        _mark(campaign, rater, left_out=False)
        keys = _set_left_out(campaign, rater, False)
        _open_reviews_of(campaign, rater).update(left_out=False)
        if not campaign.imported:
            for ids in chunks(_surplus(campaign, keys)):
                placing.take_back(campaign, Item.objects.filter(pk__in=ids), left_out=True)
        placing.settle(campaign, keys)
        _deal_pool(campaign)


def unfinished(campaign: Campaign) -> QuerySet[Item]:
    """Dealt and not yet judged, skipped items included."""
    return campaign.items.filter(kind__in=COUNTED, judgement=None, task__isnull=False)


def _named(raters: list[Rater]) -> str:
    """By number, so that the audit log keeps no name of a rater who is later made anonymous."""
    return f"rater{'s' * (len(raters) > 1)} " + ", ".join(f"#{rater.pk}" for rater in raters)


def _mark(campaign: Campaign, rater: Rater, **state: bool) -> None:
    refuse_if_closed(campaign)
    if not campaign.participants.filter(rater=rater).update(**state):
        raise InputError(f"{rater} is not in this campaign.", field="rater")


def _release(campaign: Campaign, rater: Rater) -> set[str]:
    campaign.items.filter(rater=rater, returned=True).update(returned=False, skipped=False)
    return placing.take_back(campaign, unfinished(campaign).filter(rater=rater))


def _deal_pool(campaign: Campaign) -> None:
    if campaign.assignment == Campaign.Assignment.ADVANCE:
        placing.settle(campaign, placing.take_back(campaign, unfinished(campaign).filter(rater=None)))


def _set_left_out(campaign: Campaign, rater: Rater, left_out: bool) -> set[str]:
    theirs = campaign.items.filter(rater=rater, kind__in=COUNTED, judgement__isnull=False)
    theirs.update(left_out=left_out)
    reviews = theirs.filter(kind=Kind.REVIEW)
    review = reviews.filter(reviews__judgement=OuterRef("judgement")).values("judgement")[:1]
    campaign.items.filter(kind=Kind.WORK, judgement__in=reviews.values("reviews__judgement")).update(
        review=None if left_out else Subquery(review), returned=False, skipped=False
    )
    return set(theirs.values_list("text_key", flat=True))


def _open_reviews_of(campaign: Campaign, author: Rater) -> QuerySet[Item]:
    return campaign.items.filter(kind=Kind.REVIEW, judgement=None, reviews__rater=author)


def _cells(campaign: Campaign, keys: set[str]) -> list[tuple[list[Want], int, int]]:
    """Each cell of ordinary work under these keys, with how many counting items it has and needs."""
    cells = wants.by_cell(want for want in wants.load(campaign, keys) if want.kind == Kind.WORK)
    slots = dict(campaign.sample.values_list("segment_id", "slots"))
    return [
        (cell, sum(not want.left_out for want in cell), slots[cell[0].segment_id]) for cell in cells.values()
    ]


def _replacements(campaign: Campaign, keys: set[str]) -> list[Want]:
    return [
        cell[0].another(slot=len(cell) + number)
        for cell, has, needs in _cells(campaign, keys)
        for number in range(needs - has)
    ]


def _surplus(campaign: Campaign, keys: set[str]) -> list[int]:
    """Replacements that are no longer needed, and are neither someone's finished work nor under review."""
    reviewed = set(campaign.items.filter(kind=Kind.REVIEW).values_list("reviews", flat=True))
    surplus = []
    for cell, has, needs in _cells(campaign, keys):
        spare = [
            want.pk
            for want in sorted(cell, key=lambda want: (want.reused, -want.slot))
            if want.pk
            and want.slot >= needs
            and not (want.left_out or (want.task_id and want.judgement_id) or want.pk in reviewed)
        ]
        surplus += spare[: max(has - needs, 0)]
    return surplus
