"""The score of every scored item of a campaign, as arrays to filter, sort and sum."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from annotations.models.campaigns import Campaign
from annotations.models.reports import StoredSheet
from annotations.results.scores.measured import MeasuredJudgements
from annotations.results.scores.measures import Measure
from annotations.results.scores.packing import unpack
from scoring.arrays import Floats, Ints, Mask, codes, joint
from scoring.ratings import Ratings


@dataclass(frozen=True)
class ScoredItems:
    """One row an item, by rising id."""

    item: Ints
    output: Ints
    segment: Ints
    document: Ints
    in_batch: Mask
    # Of the source.
    words: Ints
    translation: Ints
    # The review, where there is one, and its rater.
    judgement: Ints
    rater: Ints
    # As in `Ratings`: a penalty or a score and 1, or 100 × edits and the tokens.
    value: Floats
    size: Floats
    reused: Mask
    reviewed: Mask
    prefilled: Mask
    # An independent judgement, where it first occurs.
    counted: Mask
    # Of a post-edit: insertions, deletions, substitutions, shifts. Otherwise it has no columns.
    operations: Ints
    # One row an error: its item's row, and its place in `kinds`, which holds (category, severity).
    error_row: Ints
    error_kind: Ints
    kinds: list[tuple[str, ...]]
    # In points. 0 where the protocol's score does not come from its errors.
    kind_weights: Floats

    def ratings(self, system: Ints) -> Ratings:
        """`system` says which of the things to compare each row belongs to."""
        document = np.where(self.in_batch, -1, self.document)
        return Ratings(system, self.segment, document, self.rater, self.value, self.size, self.counted)


def score_items(
    items: Ints, segments: Ints, judged: MeasuredJudgements, measure: Measure, *, reviews: bool = True
) -> ScoredItems:
    """`items` and `segments` are as in a `Snapshot`. Without `reviews` each item has its own judgement."""
    item, output, segment, translation, original, review, reused = items.T
    document, in_batch, words = segments[np.searchsorted(segments[:, 0], segment), 1:4].T
    reviewed = (review > 0) & reviews
    judgement = np.where(reviewed, review, original)
    rows = judged.rows(judgement)
    error_row, error_kind = judged.errors_of(rows)
    weights = measure.weigh(judged.kinds)
    value, size = measure.score(judged.numbers[rows], error_row, weights[error_kind])
    independent = ~(reviewed | judged.prefilled[rows] | judged.automatic[rows])
    return ScoredItems(
        item=item,
        output=output,
        segment=segment,
        document=document,
        in_batch=in_batch > 0,
        words=words,
        translation=translation,
        judgement=judgement,
        rater=judged.rater[rows],
        value=value,
        size=size,
        reused=reused > 0,
        reviewed=reviewed,
        prefilled=judged.prefilled[rows] | judged.prefilled[judged.rows(original)],
        counted=independent & _once(rows, joint(output, segment)),
        operations=judged.numbers[rows, : 4 if measure.reads_text else 0].astype(np.int64),
        error_row=error_row,
        error_kind=error_kind,
        kinds=judged.kinds,
        kind_weights=weights,
    )


def _once(judgement: Ints, cell: Ints) -> Mask:
    """One row for each judgement. Those reused together stay together, so that they can be compared."""
    if np.bincount(judgement).max(initial=0) < 2:
        return np.ones(len(judgement), bool)
    cell = codes(cell)[0]
    order = np.lexsort((cell, -np.bincount(cell)[cell]))
    once = np.zeros(len(judgement), bool)
    once[order[np.unique(judgement[order], return_index=True)[1]]] = True
    return once


def load_scored_items(campaign: Campaign) -> ScoredItems | None:
    """As of the latest report; None before the first. Other requests share it, so change nothing in it."""
    digest = StoredSheet.objects.filter(pk=campaign.pk).values_list("digest", flat=True).first()
    return _loaded(campaign.pk, digest) if digest else None


def scored_revision(campaign: Campaign) -> int:
    """The revision that the campaign's sheet covers; 0 before the first."""
    return StoredSheet.objects.filter(pk=campaign.pk).values_list("revision", flat=True).first() or 0


@lru_cache(maxsize=3)
def _loaded(campaign_id: int, digest: str) -> ScoredItems:
    fields = unpack(StoredSheet.objects.values_list("content", flat=True).get(pk=campaign_id))
    fields["kinds"] = [tuple(kind) for kind in fields["kinds"]]
    return ScoredItems(**fields)


def marked_errors(campaign: Campaign) -> list[tuple[str, ...]]:
    """Each (category, severity) in the campaign's latest report."""
    sheet = load_scored_items(campaign)
    return sheet.kinds if sheet else []
