"""A rater asks for their next task."""

from django.db import transaction
from django.db.models import Exists, OuterRef

from annotations.models.campaigns import Campaign
from annotations.models.people import Rater
from annotations.models.work import Item, Task
from annotations.protocols import PROTOCOLS
from annotations.selectors import pool
from annotations.selectors.rater_status import rater_status
from annotations.workflow.planning import checks, placing
from annotations.workflow.revisions import lock


@transaction.atomic
def take_next(campaign: Campaign, rater: Rater) -> Task | None:
    """The rater's first unfinished task, or else one from the pool, if they may work and take another."""
    campaign = lock(campaign.pk)
    status = rater_status(campaign, rater)
    if status.may_take and not checks.maybe_give_check(campaign, rater):
        _take_from_pool(campaign, rater)
    unfinished = Exists(Item.objects.open().filter(task=OuterRef("pk")))
    return (
        campaign.tasks.filter(unfinished, rater=rater, kind__in=status.kinds)
        .order_by("position", "pk")
        .first()
    )


def _take_from_pool(campaign: Campaign, rater: Rater) -> None:
    if task := pool.available(campaign, rater):
        tasks = campaign.tasks.filter(document=task.document_id, rater=task.rater_id, kind=task.kind)
        if PROTOCOLS[campaign.protocol].rotates_systems:
            tasks = tasks.filter(pk=task.pk)
        items = pool.takeable(campaign, rater.participations.get(campaign=campaign))
        placing.move_items(campaign, items.filter(task__in=tasks), rater.pk, claimed=True)
