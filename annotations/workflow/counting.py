"""Store on items what counts for them. Nothing else writes their `review`, or leaves a judgement out."""

from collections.abc import Collection, Iterable

from django.db import transaction
from django.db.models import QuerySet

from annotations.db import chunks, insert_rows, update_rows
from annotations.models.campaigns import Campaign
from annotations.models.work import Item, ItemState, Recheck
from annotations.selectors.counting import miscounted


def with_keys(campaign: Campaign, text_keys: Iterable[str]) -> list[QuerySet[Item]]:
    """The campaign's items with these keys, in pieces that each fit in one query."""
    return [campaign.items.filter(text_key__in=some) for some in chunks(set(text_keys))]


def store_what_counts(campaign: Campaign, *pieces: QuerySet[Item]) -> set[str]:
    """Under the campaign's lock. Returns the keys of the items that it left out or brought back."""
    changes = [change for items in pieces for change in miscounted(campaign, items)]
    # Once a review counts, a returned item no longer waits for its rater.
    for ids in chunks(item.id for item, right in changes if right.review_id):
        Item.objects.filter(pk__in=ids).returned().update(state=ItemState.DONE)
    if changes:
        rows = ((right.judgement_id, right.review_id, right.left_out, item.id) for item, right in changes)
        update_rows(Item, ["judgement_id", "review_id", "left_out"], rows)
    return {item.text_key for item, right in changes if item.left_out != right.left_out}


def miscounted_keys(campaign: Campaign, text_keys: Iterable[str]) -> set[str]:
    return {
        item.text_key for items in with_keys(campaign, text_keys) for item, _ in miscounted(campaign, items)
    }


def verify_after_commit(campaign: Campaign, text_keys: Collection[str]) -> None:
    """For work just taken from other campaigns, which may change it before they can see that it was taken."""

    def verify() -> None:
        changed = ((key,) for key in miscounted_keys(campaign, text_keys))
        insert_rows(Recheck, ["text_key"], changed, campaign_id=campaign.pk)

    if text_keys:
        transaction.on_commit(verify, robust=True)
