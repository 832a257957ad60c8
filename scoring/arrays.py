"""Grouping and division on arrays, where NaN stands for undefined."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]


def divide(top: ArrayLike, bottom: ArrayLike) -> Floats:
    """NaN where `bottom` is 0."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(np.equal(bottom, 0), np.nan, np.true_divide(top, bottom))


def denoised(sums: ArrayLike) -> Floats:
    """Without the last bits, which depend on the order of adding: what ties in exact arithmetic ties here."""
    return np.round(np.asarray(sums, dtype=float), 9) + 0.0


def defined(value: Any) -> float | None:
    return float(value) if math.isfinite(value) else None


def mean_of_defined(values: Floats) -> float | None:
    kept = values[~np.isnan(values)]
    return float(kept.mean()) if len(kept) else None


def codes(values: ArrayLike) -> tuple[Ints, int]:
    """Each value's place among the distinct ones, and how many those are."""
    distinct, places = np.unique(values, return_inverse=True)
    return places, len(distinct)


def joint(first: Ints, second: Ints) -> Ints:
    """One key for two, which sorts as the pair does. Both are codes or ids, never negative."""
    return first * (second.max(initial=0) + 1) + second


def sums(group: Ints, values: ArrayLike, groups: int) -> Floats:
    return np.bincount(group, np.asarray(values, dtype=float), groups).astype(float, copy=False)


def means(group: Ints, values: ArrayLike, groups: int) -> Floats:
    return divide(sums(group, values, groups), np.bincount(group, minlength=groups))


def deviations(group: Ints, values: Floats, groups: int) -> Floats:
    """From each group's mean; exactly 0 in a group whose values are all the same."""
    sample = np.zeros(groups)
    sample[group] = values
    shifted = values - sample[group]
    return shifted - means(group, shifted, groups)[group]
