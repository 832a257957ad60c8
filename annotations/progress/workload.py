"""How far each output and each review has come, counted from the items as they are now."""

from typing import Any

from django.db.models import Count, F, Q, QuerySet

from annotations.models.campaigns import Campaign, CampaignOutput
from annotations.models.judgements import Kind
from annotations.workflow.revisions import PROGRESS

NO_PROGRESS = dict.fromkeys(PROGRESS, 0)


def with_progress(campaign: Campaign, entries: list[CampaignOutput]) -> list[CampaignOutput]:
    """Give each entry its `progress`, with the names of the campaign's."""
    items = campaign.items.live().filter(kind=Kind.WORK, output__in=[entry.output_id for entry in entries])
    rows = items.values_list("output").annotate(**{f"n_{name}": count for name, count in PROGRESS.items()})
    counted = {output: dict(zip(PROGRESS, counts, strict=True)) for output, *counts in rows}
    for entry in entries:
        entry.progress = counted.get(entry.output_id, NO_PROGRESS)
    return entries


def reviewers(campaign: Campaign) -> QuerySet[Any, Any]:
    """For each reviewer: reviews asked for, finished, and finished with a change."""
    changed = Q(judgement__isnull=False) & ~Q(judgement__body=F("reviews__judgement__body"))
    return (
        campaign.items.live()
        .filter(kind=Kind.REVIEW)
        .values("rater", name=F("rater__name"))
        .annotate(asked=Count("pk"), done=Count("judgement"), changed=Count("pk", filter=changed))
        .order_by("name")
    )


def sampled_documents(campaign: Campaign) -> QuerySet[Any, Any]:
    return (
        campaign.sample.values(
            document=F("segment__document"),
            name=F("segment__document__name"),
            domain=F("segment__document__domain"),
            test_set=F("segment__test_set__name"),
        )
        .annotate(segments=Count("pk"), out=Count("pk", filter=~Q(taken_out="")))
        .order_by("document")
    )
