"""Decide for each unplaced item: take an earlier judgement, wait on an identical text, or be done afresh."""

from collections.abc import Iterable, Sequence

from annotations.models.campaigns import Campaign, Reuse
from annotations.selectors.reuse import Candidates, ReuseCandidate
from annotations.selectors.reuse_keys import loose_key
from annotations.workflow.planning.planned_items import (
    REUSED,
    REVIEW,
    TO_DO,
    WORK,
    PlannedItem,
    by_line,
    by_shared_work,
    conflicts_of,
)


def candidates_for(key: str, candidates: Candidates) -> list[ReuseCandidate]:
    return [*candidates.get(key, ()), *candidates.get(loose_key(key), ())]


def match(campaign: Campaign, items: Iterable[PlannedItem], candidates: Candidates) -> list[PlannedItem]:
    """Fill what can be reused, and return what a person has to do. All else that is unplaced waits.

    `items` must hold the whole line of each unplaced item, and the work and judgements under its text key.
    """
    fresh, shares = [], campaign.reuse != Reuse.OFF
    for key, group in by_shared_work(campaign, items).items():
        if shares:
            fresh += _share_among_identical(group, candidates_for(str(key), candidates))
        for item in group:
            if item.unplaced and not (shares and item.kind == WORK):
                item.state, item.conflicting_items = TO_DO, group
                fresh.append(item)
    return fresh


def _share_among_identical(group: Sequence[PlannedItem], earlier: list[ReuseCandidate]) -> list[PlannedItem]:
    work = [item for item in group if item.kind == WORK]
    reviews = [item for item in group if item.kind == REVIEW]
    # What the campaign has already comes first, so that identical texts get the same score.
    held = [
        ReuseCandidate(item.judgement_id, item.rater_id)
        for item in sorted(work, key=lambda item: item.state == REUSED)
        if item.judgement_id and item.rater_id and not item.left_out
    ]
    candidates = list(dict.fromkeys([*held, *earlier]))
    in_hand = [item for item in work if item.task_id and not item.judgement_id]
    fresh = []
    for line, slots in by_line(work).items():
        raters = {item.rater_id for item in [*slots, *reviews]} - {None}
        to_wait_for = [other for other in in_hand if other.line != line]
        for item in slots:
            if not item.unplaced:
                continue
            if item.no_reuse:
                item.conflicting_items = conflicts_of(item, group)
            elif candidate := next((one for one in candidates if one.rater_id not in raters), None):
                item.state = REUSED
                item.judgement_id, item.rater_id = candidate.judgement_id, candidate.rater_id
                raters.add(candidate.rater_id)
                continue
            elif awaited := next((other for other in to_wait_for if other.rater_id not in raters), None):
                to_wait_for.remove(awaited)
                raters |= {awaited.rater_id} - {None}
                continue
            else:
                # Every identical text will share its judgement, so it needs a rater whom none of them has.
                item.conflicting_items = group
            item.state = TO_DO
            in_hand.append(item)
            fresh.append(item)
    return fresh
