"""Rules 1 and 2: tercom's alignment, and which tokens it finds wrong.

The beam only ever raises costs. So where the best path of the full table stays inside the beam, it is
tercom's path too, and the beam search itself is needed only for the few that leave it.
"""

from numba import uint64
from numba.extending import register_jitable

from scoring.ter.kernel.beam import beam_cell, beam_distance
from scoring.ter.kernel.bits import ONE
from scoring.ter.kernel.distance import FALLS, LEVEL, cheapest_cell, column_at
from scoring.ter.layout import BEAM, LONGEST_BLOCK
from scoring.ter.workspace import AHEAD, Workspace

DIAGONAL, EXTRA, MISSING = range(3)


@register_jitable
def align(w: Workspace, n: int, m: int, distance: int) -> int:
    """Mark the alignment, given a full table with this `distance`, and return its cost under the beam."""
    _mark(w, n, m, distance, False)
    if distance > BEAM and w.budget >= 0 and not _within_beam(w, n, m):
        distance = beam_distance(w, n, m)
        _mark(w, n, m, distance, True)
    return distance


@register_jitable
def _within_beam(w: Workspace, n: int, m: int) -> bool:
    # No column is cheaper than an earlier one, so a floor serves until the path outgrows it.
    floor = 0
    for j in range(1, n):
        if w.spent[j] > floor + BEAM:
            floor, _ = cheapest_cell(w, m, j)
            if w.spent[j] > floor + BEAM:
                return False
    return True


@register_jitable
def _mark(w: Workspace, n: int, m: int, cost: int, beamed: bool) -> None:
    """Walk the path back from its end."""
    i, j = m, n
    mt_right = pe_right = LONGEST_BLOCK
    while i or j:
        if not i or not j:
            move = EXTRA if j else MISSING
        else:
            move = _beam_move(w, m, i, j, cost) if beamed else _best_move(w, m, i, j)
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


@register_jitable
def _best_move(w: Workspace, m: int, i: int, j: int) -> int:
    if w.mt[j - 1] == w.pe[i - 1]:
        return DIAGONAL
    word, bit = (i - 1) >> 6, ONE << uint64((i - 1) & 63)
    if not w.columns[column_at(AHEAD, m, j) + word, LEVEL] & bit:
        return DIAGONAL
    return EXTRA if w.columns[column_at(AHEAD, m, j - 1) + word, FALLS] & bit else MISSING


@register_jitable
def _beam_move(w: Workspace, m: int, i: int, j: int, cost: int) -> int:
    if beam_cell(w, m, i - 1, j - 1) + (w.mt[j - 1] != w.pe[i - 1]) == cost:
        return DIAGONAL
    return EXTRA if beam_cell(w, m, i, j - 1) + 1 == cost else MISSING
