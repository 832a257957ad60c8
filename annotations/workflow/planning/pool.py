"""Raters take the next document from a campaign's pool."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Case, Exists, F, OuterRef, QuerySet, When
from django.utils import timezone

from annotations.models.campaigns import Campaign, Participant
from annotations.models.judgements import Kind
from annotations.models.people import Rater
from annotations.models.work import Item, Task
from annotations.protocols import PROTOCOLS
from annotations.workflow.planning import placing
from annotations.workflow.revisions import COUNTED, lock

# A document is abandoned when its rater has saved nothing for this long.
ABANDONED_AFTER = timedelta(hours=2)
ORDINARY = [Kind.WORK, Kind.SCRATCH]


def available(campaign: Campaign, rater: Rater) -> Task | None:
    """The task that `claim` would take from: a free one, or else an abandoned one."""
    participant = rater.participations.active().filter(campaign=campaign, stage="work").first()
    if participant is None or campaign.state != Campaign.State.OPEN:
        return None
    tasks = campaign.tasks.filter(Exists(_takeable(participant).filter(task=OuterRef("pk"))))
    tasks = tasks.order_by(_preference(campaign, rater), "position", "pk")
    since = timezone.now() - ABANDONED_AFTER
    working = campaign.judgements.filter(rater=OuterRef("rater"), created_at__gte=since)
    abandoned = tasks.filter(~Exists(working), claimed_at__lt=since).exclude(rater=rater)
    return tasks.filter(rater=None).first() or abandoned.first()


@transaction.atomic
def claim(campaign: Campaign, rater: Rater) -> Task | None:
    """The rater's next task: one that they hold unfinished, else one from the pool, else None."""
    campaign = lock(campaign.pk)
    waiting = Item.objects.open().filter(task=OuterRef("pk"))
    held = campaign.tasks.filter(Exists(waiting), rater=rater, kind__in=COUNTED).order_by("position", "pk")
    if not held.exists() and (task := available(campaign, rater)):
        items = _takeable(rater.participations.get(campaign=campaign))
        if PROTOCOLS[campaign.protocol].edits_text:
            items = items.filter(task=task)
        else:
            whole = campaign.tasks.filter(document=task.document_id, rater=task.rater_id, kind=task.kind)
            items = items.filter(task__in=whole)
        placing.hand_over(campaign, items, rater.pk, claimed=True)
    return held.first()


def _preference(campaign: Campaign, rater: Rater) -> Case:
    """First a later version of what the rater had, as two versions compare best in one person's hands.

    Last, for an editor, another system's translation of a source that they have seen and know too well.
    """
    seen = Exists(campaign.tasks.filter(rater=rater, document=OuterRef("document")))
    if not PROTOCOLS[campaign.protocol].edits_text:
        return Case(When(seen, then=0), default=1)
    same_system = Item.objects.filter(
        task=OuterRef("pk"), segment__items__rater=rater, segment__items__output__system=F("output__system")
    )
    return Case(When(~seen, then=1), When(Exists(same_system), then=0), default=2)


def _takeable(participant: Participant) -> QuerySet[Item]:
    holds_a_slot = Item.objects.filter(
        campaign=participant.campaign_id,
        kind=OuterRef("kind"),
        output=OuterRef("output"),
        segment=OuterRef("segment"),
        rater=participant.rater_id,
    )
    # A review overrules the first judgement, so it never falls to a crowd worker.
    allowed = ORDINARY if participant.rater.worker_id else COUNTED
    kinds = [Kind.REVIEW] if participant.reviews_only else allowed
    return Item.objects.filter(~Exists(holds_a_slot), kind__in=kinds, judgement=None, skipped=False).exclude(
        reviews__rater=participant.rater_id
    )
