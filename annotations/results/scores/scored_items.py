"""The score of every scored item of a campaign, as arrays to filter, sort and sum."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from django.db.models import QuerySet

from annotations.models.campaigns import Campaign
from annotations.models.reports import StoredScores
from annotations.results.schema import ErrorKind
from annotations.results.scores.measured import Measure, MeasuredJudgements
from annotations.results.scores.packing import unpack
from annotations.results.scores.snapshot import SampledSegments, WorkItems
from scoring.arrays import Floats, Ints, Mask, codes, joint, sums
from scoring.mqm import UNIT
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
    # Whose item it is, reviewed or not. Groups and the filter by rater go by this.
    own_rater: Ints
    # As in `Ratings`: a penalty or a score and 1, or 100 × edits and the tokens.
    value: Floats
    size: Floats
    reused: Mask
    reviewed: Mask
    prefilled: Mask
    # An independent judgement, where it first occurs.
    counted: Mask
    # The numbers that the measures name as `filters`, such as a post-edit's insertions.
    counts: dict[str, Ints]
    # One row an error: its item's row, and its place in `kinds`.
    error_row: Ints
    error_kind: Ints
    kinds: list[ErrorKind]
    # In points. 0 where the protocol's score does not come from its errors.
    kind_weights: Floats

    def ratings(self, system: Ints) -> Ratings:
        """`system` says which of the things to compare each row belongs to."""
        document = np.where(self.in_batch, -1, self.document)
        return Ratings(system, self.segment, document, self.rater, self.value, self.size, self.counted)


def score_items(
    items: WorkItems,
    segments: SampledSegments,
    measured: MeasuredJudgements,
    measures: Sequence[Measure],
    *,
    reviews: bool = True,
) -> ScoredItems:
    """The first measure gives the score. Without `reviews` each item has its own judgement."""
    in_sample = np.searchsorted(segments.id, items.segment)
    reviewed = (items.review > 0) & reviews
    judgement = np.where(reviewed, items.review, items.judgement)
    rows, own_rows = measured.rows(judgement), measured.rows(items.judgement)
    error_row, error_kind = measured.errors_of(rows)
    weights = measures[0].weigh(measured.kinds)
    penalties = sums(error_row, np.rint(weights * UNIT)[error_kind], len(rows)) / UNIT
    numbers = {name: column[rows] for name, column in measured.numbers.items()}
    value, size = measures[0].score(numbers, penalties)
    independent = ~(reviewed | measured.prefilled[rows] | measured.automatic[rows])
    return ScoredItems(
        item=items.id,
        output=items.output,
        segment=items.segment,
        document=segments.document[in_sample],
        in_batch=segments.in_batch[in_sample] > 0,
        words=segments.words[in_sample],
        translation=items.translation,
        judgement=judgement,
        rater=measured.rater[rows],
        own_rater=measured.rater[own_rows],
        value=value,
        size=size,
        reused=items.reused > 0,
        reviewed=reviewed,
        prefilled=measured.prefilled[rows] | measured.prefilled[own_rows],
        counted=independent & _once(rows, joint(items.output, items.segment)),
        counts={name: numbers[name].astype(np.int64) for one in measures for name in one.filters},
        error_row=error_row,
        error_kind=error_kind,
        kinds=measured.kinds,
        kind_weights=weights,
    )


def _once(judgement: Ints, translation: Ints) -> Mask:
    """One row for each judgement. Those reused together stay together, so that they can be compared."""
    if np.bincount(judgement).max(initial=0) < 2:
        return np.ones(len(judgement), bool)
    translation = codes(translation)[0]
    order = np.lexsort((translation, -np.bincount(translation)[translation]))
    once = np.zeros(len(judgement), bool)
    once[order[np.unique(judgement[order], return_index=True)[1]]] = True
    return once


def load_scored_items(campaign: Campaign) -> ScoredItems | None:
    """As of the latest report; None before the first. Other requests share it, so change nothing in it."""
    digest = _stored(campaign).values_list("digest", flat=True).first()
    return _loaded(campaign.pk, digest) if digest else None


def scored_revision(campaign: Campaign) -> int:
    """The revision that the campaign's stored scores cover; 0 before the first."""
    return _stored(campaign).values_list("revision", flat=True).first() or 0


@lru_cache(maxsize=3)
def _loaded(campaign_id: int, digest: str) -> ScoredItems:
    fields = unpack(StoredScores.objects.values_list("content", flat=True).get(pk=campaign_id))
    fields["kinds"] = [ErrorKind(*kind) for kind in fields["kinds"]]
    return ScoredItems(**fields)


def _stored(campaign: Campaign) -> QuerySet[StoredScores]:
    return StoredScores.objects.filter(pk=campaign.pk, version=StoredScores.VERSION)
