"""Decide for each unplaced item: take an earlier judgement, wait on an identical text, or be done afresh."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotations.db import chunks
from annotations.models.campaigns import Campaign, Participant
from annotations.models.judgements import Judgement, Kind
from annotations.workflow.planning.keys import loose_key
from annotations.workflow.planning.wants import Want, by_cell


class Offer(NamedTuple):
    judgement_id: int
    rater_id: int
    review_id: int | None


def reusable(campaigns: QuerySet[Campaign]) -> QuerySet[Judgement]:
    """The judgements of these campaigns that may stand in for new work."""
    # As a join, it would lead SQLite to read each campaign whole instead of looking up the texts.
    allowed = campaigns.filter(pk=OuterRef("campaign"), reusable=True)
    left_out = Participant.objects.filter(
        campaign=OuterRef("campaign"), rater=OuterRef("rater"), left_out=True
    )
    return (
        Judgement.objects.filter(Exists(allowed), ~Exists(left_out), kind=Kind.WORK, replaced_by=None)
        .exclude(origin=Judgement.Origin.AUTOMATIC)
        .exclude(made_for__returned=True)
    )


def key_of(campaign: Campaign, want: Want) -> str:
    return want.context_key if campaign.reuse == Campaign.Reuse.CONTEXT else want.text_key


def find_offers(
    campaign: Campaign, text_keys: Iterable[str], groups: Collection[str]
) -> dict[str, list[Offer]]:
    """Earlier judgements by raters of `groups`, newest first, under their `key_of` or their loose key."""
    if campaign.reuse == Campaign.Reuse.OFF:
        return {}
    offers = defaultdict(list)
    keys = set(text_keys)
    campaigns = Campaign.objects.filter(project=campaign.project_id)
    if campaigns.filter(imported=True, reusable=True).exists():
        keys |= set(map(loose_key, keys))
    # An import says nothing of its raters' group; the manager has vouched for it.
    found = reusable(campaigns).filter(
        Q(group__in=groups or [""]) | Q(group="", origin=Judgement.Origin.IMPORTED)
    )
    if campaign.pk:
        found = found.exclude(rater__in=campaign.participants.filter(left_out=True).values("rater"))
    columns = (f"{campaign.reuse}_key", "pk", "rater_id", "made_for__review_id")
    for some in chunks(keys):
        for key, *offer in found.filter(text_key__in=some).values_list(*columns):
            offers[key].append(Offer(*offer))
    return {key: sorted(listed, reverse=True) for key, listed in offers.items()}


def offered(campaign: Campaign, want: Want, offers: Mapping[str, list[Offer]]) -> list[Offer]:
    key = key_of(campaign, want)
    return [*offers.get(key, ()), *offers.get(loose_key(key), ())]


def match(campaign: Campaign, wants: Iterable[Want], offers: Mapping[str, list[Offer]]) -> list[Want]:
    """Fill what can be reused, and return what a person has to do. All else that is unplaced waits.

    `wants` must hold the whole cell of each unplaced item, and the work and judgements under its text key.
    """
    groups: dict[Hashable, list[Want]] = defaultdict(list)
    sharing = campaign.reuse != Campaign.Reuse.OFF
    for want in wants:
        groups[key_of(campaign, want) if sharing and want.kind == Kind.WORK else want.cell].append(want)
    fresh = []
    for key, group in groups.items():
        if isinstance(key, str):
            fresh += _match_identical(group, offered(campaign, group[0], offers))
        else:
            for want in group:
                if want.unplaced:
                    want.rivals = group
                    fresh.append(want)
    return fresh


def _match_identical(group: Sequence[Want], earlier: list[Offer]) -> list[Want]:
    # What the campaign has already comes first, so that identical texts get the same score.
    held = [
        Offer(want.judgement_id, want.rater_id, want.review_id)
        for want in sorted(group, key=lambda want: want.reused)
        if want.judgement_id and want.rater_id and not want.left_out
    ]
    offers = list(dict.fromkeys([*held, *earlier]))
    leaders = [want for want in group if want.task_id and not want.judgement_id]
    fresh = []
    for key, cell in by_cell(group).items():
        people = {want.rater_id for want in cell} - {None}
        others = [leader for leader in leaders if leader.cell != key]
        for want in cell:
            if not want.unplaced:
                continue
            if want.no_reuse:
                want.rivals = cell
            elif offer := next((offer for offer in offers if offer.rater_id not in people), None):
                want.judgement_id, want.rater_id, want.review_id = offer
                want.reused = True
                people.add(offer.rater_id)
                continue
            elif leader := next((leader for leader in others if leader.rater_id not in people), None):
                others.remove(leader)
                people |= {leader.rater_id} - {None}
                continue
            else:
                want.rivals = group
            leaders.append(want)
            fresh.append(want)
    return fresh
