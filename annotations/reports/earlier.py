"""Post-edits that were made of the same source, anywhere in the project."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from rapidfuzz.distance import Indel

from annotations.db import chunks
from annotations.models.campaigns import Campaign
from annotations.models.judgements import Kind
from annotations.models.work import Item
from annotations.protocols import PROTOCOLS
from annotations.workflow.keys import language_key
from annotations.workflow.reuse import reusable


class Earlier(NamedTuple):
    uuid: UUID
    translation: str
    post_edit: str


def post_edits_of(
    campaign: Campaign, source_digests: Iterable[str], before: datetime | None = None
) -> dict[str, list[Earlier]]:
    """By `Segment.digest`, newest first."""
    alike = [
        other.pk
        for other in Campaign.objects.filter(project=campaign.project_id, protocol=campaign.protocol)
        if language_key(other) == language_key(campaign)
    ]
    judgements = reusable(campaign.project_id).filter(campaign__in=alike).order_by("-pk")
    if before:
        judgements = judgements.filter(created_at__lte=before)
    found = defaultdict(list)
    for digests in chunks(set(source_digests)):
        for digest, uuid, text, body in judgements.filter(
            translation__segment__digest__in=digests
        ).values_list("translation__segment__digest", "uuid", "translation__text", "body"):
            found[digest].append(Earlier(uuid, text, body["post_edit"]))
    return found


def nearest(campaign: Campaign, items: Iterable[Item]) -> dict[int, Earlier]:
    """By item id, the most similar other translation that has a post-edit.

    Nothing is offered where the manager asked for independent work. Select the items' `translation__segment`.
    """
    if not PROTOCOLS[campaign.protocol].edits_text or campaign.reuse == Campaign.Reuse.OFF:
        return {}
    # An attention check without the offer would stand out.
    items = [item for item in items if item.kind in (Kind.WORK, Kind.CHECK) and not item.no_reuse]
    earlier = post_edits_of(campaign, (item.translation.segment.digest for item in items))
    chosen = {}
    for item in items:
        text = item.translation.text
        # A post-edit of this very text is another editor's slot, which must stay independent.
        others = [one for one in earlier.get(item.translation.segment.digest, ()) if one.translation != text]
        if others:
            distances = [Indel.normalized_distance(one.translation, text) for one in others]
            chosen[item.pk] = others[distances.index(min(distances))]
    return chosen
