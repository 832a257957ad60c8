"""Raters take the next document from a campaign's pool."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from annotations.models.campaigns import Campaign, Participant
from annotations.models.judgements import Kind
from annotations.models.people import Rater
from annotations.models.work import Item, Task
from annotations.protocols import PROTOCOLS
from annotations.workflow import placing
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
    seen = Exists(campaign.tasks.filter(rater=rater, document=OuterRef("document")))
    # An editor who has seen a source is faster and less neutral the second time, whereas
    # ratings of two versions compare best when they are one rater's.
    tasks = tasks.order_by(seen if PROTOCOLS[campaign.protocol].edits_text else seen.desc(), "position", "pk")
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
