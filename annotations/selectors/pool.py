"""What a rater may take from a campaign's pool."""

from datetime import timedelta

from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, When
from django.utils import timezone

from annotations.models.campaigns import Campaign, CampaignState, Participant, Reuse
from annotations.models.judgements import WORK_KINDS, Kind
from annotations.models.people import Rater
from annotations.models.work import Item, ItemState, Task
from annotations.protocols import PROTOCOLS

# A document is abandoned when its rater has saved nothing for this long.
ABANDONED_AFTER = timedelta(hours=2)


ORDINARY = [Kind.WORK, Kind.SCRATCH]


def available(campaign: Campaign, rater: Rater) -> Task | None:
    """The task to take work from: a free one, or else an abandoned one."""
    participant = rater.participations.active().filter(campaign=campaign, stage="work").first()
    if participant is None or campaign.state != CampaignState.OPEN:
        return None
    tasks = campaign.tasks.filter(Exists(takeable(campaign, participant).filter(task=OuterRef("pk"))))
    tasks = tasks.order_by(_preference(campaign, rater), "position", "pk")
    since = timezone.now() - ABANDONED_AFTER
    working = campaign.judgements.filter(rater=OuterRef("rater"), created_at__gte=since)
    abandoned = tasks.filter(~Exists(working), claimed_at__lt=since).exclude(rater=rater)
    return tasks.filter(rater=None).first() or abandoned.first()


def _preference(campaign: Campaign, rater: Rater) -> Case:
    """First a later version of what the rater had, as two versions compare best in one person's hands.

    Last, for an editor, another system's translation of a source that they have seen and know too well.
    """
    seen = Exists(campaign.tasks.filter(rater=rater, document=OuterRef("document")))
    if not PROTOCOLS[campaign.protocol].rotates_systems:
        return Case(When(seen, then=0), default=1)
    same_system = Item.objects.filter(
        task=OuterRef("pk"),
        segment__items__rater=rater,
        segment__items__output__version__system=F("output__version__system"),
    )
    return Case(When(~seen, then=1), When(Exists(same_system), then=0), default=2)


def takeable(campaign: Campaign, participant: Participant) -> QuerySet[Item]:
    """The items to do that conflict with none of the participant's own, as `PlannedItem.barred` has it."""
    own = campaign.items.filter(rater=participant.rater_id, text_key=OuterRef("text_key"))
    same_slots = own.filter(output=OuterRef("output"), segment=OuterRef("segment"))
    key = f"{campaign.reuse}_key"
    same_text = same_slots if campaign.reuse == Reuse.OFF else own.filter(**{key: OuterRef(key)})
    conflict = (
        Exists(same_slots)
        | Exists(same_text.filter(kind=Kind.REVIEW))
        | Q(Exists(same_text), kind=Kind.REVIEW)
    )
    # A review overrules the first judgement, so it never falls to a crowd worker.
    allowed = ORDINARY if participant.rater.worker_id else WORK_KINDS
    kinds = [Kind.REVIEW] if participant.reviews_only else allowed
    return Item.objects.filter(~conflict, kind__in=kinds, state=ItemState.TO_DO)
