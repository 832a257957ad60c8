"""Rule 1 as it is written: edit distance inside tercom's beam.

A column of `beam` holds the first and last row that are expanded, a spare cell, then each row's cost.
"""

from numba import uint64
from numba.extending import register_jitable

from scoring.ter.layout import BEAM
from scoring.ter.workspace import BEAM_MARGIN, BEAM_TRIAL, Workspace

UNREACHED = 30_000
_FIRST, _LAST, _TOP = 0, 1, 3


@register_jitable
def beam_distance(w: Workspace, n: int, m: int) -> int:
    """Bring the table up to date, and return its last cell."""
    if w.beam_known == 0:
        w.beam[_FIRST], w.beam[_LAST] = 0, m
        for i in range(m + 1):
            w.beam[_TOP + i] = i
    for j in range(w.beam_known, n):
        _next_column(w, n, m, j, _column(m, j), _column(m, j + 1))
    w.beam_known = n
    return beam_cell(w, m, m, n)


@register_jitable
def beam_trial(w: Workspace, n: int, m: int, unchanged: int) -> int:
    """The distance after a change from token `unchanged` on, leaving the table as it is."""
    column = _column(m, unchanged)
    for j in range(unchanged, n):
        following = BEAM_TRIAL + _column(m, j & 1)
        _next_column(w, n, m, j, column, following)
        column = following
    return w.beam[column + _TOP + m]


@register_jitable
def beam_cell(w: Workspace, m: int, i: int, j: int) -> int:
    column = _column(m, j)
    return w.beam[column + _TOP + i] if w.beam[column + _FIRST] <= i <= w.beam[column + _LAST] else UNREACHED


@register_jitable
def _column(m: int, j: int) -> int:
    return j * (m + BEAM_MARGIN)


@register_jitable
def _next_column(w: Workspace, n: int, m: int, j: int, column: int, following: int) -> None:
    symbol, width = w.mt[j], BEAM if j + 1 < n else UNREACHED
    cells, old, new = w.beam, column + _TOP, following + _TOP
    first, last = int(cells[column + _FIRST]), min(cells[column + _LAST] + 1, m)
    cells[old + cells[column + _LAST] + 1] = UNREACHED
    cost = cells[new + first] = cells[old + first] + 1
    cheapest_diagonal = UNREACHED
    for i in range(first + 1, last + 1):
        diagonal = cells[uint64(old + i - 1)] + (w.pe[uint64(i - 1)] != symbol)
        cheapest_diagonal = min(cheapest_diagonal, diagonal)
        cost = cells[uint64(new + i)] = min(min(diagonal, cells[uint64(old + i)] + 1), cost + 1)
    limit = min(cheapest_diagonal + width, UNREACHED - 1)
    while last < m and cost < limit:
        last, cost = last + 1, cost + 1
        cells[new + last] = cost
    w.budget -= (last - first) // 2
    while cells[new + first] > limit:
        first += 1
    while cells[new + last] > limit:
        last -= 1
    for i in range(first, last):
        cost = cells[uint64(new + i)]
        cells[uint64(new + i)] = cost if cost <= limit else UNREACHED
    cells[following + _FIRST], cells[following + _LAST] = first, last
