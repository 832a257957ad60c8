"""Store on items what counts for them. Nothing else writes their `review`, or leaves a judgement out."""

from collections.abc import Iterable

from django.db.models import QuerySet

from annotations.db import chunks, update_rows
from annotations.models.campaigns import Campaign
from annotations.models.work import Item, ItemState
from annotations.selectors.counting import miscounted


def with_keys(campaign: Campaign, text_keys: Iterable[str]) -> list[QuerySet[Item]]:
    """The campaign's items with these keys, in pieces that each fit in one query."""
    return [campaign.items.filter(text_key__in=some) for some in chunks(set(text_keys))]


def store_what_counts(campaign: Campaign, *pieces: QuerySet[Item]) -> None:
    """The caller holds the campaign's lock."""
    changes = [change for items in pieces for change in miscounted(campaign, items)]
    # Once a review counts, a returned item no longer waits for its rater.
    for ids in chunks(item.id for item, right in changes if right.review_id):
        Item.objects.filter(pk__in=ids).returned().update(state=ItemState.DONE)
    if changes:
        rows = ((right.judgement_id, right.review_id, right.left_out, item.id) for item, right in changes)
        update_rows(Item, ["judgement_id", "review_id", "left_out"], rows)
