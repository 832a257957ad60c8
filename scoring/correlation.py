"""Pearson's r and Kendall's tau-b, for many groups at once.

A study has thousands of segments or pairs of raters, and SciPy takes one group a call.
"""

import numpy as np
from numpy.typing import ArrayLike

from scoring.arrays import Floats, Ints, codes, defined, deviations, divide, joint, sums


def pearson(x: ArrayLike, y: ArrayLike) -> float | None:
    return defined(pearson_by(*_one_group(x, y))[0])


def kendall(x: ArrayLike, y: ArrayLike) -> float | None:
    return defined(kendall_by(*_one_group(x, y))[0])


def _one_group(x: ArrayLike, y: ArrayLike) -> tuple[Ints, Floats, Floats, int]:
    return np.zeros(np.size(x), np.int64), np.asarray(x, dtype=float), np.asarray(y, dtype=float), 1


def pearson_by(group: Ints, x: Floats, y: Floats, groups: int) -> Floats:
    """NaN for a group in which either side never varies."""
    dx, dy = deviations(group, x, groups), deviations(group, y, groups)
    spread = np.sqrt(sums(group, dx * dx, groups) * sums(group, dy * dy, groups))
    return np.clip(divide(sums(group, dx * dy, groups), spread), -1, 1)


def kendall_by(group: Ints, x: Floats, y: Floats, groups: int) -> Floats:
    """NaN for a group in which either side never varies."""
    x_rank, y_rank = codes(x)[0], codes(y)[0]
    # Counting takes a pass for each bit of y's ranks.
    if y_rank.max(initial=0) > x_rank.max(initial=0):
        x_rank, y_rank = y_rank, x_rank
    by_x = joint(group, x_rank)
    by_both = joint(by_x, y_rank)
    order = np.argsort(by_both)
    in_order = group[order]

    def pairs_alike(sorted_keys: Ints) -> Floats:
        return sums(in_order, np.arange(len(order)) - _run_starts(sorted_keys), groups)

    pairs, x_ties, both_ties = pairs_alike(in_order), pairs_alike(by_x[order]), pairs_alike(by_both[order])
    y_ties = pairs_alike(np.sort(joint(group, y_rank)))
    discordant = _inversions(in_order, y_rank[order], groups)
    surplus = pairs - x_ties - y_ties + both_ties - 2 * discordant
    return divide(surplus, np.sqrt((pairs - x_ties) * (pairs - y_ties)))


def _run_starts(keys: Ints) -> Ints:
    """For each place, where its run of equal keys began."""
    places = np.arange(len(keys))
    places[1:] *= keys[1:] != keys[:-1]
    return np.maximum.accumulate(places)


def _inversions(group: Ints, ranks: Ints, groups: int) -> Floats:
    """The pairs in each group in which the higher rank comes first. Groups are contiguous.

    A pair is counted at the highest bit in which its ranks differ. A stable split on each bit in turn keeps
    together, and in order, the ranks of a group that agree in all higher bits.
    """
    bits = int(ranks.max(initial=0)).bit_length()
    keys = group << bits | ranks
    found = np.zeros(groups)
    for bit in reversed(range(bits)):
        high = (keys >> bit & 1).astype(bool)
        before = np.cumsum(high) - high
        before -= before[_run_starts(keys >> bit + 1)]
        low = keys[~high]
        found += sums(low >> bits, before[~high], groups)
        keys = np.concatenate([low, keys[high]])
    return found
