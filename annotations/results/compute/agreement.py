"""How far raters agree and how strict each is, from their independent judgements alone."""

import numpy as np

from annotations.models.corpus import Segment
from annotations.results.compute.breakdowns import top_category
from annotations.results.compute.comparison import Data, as_dicts
from annotations.results.scores.inputs import ReportInputs, listed
from scoring.agreement import SQM_BINS, agreement, disagreements
from scoring.arrays import divide, sums
from scoring.mqm import MQM_BINS

MOST_PAIRS = 1000
MOST_DISAGREEMENTS = 30


def agreement_of(inputs: ReportInputs) -> tuple[Data, list[Data]]:
    """Overall, and for the pairs of raters that share most items."""
    protocol, judged = inputs.protocol, inputs.judged
    marks = None
    if protocol.marks_spans:
        marks = [
            int(judged.marks[row], 16)
            for row in judged.rows(inputs.own.judgement[inputs.own.counted]).tolist()
        ]
    bins = MQM_BINS if protocol.measure == "errors" else SQM_BINS if protocol.scale == (0, 6) else None
    overall = dict(vars(agreement(inputs.independent, marks, bins)))
    pairs = overall.pop("pairs")
    largest = sorted(pairs, key=lambda pair: -pair.items)[:MOST_PAIRS]
    return overall | {"rater_pairs": len(pairs)}, as_dicts(sorted(largest, key=lambda pair: (pair.a, pair.b)))


def strictness(inputs: ReportInputs) -> Data:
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
    return {
        "raters": as_dicts(raters),
        "categories": names[costly].tolist(),
        "means": listed(divide(points[:, costly], ratings[:, None])),
        "overall": listed(divide(points[:, costly].sum(0), ratings.sum())),
    }


def widest_gaps(inputs: ReportInputs) -> list[Data]:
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
            {
                "item": int(own.item[row]),
                "id": int(own.judgement[row]),
                "rater": int(own.rater[row]),
                "score": score,
            }
            for row, score in zip(rows[found], listed(rates[found]), strict=True)
        ]
        reviewed = bool(inputs.sheet.reviewed[rows[found]].all())
        gaps.append(
            vars(gap) | {"judgements": judgements, "reviewed": reviewed, "position": positions[gap.segment]}
        )
    return gaps
