"""Unconfirmed work, kept so that it follows a rater to another browser. It counts in no score."""

from typing import Any
from uuid import UUID

from annotations.models.work import Item
from annotations.protocols.base import Body


def keep_draft(item: Item, *, body: Body, seconds: float, at: int, replaces: UUID | None) -> None:
    """`at` is the browser's clock. A draft that arrives after the save that ended it is dropped."""
    if replaces != (item.judgement.uuid if item.judgement else None):
        return
    draft = {"rater": item.rater_id, "body": body, "seconds": seconds, "at": at}
    Item.objects.filter(pk=item.pk, rater=item.rater_id, judgement=item.judgement_id).update(draft=draft)


def draft_of(item: Item) -> dict[str, Any] | None:
    """An item that has moved to another rater does not bring the first one's draft along."""
    if not item.draft or item.draft["rater"] != item.rater_id:
        return None
    return {name: item.draft[name] for name in ("body", "seconds", "at")}
