"""Seeded intervals and tests for ratios of sums.

`value` and `size` have one row for each resampled unit (a document or a segment) and one column a system.
"""

import math
from collections.abc import Iterator
from statistics import NormalDist

import numpy as np

from scoring.arrays import Floats, Ints, codes, divide

SEED = 2021
DRAWS = 2_000
TRIALS = 9_999
LEVEL = 0.05
POWER = 0.8
MIN_DOCUMENTS = 20
# However clear a difference, the test cannot reach its level with fewer units than this.
MIN_UNITS = math.ceil(math.log2(2 / LEVEL))
# More units than this are split at random into this many blocks, which are resampled in their place.
MAX_UNITS = 2_000
# Differences below this share of the scores are rounding error.
TOLERANCE = 1e-10
_BATCH = 500


def units_of(segment: Ints, document: Ints) -> tuple[Ints, int, str]:
    """The unit of each row, their number, and whether they are `documents` or `segments`."""
    if len(np.unique(document[document >= 0])) >= MIN_DOCUMENTS:
        return *codes(np.where(document >= 0, document, -1 - segment)), "documents"
    return *codes(segment), "segments"


def in_blocks(rows: Floats) -> Floats:
    if len(rows) <= MAX_UNITS:
        return rows
    shuffled = np.random.default_rng(SEED).permutation(rows)
    return np.add.reduceat(shuffled, np.arange(MAX_UNITS) * len(rows) // MAX_UNITS)


def resampled_sums(rows: Floats) -> Floats:
    """The sum of each column, in each of `DRAWS` samples of the rows with replacement."""
    rng, count = np.random.default_rng(SEED), len(rows)

    def batch(size: int) -> Floats:
        picks = rng.integers(count, size=(size, count)) + count * np.arange(size)[:, None]
        return np.bincount(picks.ravel(), minlength=size * count).reshape(size, count).astype(float) @ rows

    return np.concatenate([batch(size) for size in _batches(DRAWS)])


def swapped_sums(rows: Floats, trials: int) -> Floats:
    """The sum of each column over the rows that a trial swaps, each with probability ½."""
    rng = np.random.default_rng(SEED)
    return np.concatenate(
        [
            rng.integers(2, size=(size, len(rows)), dtype=bool).astype(float) @ rows
            for size in _batches(trials)
        ]
    )


def _batches(total: int) -> Iterator[int]:
    return (min(_BATCH, total - start) for start in range(0, total, _BATCH))


def intervals(value: Floats, size: Floats) -> tuple[Floats, Floats]:
    """The 95% studentised bootstrap interval of each column; NaN where its units do not vary."""
    value, size = in_blocks(value), in_blocks(size)
    score = divide(value.sum(0), size.sum(0))
    residual = value - score * size
    spread = (residual**2).sum(0)
    error = np.where(spread > TOLERANCE**2 * (value**2).sum(0), divide(np.sqrt(spread), size.sum(0)), np.nan)

    columns = np.hstack([residual, size, residual**2, residual * size, size**2])
    shift, total, squares, products, size_squares = np.hsplit(resampled_sums(columns), 5)
    step = np.nan_to_num(divide(shift, total))
    drawn_spread = squares - 2 * step * products + step**2 * size_squares
    with np.errstate(divide="ignore", invalid="ignore"):
        t = shift / np.sqrt(np.where(drawn_spread > TOLERANCE * squares, drawn_spread, 0))
    t[np.isnan(t)] = 0
    tail = round(DRAWS * LEVEL / 2)
    low, high = np.sort(t, axis=0)[[tail - 1, -tail]]

    # Among very few units many samples hold one value alone, and their t is infinite.
    if np.any(np.isfinite(error) & (np.isinf(low) | np.isinf(high))):
        from scipy.special import stdtrit

        student = stdtrit(len(value) - 1, 1 - LEVEL / 2)
        low, high = np.where(np.isinf(low), -student, low), np.where(np.isinf(high), student, high)
    return score - high * error, score - low * error


def p_values(value: Floats, size: Floats) -> Floats:
    """The paired two-sided permutation test between every two columns, as a symmetric matrix."""
    value, size = in_blocks(value), in_blocks(size)
    values, sizes = value.sum(0)[:, None], size.sum(0)[:, None]
    score = divide(values, sizes)
    slack = TOLERANCE * divide(np.abs(value).sum(), size.sum())
    swapped_value, swapped_size = np.vsplit(swapped_sums(np.hstack([value, size]), TRIALS).T.copy(), 2)
    p = np.ones((len(score), len(score)))
    for a in range(len(score) - 1):
        b = slice(a + 1, None)
        gained, grown = swapped_value[b] - swapped_value[a], swapped_size[b] - swapped_size[a]
        gap = divide(values[a] + gained, sizes[a] + grown) - divide(values[b] - gained, sizes[b] - grown)
        smaller = np.abs(gap) < np.abs(score[a] - score[b]) - slack
        p[a, b] = p[b, a] = (TRIALS - smaller.sum(1) + 1) / (TRIALS + 1)
    return p


def growth_needed(value: Floats, size: Floats) -> Floats:
    """For every two columns, the multiple of the sample that gives the test 80% power.

    NaN where they do not differ.
    """
    value, size = in_blocks(value), in_blocks(size)
    share = divide(value, size.sum(0))
    score = share.sum(0)
    influence = share - score * divide(size, size.sum(0))
    products = influence.T @ influence
    variance = (products.diagonal()[:, None] + products.diagonal() - 2 * products).clip(0)
    gap = np.abs(score[:, None] - score)
    gap[gap <= TOLERANCE * np.abs(share).sum(0).max()] = 0
    z = NormalDist().inv_cdf(1 - LEVEL / 2) + NormalDist().inv_cdf(POWER)
    growth = divide(z**2 * variance * divide(len(value), len(value) - 1), gap**2)
    return np.maximum(growth, MIN_UNITS / len(value))
