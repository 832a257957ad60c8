"""How far raters agree. The unit is a system's segment; give each independent judgement once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from scoring.arrays import (
    Floats,
    Ints,
    codes,
    defined,
    denoised,
    deviations,
    divide,
    joint,
    mean_of_defined,
    means,
    sums,
)
from scoring.correlation import kendall_by, pearson_by
from scoring.ratings import Ratings


@dataclass
class AgreementFigures:
    alpha: Annotated[float | None, Meta(description="Krippendorff's, interval, on segment scores.")]
    pearson: Annotated[float | None, Meta(description="The mean over pairs of raters.")]
    kendall: float | None
    span_f1: float | None
    raw: Annotated[float | None, Meta(description="Raw agreement on binned MQM scores, or on SQM's values.")]
    # Cohen's, on the same bins.
    kappa: float | None


@dataclass
class PairAgreement(AgreementFigures):
    a: int
    b: int
    items: int


@dataclass
class Agreement(AgreementFigures):
    alpha_z_scored: float | None
    # Those with two ratings or more.
    items: int
    pairs: list[PairAgreement]


@dataclass
class Disagreement:
    system: int
    segment: int
    low: float
    high: float


def agreement(
    ratings: Ratings, marks: Sequence[int] | None = None, bins: Sequence[float] | None = None
) -> Agreement:
    """`marks` holds `mqm.marked` of each rating, and `bins` the upper edges of all bins but the last."""
    kept = np.flatnonzero(ratings.size > 0)
    rated = ratings.where(kept)
    rated = Ratings(rated.system, rated.segment, rated.document, rated.rater, rated.rates)
    first, second = rater_pairs(rated)
    _, sample, pair = np.unique(
        joint(rated.rater[first], rated.rater[second]), return_index=True, return_inverse=True
    )
    count, x, y = len(sample), rated.value[first], rated.value[second]

    undefined = np.full(count, np.nan)
    both, each = (undefined, undefined) if marks is None else _marked(marks, kept[first], kept[second], pair)
    raw, kappa = (undefined, undefined) if bins is None else binned_agreement(pair, x, y, count, bins)
    pearson, kendall = pearson_by(pair, x, y, count), kendall_by(pair, x, y, count)
    alphas, span_f1, items = _pair_alphas(pair, x, y, count), divide(2 * both, each), np.bincount(pair)
    translation, translations = rated.translation_codes()
    return Agreement(
        alpha=alpha(translation, rated.value),
        alpha_z_scored=alpha(translation, rated.z_scored().value),
        pearson=mean_of_defined(pearson),
        kendall=mean_of_defined(kendall),
        span_f1=defined(divide(2 * both.sum(), each.sum())),
        raw=mean_of_defined(raw),
        kappa=mean_of_defined(kappa),
        items=int(np.sum(np.bincount(translation, minlength=translations) > 1)),
        pairs=[
            PairAgreement(
                alpha=defined(alphas[n]),
                pearson=defined(pearson[n]),
                kendall=defined(kendall[n]),
                span_f1=defined(span_f1[n]),
                raw=defined(raw[n]),
                kappa=defined(kappa[n]),
                a=int(rated.rater[first[row]]),
                b=int(rated.rater[second[row]]),
                items=int(items[n]),
            )
            for n, row in enumerate(sample.tolist())
        ],
    )


def alpha(unit: Ints, values: Floats) -> float | None:
    """Krippendorff's interval alpha from sums of squares, which needs no table of distinct values."""
    counts = np.bincount(unit)
    paired = counts[unit] > 1
    unit, values = unit[paired], values[paired]
    if not len(values) or np.ptp(values) == 0:
        return None
    within = np.mean(deviations(unit, values, len(counts)) ** 2 * counts[unit] / (counts[unit] - 1))
    return float(1 - within / values.var(ddof=1))


def rater_pairs(ratings: Ratings) -> tuple[Ints, Ints]:
    """The rows of every two ratings of one unit by different raters, the lower rater id first."""
    translation = ratings.translation_codes()[0]
    order = np.argsort(joint(translation, codes(ratings.rater)[0]))
    later = np.cumsum(np.bincount(translation))[translation[order]] - np.arange(len(order)) - 1
    place = np.repeat(np.arange(len(order)), later)
    step = np.arange(len(place)) - np.repeat(np.cumsum(later) - later, later) + 1
    first, second = order[place], order[place + step]
    different = ratings.rater[first] != ratings.rater[second]
    return first[different], second[different]


def disagreements(ratings: Ratings, limit: int) -> list[Disagreement]:
    """The units whose ratings lie furthest apart."""
    averaged = ratings.segment_means()
    low, high = extremes(ratings)
    gap = denoised(high - low)
    return [
        Disagreement(int(averaged.system[n]), int(averaged.segment[n]), float(low[n]), float(high[n]))
        for n in np.argsort(-gap, kind="stable")[:limit]
        if gap[n] > 0
    ]


def extremes(ratings: Ratings) -> tuple[Floats, Floats]:
    """The lowest and the highest rating in each row of `ratings.segment_means()`."""
    translation, count = ratings.translation_codes()
    low, high, rates = np.full(count, np.nan), np.full(count, np.nan), ratings.rates
    np.fmin.at(low, translation, rates)
    np.fmax.at(high, translation, rates)
    return low, high


def _pair_alphas(pair: Ints, x: Floats, y: Floats, count: int) -> Floats:
    twice = np.tile(pair, 2)
    squares = sums(twice, deviations(twice, np.concatenate([x, y]), count) ** 2, count)
    variance = divide(squares, np.bincount(twice, minlength=count) - 1)
    return 1 - divide(means(pair, (x - y) ** 2, count) / 2, variance)


def _marked(marks: Sequence[int], first: Ints, second: Ints, pair: Ints) -> tuple[Floats, Floats]:
    """By pair of raters: the characters marked by both, and the sum of those marked by each."""
    bits = np.array(marks, dtype=object)
    each = np.fromiter(map(int.bit_count, bits), float, len(bits))
    both = np.fromiter(map(int.bit_count, bits[first] & bits[second]), float, len(pair))
    return sums(pair, both, 0), sums(pair, each[first] + each[second], 0)


def binned_agreement(
    group: Ints, first: Floats, second: Floats, groups: int, bins: Sequence[float]
) -> tuple[Floats, Floats]:
    """Raw agreement and Cohen's kappa in each group, between two columns of scores put in `bins`."""
    x, y = np.searchsorted(bins, first), np.searchsorted(bins, second)
    raw = means(group, x == y, groups)
    chance = sum((means(group, x == n, groups) * means(group, y == n, groups) for n in np.unique(x)), 0.0)
    return raw, divide(raw - chance, 1 - chance)
