"""Provisional HTER: what can be said of an output before anyone has worked on it."""

from collections import defaultdict
from typing import Any

from django.db.models.functions import Coalesce

from annotations.models.campaigns import Campaign, CampaignOutput
from annotations.models.judgements import Kind
from annotations.protocols import PROTOCOLS
from annotations.selectors.earlier_post_edits import post_edits_of
from annotations.selectors.profile import Profile

# A source that has been edited for many versions is compared with only its latest post-edits.
MOST_CANDIDATES = 30


def has_estimates(campaign: Campaign) -> bool:
    return PROTOCOLS[campaign.protocol].edits_text and not campaign.imported


def fill_estimates(campaign: Campaign) -> None:
    """Give an estimate to each output that has none. The TER engine must be ready."""
    if has_estimates(campaign):
        for entry in campaign.campaign_outputs.filter(estimate__isnull=True):
            CampaignOutput.objects.filter(pk=entry.pk).update(estimate=estimate(campaign, entry))


def estimate(campaign: Campaign, entry: CampaignOutput) -> dict[str, Any]:
    """Reused segments count exactly, and each other against the closest earlier post-edit of its source."""
    from scoring.ter.score import rate, score

    rows = (
        campaign.items.live()
        .filter(kind=Kind.WORK, output=entry.output_id)
        .values_list("segment", "segment__digest", "translation__text", "state")
        .annotate(body=Coalesce("review__body", "judgement__body"))
    )
    texts, exact = {}, defaultdict(list)
    for segment, source, translation, state, body in rows:
        texts[segment] = source, translation
        if state == "reused":
            exact[segment].append(body["post_edit"])
    earlier = post_edits_of(entry, (source for segment, (source, _) in texts.items() if segment not in exact))
    pairs = [
        (segment, translation, post_edit)
        for segment, (source, translation) in texts.items()
        for post_edit in exact.get(segment)
        or list(dict.fromkeys(one.post_edit for one in earlier.get(source, ())))[:MOST_CANDIDATES]
    ]
    settings = Profile.of(campaign).hter
    scored = score([pair[1] for pair in pairs], [pair[2] for pair in pairs], settings).segments
    counts = defaultdict(list)
    for pair, *count in zip(pairs, scored.edits.tolist(), scored.tokens.tolist(), strict=True):
        counts[pair[0]].append(count)
    edits = tokens = 0.0
    for segment, found in counts.items():
        counted = found if segment in exact else [min(found)]
        edits += sum(count[0] for count in counted) / len(counted)
        tokens += sum(count[1] for count in counted) / len(counted)
    return {
        "hter": rate(edits, tokens),
        "segments": len(texts),
        "exact": len(exact),
        "estimated": len(counts) - len(exact),
        "signature": settings.signature,
    }
