"""The distance that the translation would have with one block elsewhere, without a new table.

Only the tokens that the block passes are read again, once for all of its targets. The block follows,
and the column reached is joined with the stored column from the other direction.
"""

from numba.extending import register_jitable

from scoring.ter.kernel.distance import BACKWARD, FORWARD, column_at, join, read
from scoring.ter.workspace import AHEAD, BEHIND, PASSED_LEFT, PASSED_RIGHT, TRIAL, Workspace


@register_jitable
def take_out(w: Workspace, n: int, m: int, start: int, length: int) -> int:
    """Begin the trials of a block, and return the distance without it."""
    w.leftmost = w.rightmost = start
    return join(w, m, column_at(AHEAD, m, start), column_at(BEHIND, m, start + length), n - length)


@register_jitable
def distance_with_copy(w: Workspace, n: int, m: int, start: int, length: int, to: int) -> int:
    """The distance if the block stood in both places."""
    place = to if to < start else to + length
    ahead = read(w, m, FORWARD, column_at(AHEAD, m, place), start, length, TRIAL)
    return join(w, m, ahead, column_at(BEHIND, m, place), n + length)


@register_jitable
def distance_after(w: Workspace, n: int, m: int, start: int, length: int, to: int) -> int:
    """The distance if the block that was taken out started at `to`."""
    end = start + length
    if to > w.rightmost:
        reached = column_at(PASSED_RIGHT, m, w.rightmost)
        column = reached if w.rightmost > start else column_at(AHEAD, m, start)
        read(w, m, FORWARD, column, w.rightmost + length, to - w.rightmost, reached)
        w.rightmost = to
    elif to < w.leftmost:
        reached = column_at(PASSED_LEFT, m, w.leftmost)
        column = reached if w.leftmost < start else column_at(BEHIND, m, end)
        read(w, m, BACKWARD, column, w.leftmost - 1, w.leftmost - to, reached)
        w.leftmost = to
    if to > start:
        ahead = read(w, m, FORWARD, column_at(PASSED_RIGHT, m, to), start, length, TRIAL)
        return join(w, m, ahead, column_at(BEHIND, m, to + length), n)
    behind = read(w, m, BACKWARD, column_at(PASSED_LEFT, m, to), end - 1, length, column_at(TRIAL, m, length))
    return join(w, m, column_at(AHEAD, m, to), behind, n)
