"""How far raters agree and how strict each is, from their independent judgements alone."""

import numpy as np

from annotations.models.corpus import Segment
from annotations.results.schema import (
    DifferingJudgement,
    RaterPair,
    StoredAgreement,
    Strictness,
    WideDisagreement,
    assembled,
)
from annotations.results.scores.inputs import ReportInputs, listed
from scoring.agreement import agreement, disagreements
from scoring.arrays import divide, sums
from scoring.mqm import top_category

MOST_PAIRS = 1000
MOST_DISAGREEMENTS = 30


def agreement_of(inputs: ReportInputs) -> tuple[StoredAgreement, list[RaterPair]]:
    """Overall, and for the pairs of raters that share most items."""
    own, measured, marks = inputs.own, inputs.measured, None
    if own.kinds:
        marks = [int(measured.marks[row], 16) for row in measured.rows(own.judgement[own.counted]).tolist()]
    found = agreement(inputs.independent, marks, inputs.protocol.scored.agreement_bins)
    largest = sorted(found.pairs, key=lambda pair: -pair.items)[:MOST_PAIRS]
    pairs = [RaterPair(**vars(pair)) for pair in sorted(largest, key=lambda pair: (pair.a, pair.b))]
    return assembled(StoredAgreement, found, rater_pairs=len(found.pairs)), pairs


def strictness(inputs: ReportInputs) -> Strictness:
    """Each rater's mean, and their mean penalty in each category beside everyone's."""
    own, raters = inputs.own, inputs.independent.raters()
    names, of_kind = np.unique([top_category(category) for category, _ in own.kinds], return_inverse=True)
    errors = own.counted[own.error_row]
    kind = own.error_kind[errors]
    rater = np.searchsorted([one.rater for one in raters], own.rater[own.error_row[errors]])
    points = sums(rater * len(names) + of_kind[kind], own.kind_weights[kind], len(raters) * len(names))
    points = points.reshape(len(raters), len(names))
    ratings = np.array([one.ratings for one in raters])
    costly = [n for n in np.argsort(-points.sum(0), kind="stable") if points[:, n].any()]
    return Strictness(
        raters=raters,
        categories=names[costly].tolist(),
        means=listed(divide(points[:, costly], ratings[:, None])),
        overall=listed(divide(points[:, costly].sum(0), ratings.sum())),
    )


def widest_gaps(inputs: ReportInputs) -> list[WideDisagreement]:
    own, ratings = inputs.own, inputs.independent
    rows, rates = np.flatnonzero(own.counted), ratings.rates
    widest, gaps = disagreements(ratings, MOST_DISAGREEMENTS), []
    positions = dict(
        Segment.objects.filter(pk__in=[gap.segment for gap in widest]).values_list("pk", "position")
    )
    for gap in widest:
        found = np.flatnonzero((ratings.segment == gap.segment) & (ratings.system == gap.system))
        found = found[~np.isnan(rates[found])]
        found = found[np.argsort(rates[found])]
        judgements = [
            DifferingJudgement(int(own.item[row]), int(own.judgement[row]), int(own.rater[row]), score)
            for row, score in zip(rows[found], listed(rates[found]), strict=True)
        ]
        reviewed = bool(inputs.items.reviewed[rows[found]].all())
        gaps.append(
            WideDisagreement(
                **vars(gap), judgements=judgements, reviewed=reviewed, position=positions[gap.segment]
            )
        )
    return gaps
