"""Post-edits that were made of the same source, anywhere in the project."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Q
from django.db.models.functions import Coalesce
from rapidfuzz.distance import Indel

from annotations.db import rows_with
from annotations.models.campaigns import Campaign, CampaignOutput, Reuse
from annotations.models.judgements import Kind
from annotations.models.work import Item, Task
from annotations.protocols import PROTOCOLS
from annotations.protocols.post_edit import PostEdit
from annotations.selectors.reuse import reusable_judgements, reuse_sources


class EarlierPostEdit(NamedTuple):
    uuid: UUID
    translation: str
    # The reviewer's, where there is one.
    post_edit: str
    tags: Sequence[Any]


def post_edits_of(added: CampaignOutput, source_digests: Iterable[str]) -> dict[str, list[EarlierPostEdit]]:
    """By `Segment.digest`, newest first: those made before the output joined its campaign, and
    those made for an earlier version of its system. A rival in the same round is neither.
    """
    campaign, output = added.campaign, added.output
    earlier = Q(created_at__lte=added.created_at) | Q(
        made_for__output__version__system=output.version.system_id, made_for__output__lt=output.pk
    )
    judgements = reusable_judgements(reuse_sources(campaign)).filter(earlier).order_by("-pk")
    columns = ["translation__segment__digest", "uuid", "translation__text", "translation__tags"]
    rows = judgements.values_list(*columns, Coalesce("made_for__review__body", "body"))
    found = defaultdict(list)
    for digest, uuid, text, tags, body in rows_with(rows, "translation__segment__digest", {*source_digests}):
        found[digest].append(EarlierPostEdit(uuid, text, body["post_edit"], tags))
    return found


def nearest(campaign: Campaign, task: Task, items: Iterable[Item]) -> dict[int, EarlierPostEdit]:
    """By item id, the most similar earlier translation that has a post-edit.

    Nothing is offered where the manager asked for independent work. Select the items' `translation__segment`.
    """
    shares = PROTOCOLS[campaign.protocol].question(PostEdit) and campaign.reuse != Reuse.OFF
    # An attention check without the offer would stand out.
    if not shares or task.kind not in (Kind.WORK, Kind.CHECK):
        return {}
    added = campaign.campaign_outputs.select_related("output").filter(output__in=task.outputs).first()
    items = [item for item in items if not item.no_reuse]
    earlier = post_edits_of(added, (item.translation.segment.digest for item in items)) if added else {}
    chosen = {}
    for item in items:
        text = item.translation.text
        # A post-edit of this very text is another editor's slot, which must stay independent.
        others = [one for one in earlier.get(item.translation.segment.digest, ()) if one.translation != text]
        if others:
            distances = [Indel.normalized_distance(one.translation, text) for one in others]
            chosen[item.pk] = others[distances.index(min(distances))]
    return chosen
