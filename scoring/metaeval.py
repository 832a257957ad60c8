"""How well a metric, or another human protocol, follows human scores.

Scores come as tables of systems by segments, in which higher is better and NaN is unrated.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from scoring import resampling
from scoring.agreement import binned_agreement
from scoring.arrays import Floats, Ints, Mask, defined, denoised, divide, mean_of_defined
from scoring.correlation import kendall, kendall_by, pearson, pearson_by
from scoring.mqm import MQM_BINS

DRAWS = 1_000

Figure = Callable[[Floats, Floats], float | None]


@dataclass(frozen=True)
class Scores:
    segments: Floats
    # By system, its score as it was uploaded; NaN where its segments give it.
    systems: Floats
    # What each segment weighs in its system's score, where that is no plain mean.
    sizes: Floats | None = None

    def of(self, systems: Mask) -> "Scores":
        sizes = None if self.sizes is None else self.sizes[systems]
        return Scores(self.segments[systems], self.systems[systems], sizes)

    def by_system(self, *others: "Scores") -> Floats:
        """The uploaded score, or else the mean over the segments that `others` have scores for too."""
        rated = ~np.isnan(self.segments)
        for other in others:
            missing = np.isnan(other.segments)
            rated &= ~missing | missing.all(axis=1, keepdims=True)
        size = np.where(rated, 1 if self.sizes is None else self.sizes, 0)
        mean = divide(denoised((np.nan_to_num(self.segments) * size).sum(1)), size.sum(1))
        return np.where(np.isnan(self.systems), mean, self.systems)


def shared(*tables: Floats) -> list[Floats]:
    """The values at the places where no table has a gap."""
    rated = _rated(*tables)
    return [table[rated] for table in tables]


def _rated(*tables: Floats) -> Mask:
    return ~np.isnan(sum(tables))


def pairwise_accuracy(human: Floats, metric: Floats) -> float | None:
    """The share of pairs of system scores that both order alike."""
    a, b = np.triu_indices(len(human), 1)
    return mean_of_defined(1.0 * (np.sign(human[a] - human[b]) == np.sign(metric[a] - metric[b])))


def soft_pairwise_accuracy(human: Floats, metric: Floats) -> float | None:
    """1 − the mean gap between the one-sided p-values that the two give to each pair of systems."""
    rated = _rated(human, metric)
    used = rated.any(axis=0)
    tables = np.where(rated, [human, metric], np.nan)[:, :, used]
    gaps = []
    for a in range(len(human) - 1):
        differences = tables[:, a, None] - tables[:, a + 1 :]
        differences = differences[:, ~np.isnan(differences[0]).all(axis=1)]
        if differences.size:
            rows = resampling.in_blocks(np.nan_to_num(np.vstack(list(differences)).T))
            # A trial's difference reaches the observed one when what it swapped adds up to no more than 0.
            human_p, metric_p = np.split((denoised(resampling.swapped_sums(rows, DRAWS)) <= 0).mean(0), 2)
            gaps.append(np.abs(human_p - metric_p))
    return 1 - float(np.concatenate(gaps).mean()) if gaps else None


def accuracy_with_ties(human: Floats, metric: Floats) -> tuple[float | None, float | None]:
    """The share of a segment's pairs that are ordered alike or tied in both, averaged over segments.

    It is taken at the lowest threshold that makes it highest, which is returned too: metric scores no further
    apart than that are tied.
    """
    rated = _rated(human, metric)
    counts = rated.sum(axis=0)
    weight = divide(2, counts * (counts - 1) * np.sum(counts > 1))
    if not np.any(counts > 1):
        return None, None
    human = np.where(rated, human, np.nan)
    tied: list[Floats] = []
    alike: list[Floats] = []
    for a in range(len(human) - 1):
        order, gap = np.sign(human[a] - human[a + 1 :]), metric[a] - metric[a + 1 :]
        for found, chosen in ((tied, order == 0), (alike, order * gap > 0)):
            found.append(np.stack([np.abs(gap[chosen]), weight[np.nonzero(chosen)[1]]]))
    # Only a pair that people tied can gain from a higher threshold.
    gaps, weights = np.hstack(tied)
    thresholds = np.unique(np.append(gaps, 0))

    def within(gaps: Floats, weights: Floats) -> Floats:
        return np.bincount(np.searchsorted(thresholds, gaps), weights, len(thresholds) + 1).cumsum()

    lost = sum((within(*part) for part in alike), np.zeros(len(thresholds) + 1))
    accuracy = (within(gaps, weights) + lost[-1] - lost)[:-1]
    best = np.argmax(accuracy.round(12))
    return float(accuracy[best]), float(thresholds[best])


def _averaged(
    correlation: Callable[[Ints, Floats, Floats, int], Floats],
    axis: int | None,
    human: Floats,
    metric: Floats,
) -> float | None:
    """Over the systems (axis 0) or segments (1) in which it is defined; None pools them all."""
    rated = _rated(human, metric)
    group = np.zeros(rated.sum(), np.int64) if axis is None else np.nonzero(rated)[axis]
    return mean_of_defined(correlation(group, human[rated], metric[rated], int(group.max(initial=0)) + 1))


SEGMENT_FIGURES: dict[str, Figure] = {
    "pearson": partial(_averaged, pearson_by, None),
    "pearson_by_system": partial(_averaged, pearson_by, 0),
    "pearson_by_segment": partial(_averaged, pearson_by, 1),
    "kendall": partial(_averaged, kendall_by, None),
    "kendall_by_system": partial(_averaged, kendall_by, 0),
    "kendall_by_segment": partial(_averaged, kendall_by, 1),
    "accuracy_with_ties": lambda human, metric: accuracy_with_ties(human, metric)[0],
}


@dataclass
class MetricFigures:
    systems: int
    system_pearson: float | None
    pairwise_accuracy: float | None
    soft_pairwise_accuracy: float | None
    translations: int
    pearson: float | None
    pearson_by_system: float | None
    pearson_by_segment: float | None
    kendall: float | None
    kendall_by_system: float | None
    kendall_by_segment: float | None
    accuracy_with_ties: float | None
    tie_threshold: float | None


def evaluate(human: Scores, metric: Scores) -> MetricFigures:
    """Every system-level and segment-level figure, on what both have scored."""
    of_humans, of_metric = shared(human.by_system(metric), metric.by_system(human))
    tables = human.segments, metric.segments
    accuracy, threshold = accuracy_with_ties(*tables)
    return MetricFigures(
        systems=len(of_humans),
        system_pearson=pearson(of_humans, of_metric),
        pairwise_accuracy=pairwise_accuracy(of_humans, of_metric),
        soft_pairwise_accuracy=soft_pairwise_accuracy(*tables),
        translations=int(_rated(*tables).sum()),
        **{name: figure(*tables) for name, figure in SEGMENT_FIGURES.items() if name != "accuracy_with_ties"},
        accuracy_with_ties=accuracy,
        tie_threshold=threshold,
    )


def swap_test(human: Floats, first: Floats, second: Floats, figure: str = "pearson") -> float | None:
    """The one-sided p that `first` follows people no better than `second`, on the items that all three have.

    Both are z-scored, and each draw swaps each item's two scores with probability ½.
    """
    rated = _rated(human, first, second)
    h, a, b = (table[rated] for table in (human, first, second))
    if len(h) < 3 or not all(np.ptp(values) for values in (h, a, b)):
        return None
    a, b = _z(a), _z(b)
    leads = _pearson_leads(_z(h), a, b) if figure == "pearson" else _leads(figure, human, rated, a, b)
    if np.isnan(leads[0]):
        return None
    return float(np.mean(~(leads < leads[0] - resampling.TOLERANCE)))


def _z(values: Floats) -> Floats:
    return (values - values.mean()) / values.std()


def _pearson_leads(human: Floats, a: Floats, b: Floats) -> Floats:
    """a's lead as observed, then in each draw. Pooled Pearson needs only sums, which one product gives."""
    own, other = (np.column_stack([x, x * x, x * human]) / len(x) for x in (a, b))
    moved = np.vstack([np.zeros(3), resampling.swapped_sums(resampling.in_blocks(other - own), DRAWS)])

    def correlation(moments: Floats) -> Floats:
        mean, square, product = moments.T
        return divide(product, np.sqrt((square - mean**2).clip(0)))

    return correlation(own.sum(0) + moved) - correlation(other.sum(0) - moved)


