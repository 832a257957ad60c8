"""Provisional HTER: what can be said of an output before anyone has worked on it."""

from collections import defaultdict
from itertools import chain, islice
from statistics import fmean

from django.db.models.functions import Coalesce

from annotations.models.campaigns import Campaign, CampaignOutput
from annotations.models.judgements import Kind
from annotations.protocols import PROTOCOLS
from annotations.protocols.post_edit import PostEdit
from annotations.results.schema import Estimate
from annotations.selectors.earlier_post_edits import post_edits_of
from annotations.selectors.profile import Profile
from scoring.ter.score import rate, score

# A source that has been edited for many versions is compared with only its latest post-edits.
MOST_CANDIDATES = 30


def has_estimates(campaign: Campaign) -> bool:
    return bool(PROTOCOLS[campaign.protocol].question(PostEdit)) and not campaign.imported


def fill_estimates(campaign: Campaign) -> None:
    """Give an estimate to each output that has none. The TER engine must be ready."""
    if has_estimates(campaign):
        for added in campaign.campaign_outputs.filter(estimate__isnull=True):
            CampaignOutput.objects.filter(pk=added.pk).update(estimate=estimate(campaign, added))


def estimate(campaign: Campaign, added: CampaignOutput) -> Estimate:
    """Reused segments count exactly, and each other against the closest earlier post-edit of its source."""
    rows = (
        campaign.items.live()
        .filter(kind=Kind.WORK, output=added.output_id)
        .values_list("segment", "segment__digest", "translation__text", "state")
        .annotate(body=Coalesce("review__body", "judgement__body"))
    )
    sources, translations, exact = {}, {}, defaultdict(list)
    for segment, source, translation, state, body in rows:
        sources[segment], translations[segment] = source, translation
        if state == "reused":
            exact[segment].append(body["post_edit"])
    earlier = post_edits_of(added, (source for segment, source in sources.items() if segment not in exact))
    # Each segment's post-edits: the reused ones, or else the earlier ones to choose from.
    candidates = {
        segment: exact.get(segment)
        or list(dict.fromkeys(one.post_edit for one in earlier.get(source, ())))[:MOST_CANDIDATES]
        for segment, source in sources.items()
    }
    settings = Profile.of(campaign).hter
    repeated = [translations[segment] for segment, own in candidates.items() for _ in own]
    counts = iter(score(repeated, list(chain(*candidates.values())), settings).segments)
    edits = tokens = 0.0
    for segment, own in candidates.items():
        if found := list(islice(counts, len(own))):
            counted = found if segment in exact else [min(found, key=lambda one: (one.edits, one.tokens))]
            edits += fmean(one.edits for one in counted)
            tokens += fmean(one.tokens for one in counted)
    return {
        "hter": rate(edits, tokens),
        "segments": len(sources),
        "exact": len(exact),
        "estimated": sum(map(bool, candidates.values())) - len(exact),
        "signature": settings.signature,
    }
