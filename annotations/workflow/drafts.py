"""Unconfirmed work, kept so that it follows a rater to another browser. It counts in no score."""

from uuid import UUID

from annotations.formats.records import Body
from annotations.models.work import Item


def keep_draft(item: Item, *, body: Body, seconds: float, at: int, replaces: UUID | None) -> None:
    """`at` is the browser's clock. A draft that arrives after the save that ended it is dropped."""
    if replaces != (item.judgement.uuid if item.judgement else None):
        return
    draft = {"rater": item.rater_id, "body": body, "seconds": seconds, "at": at}
    Item.objects.filter(pk=item.pk, rater=item.rater_id, judgement=item.judgement_id).update(draft=draft)
