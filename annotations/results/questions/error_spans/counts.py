"""Count a campaign's errors by version and kind."""

import numpy as np

from annotations.results.schema import ErrorCap, ErrorData
from annotations.results.scores.inputs import ReportInputs, listed
from scoring.arrays import Floats, Mask, divide, sums
from scoring.mqm import in_category


def count_errors(inputs: ReportInputs, ranked: Mask) -> ErrorData:
    items, system, segments = inputs.items, inputs.ratings.system, inputs.snapshot.segments
    kinds = len(items.kinds)
    place = system[items.error_row] * kinds + items.error_kind

    def tally(weight: Floats) -> Floats:
        return sums(place, weight[items.error_row], inputs.count * kinds).reshape(inputs.count, kinds)

    def rates(rows: Mask | bool) -> list[list[float]]:
        return listed(np.nan_to_num(divide(tally(inputs.share * rows), inputs.totals(rows)[:, None])))

    penalties = inputs.totals(items.value)
    characters = inputs.totals(segments.characters[np.searchsorted(segments.id, items.segment)])
    return ErrorData(
        kinds=items.kinds,
        weights=items.kind_weights.tolist(),
        counts=tally(np.ones(len(system))).astype(int).tolist(),
        rates=rates(True),
        shared_rates=rates(inputs.ratings.shared_by(ranked) | ~ranked[system]),
        words=inputs.totals(items.words).tolist(),
        penalties=penalties.tolist(),
        per_100_characters=listed(divide(100 * penalties, characters)),
        cap=_at_the_cap(inputs),
    )


def _at_the_cap(inputs: ReportInputs) -> ErrorCap | None:
    scheme, own = inputs.campaign.scheme, inputs.own
    if not (scheme and scheme.max_errors):
        return None
    free = [category.name for category in scheme.choices if not category.counts] + ["Source issue"]
    counts = np.array(
        [not any(in_category(kind.category, name) for name in free) for kind in own.kinds], bool
    )
    errors = sums(own.error_row, counts[own.error_kind], len(own.item))[own.counted]
    return ErrorCap(scheme.max_errors, int((errors >= scheme.max_errors).sum()), len(errors))