def _leads(figure: str, human: Floats, rated: Mask, a: Floats, b: Floats) -> Floats:
    rng, table = np.random.default_rng(resampling.SEED), np.full(human.shape, np.nan)

    def measured(values: Floats) -> float:
        table[rated] = values
        found = SEGMENT_FIGURES[figure](human, table)
        return np.nan if found is None else found

    swaps = (rng.random(len(a)) < (0.5 if draw else 0) for draw in range(DRAWS + 1))
    return np.array([measured(np.where(swap, b, a)) - measured(np.where(swap, a, b)) for swap in swaps])


@dataclass
class SchemeFigures:
    translations: int
    pearson: float | None
    kendall: float | None
    raw: float | None
    kappa: float | None


def between_schemes(first: Floats, second: Floats) -> dict[str, SchemeFigures]:
    """Two tables of MQM penalties, on all translations and on those with errors in either or in both."""
    x, y = shared(first, second)

    def figures(x: Floats, y: Floats) -> SchemeFigures:
        raw, kappa = binned_agreement(np.zeros(len(x), np.int64), denoised(x), denoised(y), 1, MQM_BINS)
        return SchemeFigures(len(x), pearson(x, y), kendall(x, y), defined(raw[0]), defined(kappa[0]))

    chosen = {"all": np.ones(len(x), bool), "either": (x > 0) | (y > 0), "both": (x > 0) & (y > 0)}
    return {name: figures(x[rows], y[rows]) for name, rows in chosen.items()}
