"""Rules 1 and 2: tercom's alignment, and which tokens it finds wrong.

The beam only ever raises costs. So where the best path of the full table stays inside the beam, it is
tercom's path too, and the beam search itself is needed only for the few that leave it.
"""

from numba import uint64

from scoring.ter.kernel.distance import FALLS, LEVEL, cheapest_cell, column_at
from scoring.ter.kernel.native import ONE, Pointer, at, compiled
from scoring.ter.kernel.workspace import Workspace
from scoring.ter.layout import BEAM, LONGEST_BLOCK

DIAGONAL, EXTRA, MISSING = range(3)
_UNREACHED = 1 << 29


@compiled
def align(w: Workspace, n: int, m: int, distance: int) -> int:
    """Mark the alignment, given a full table with this `distance`, and return its cost under the beam."""
    _mark(w, n, m, distance, False)
    if distance > BEAM and w.budget[0] >= 0 and not _within_beam(w, n, m):
        distance = beam_search(w, w.mt, n, m)
        _mark(w, n, m, distance, True)
    return distance


@compiled
def _within_beam(w: Workspace, n: int, m: int) -> bool:
    # No column is cheaper than an earlier one, so a floor serves until the path outgrows it.
    floor = 0
    for j in range(1, n):
        if w.spent[j] > floor + BEAM:
            floor, _ = cheapest_cell(w, m, j)
            if w.spent[j] > floor + BEAM:
                return False
    return True


@compiled
def _mark(w: Workspace, n: int, m: int, cost: int, beamed: bool) -> None:
    """Walk the path back from its end."""
    i, j = m, n
    mt_right = pe_right = LONGEST_BLOCK
    while i or j:
        if not i or not j:
            move = EXTRA if j else MISSING
        else:
            move = w.moves[j * (m + 1) + i] if beamed else _best_move(w, m, i, j)
        right = move == DIAGONAL and w.mt[j - 1] == w.pe[i - 1]
        cost -= not right
        if move != EXTRA:
            i -= 1
            pe_right = pe_right + 1 if right else 0
            w.anchor[i], w.paired[i], w.pe_right[i] = j - 1, move == DIAGONAL, pe_right
        if move != MISSING:
            j -= 1
            mt_right = mt_right + 1 if right else 0
            w.mt_right[j], w.spent[j] = mt_right, cost


@compiled
def _best_move(w: Workspace, m: int, i: int, j: int) -> int:
    if w.mt[j - 1] == w.pe[i - 1]:
        return DIAGONAL
    word, bit = 3 * ((i - 1) >> 6), ONE << uint64((i - 1) & 63)
    if not column_at(w, m, j)[word + LEVEL] & bit:
        return DIAGONAL
    return EXTRA if column_at(w, m, j - 1)[word + FALLS] & bit else MISSING


@compiled
def beam_search(w: Workspace, mt: Pointer, n: int, m: int) -> int:
    """Rule 1 as it is written. `costs` holds the expanded cells of a column, rows `first` to `last`."""
    costs = w.scratch
    for i in range(m + 1):
        costs[i] = i
    first, last = 0, m
    for j in range(1, n + 1):
        limit = _UNREACHED - 1
        if j < n:
            for i in range(first, min(last + 1, m)):
                limit = min(limit, costs[i] + (mt[j - 1] != w.pe[i]) + BEAM)
        moves = at(w.moves, j * (m + 1))
        diagonal = above = _UNREACHED
        i, next_first, next_last = first, m, 0
        while i <= m and (i <= last + 1 or above < _UNREACHED):
            left = costs[i] if i <= last else _UNREACHED
            cost, moves[i] = diagonal + (i > 0 and mt[j - 1] != w.pe[i - 1]), DIAGONAL
            if left + 1 < cost:
                cost, moves[i] = left + 1, EXTRA
            if above + 1 < cost:
                cost, moves[i] = above + 1, MISSING
            if cost > limit:
                cost = _UNREACHED
            else:
                next_first, next_last = min(next_first, i), i
            costs[i], diagonal, above = cost, left, cost
            i += 1
        w.budget[0] -= i - first
        first, last = next_first, next_last
    return costs[m]
