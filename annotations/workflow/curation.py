"""A manager's say over what counts: bad segments, doubtful reuse, and work done elsewhere since."""

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from annotations.db import chunks
from annotations.errors import Conflict
from annotations.models.campaigns import Campaign, Participant
from annotations.models.corpus import Segment
from annotations.models.judgements import Judgement, Kind
from annotations.models.people import User
from annotations.models.work import Item
from annotations.workflow import staffing
from annotations.workflow.planning import placing, reuse, wants
from annotations.workflow.revisions import changing, refuse_if_closed
from annotations.workflow.vetting import checks
from scoring.errors import InputError


def take_out(campaign: Campaign, segments: QuerySet[Segment], reason: str, *, by: User | None) -> int:
    """Take segments out for all outputs. Their judgements stay stored. Returns how many that was."""
    reason = reason or "No reason given"
    with changing(campaign, f"Took segments out: {reason}", by=by):
        refuse_if_closed(campaign)
        count = campaign.sample.filter(segment__in=segments, taken_out="").update(taken_out=reason)
        if not count:
            raise InputError("None of these segments counts in this campaign.", field="segments")
        items = campaign.items.filter(segment__in=segments, kind__in=[Kind.WORK, Kind.REVIEW, Kind.CHECK])
        items.update(taken_out=True)
        checks.drop_empty(campaign)
        keys = placing.take_back(campaign, items & staffing.unfinished(campaign))
        placing.settle(campaign, keys)
        return count


def put_back(campaign: Campaign, segments: QuerySet[Segment], *, by: User | None) -> int:
    with changing(campaign, "Put segments back", by=by):
        refuse_if_closed(campaign)
        count = campaign.sample.filter(segment__in=segments).exclude(taken_out="").update(taken_out="")
        if not count:
            raise InputError("None of these segments has been taken out.", field="segments")
        # An unanswered check stays out: its task would be the only old one that has this row again.
        answered = Q(kind=Kind.CHECK, judgement__isnull=False) & ~Q(known__withdrawn=True)
        items = campaign.items.filter(Q(kind__in=[Kind.WORK, Kind.REVIEW]) | answered, segment__in=segments)
        items.update(taken_out=False)
        placing.settle(campaign, items.filter(judgement=None).values_list("text_key", flat=True))
        return count


def send_back(campaign: Campaign, items: QuerySet[Item], *, by: User | None) -> int:
    """Ask for fresh work on reused items. Returns how many that was."""
    with changing(campaign, "Sent reused items back for fresh work", by=by):
        refuse_if_closed(campaign)
        reused = _replaceable(campaign) & items
        count = reused.count()
        if not count:
            raise InputError("Only a reused item that is not under review can be sent back.", field="items")
        placing.settle(campaign, placing.take_back(campaign, reused, no_reuse=True))
        return count


def outdated(campaign: Campaign) -> QuerySet[Item]:
    """Items whose reused judgement has since been corrected, reviewed or left out where it was made."""
    corrected = Exists(Judgement.objects.filter(replaces=OuterRef("judgement")))
    left_out = Participant.objects.filter(
        campaign=OuterRef("judgement__campaign"), rater=OuterRef("rater"), left_out=True
    )
    reviewed_here = campaign.items.filter(kind=Kind.REVIEW).values("reviews__judgement")
    items = _replaceable(campaign).exclude(judgement__in=reviewed_here)
    reviews = items.alias(here=Coalesce("review", 0), there=Coalesce("judgement__made_for__review", 0))
    return reviews.filter(corrected | Exists(left_out) | ~Q(here=F("there")))


def take_up(campaign: Campaign, *, by: User | None) -> None:
    """Follow corrections made in other campaigns, and reuse what was judged there since this was planned."""
    with changing(campaign, "Took up work from other campaigns", by=by):
        refuse_if_closed(campaign)
        keys = placing.take_back(campaign, outdated(campaign))
        for ids in chunks(_judged_elsewhere(campaign)):
            keys |= placing.take_back(campaign, Item.objects.filter(pk__in=ids))
        placing.settle(campaign, keys)


def allow_reuse(campaign: Campaign, allowed: bool, *, by: User | None) -> None:
    """Say whether an import followed this project's guidelines, so that other campaigns may reuse it."""
    if not campaign.imported:
        raise Conflict("not_imported", "Work done here can always be reused. This setting is for imports.")
    with changing(campaign, f"{'Allowed' if allowed else 'Stopped'} the reuse of this import", by=by):
        campaign.reusable = allowed
        campaign.save(update_fields=["reusable"])


def _judged_elsewhere(campaign: Campaign) -> list[int]:
    """The untouched items that an earlier judgement can fill."""
    untouched = staffing.unfinished(campaign).filter(kind=Kind.WORK, no_reuse=False, draft__isnull=True)
    keys = dict(untouched.values_list("pk", "text_key"))
    offers = reuse.find_offers(campaign, keys.values(), placing.groups_of(campaign))
    found = []
    for cell in wants.by_cell(wants.load(campaign, keys.values())).values():
        for want in cell:
            want.rivals = cell
            offering = {offer.rater_id for offer in reuse.offered(campaign, want, offers)}
            if want.pk in keys and offering - want.barred:
                found.append(want.pk)
    return found


def _replaceable(campaign: Campaign) -> QuerySet[Item]:
    under_review = campaign.items.filter(kind=Kind.REVIEW).values("reviews")
    return campaign.items.filter(reused=True, left_out=False).exclude(pk__in=under_review)
