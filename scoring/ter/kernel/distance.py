"""Edit distance without the beam, 64 cells at a time (Myers 1999).

The table has a column for each of `n` translation tokens and a row for each of `m` post-edit tokens.
A column is kept as three sets of bits for each 64 rows: the cells that cost one more than the cell
above, those that cost one less, and those that cost the same as their diagonal neighbour.
"""

from numba import uint64

from scoring.ter.kernel.native import ALL, ONE, ZERO, Bits, Pointer, at, compiled, count_bits
from scoring.ter.kernel.workspace import Workspace, words_for

RISES, FALLS, LEVEL = range(3)
_TOP = uint64(63)


@compiled
def advance(
    rises: Bits, falls: Bits, equal: Bits, up: Bits, down: Bits
) -> tuple[Bits, Bits, Bits, Bits, Bits]:
    """The next column of 64 rows. `up` and `down` say how the row above them changes, and come back
    for the last of these rows."""
    equal |= down
    level = (((equal & rises) + rises) ^ rises) | equal | falls
    ups, downs = falls | ~(level | rises), rises & level
    ups_above, downs_above = (ups << ONE) | up, (downs << ONE) | down
    return downs_above | ~(level | ups_above), ups_above & level, level, ups >> _TOP, downs >> _TOP


@compiled
def _next_column(column: Pointer, equal: Pointer, words: int, into: Pointer) -> None:
    up, down = ONE, ZERO
    for word in range(words):
        rises, falls, level, up, down = advance(column[3 * word], column[3 * word + 1], equal[word], up, down)
        into[3 * word + RISES], into[3 * word + FALLS], into[3 * word + LEVEL] = rises, falls, level


@compiled
def column_at(w: Workspace, m: int, column: int) -> Pointer:
    return at(w.columns, 3 * words_for(m) * column)


@compiled
def fill_columns(w: Workspace, n: int, m: int, unchanged: int) -> int:
    """Bring the table up to date after its first `unchanged` tokens, and return the distance."""
    words = words_for(m)
    for word in range(words):
        w.columns[3 * word + RISES], w.columns[3 * word + FALLS] = ALL, ZERO
    for j in range(unchanged, n):
        _next_column(column_at(w, m, j), at(w.occurrences, w.mt[j] * words), words, column_at(w, m, j + 1))
    w.budget[0] -= (n - unchanged) * words
    return n + _height(column_at(w, m, n), m)


@compiled
def _height(column: Pointer, rows: int) -> int:
    """How much more a cell costs than the top of its column."""
    height = 0
    for word in range(words_for(rows)):
        mask = ALL >> uint64(max(0, 64 * word + 64 - rows))
        height += count_bits(column[3 * word + RISES] & mask) - count_bits(column[3 * word + FALLS] & mask)
    return height


@compiled
def cheapest_cell(w: Workspace, m: int, j: int) -> tuple[int, int]:
    """The lowest cost in a column, and the last row where a fall reaches it."""
    column = column_at(w, m, j)
    lowest, row, above = j, 0, j
    for word in range(words_for(m)):
        rises, falls = column[3 * word + RISES], column[3 * word + FALLS]
        left = falls & (ALL >> uint64(max(0, 64 * word + 64 - m)))
        while left:
            mask = left ^ (left - ONE)
            cost = above + count_bits(rises & mask) - count_bits(falls & mask)
            if cost <= lowest:
                lowest, row = cost, 64 * word + count_bits(mask)
            left &= left - ONE
        above += count_bits(rises) - count_bits(falls)
    return lowest, row


@compiled
def rotated(j: int, low: int, middle: int, high: int) -> int:
    """Whose token comes to stand at `j` (from `low` on) when [low, middle) and [middle, high) swap."""
    source = j + middle - low
    return j if j >= high else source if source < high else source - (high - low)


@compiled
def distance_after(w: Workspace, n: int, m: int, low: int, middle: int, high: int) -> int:
    """The distance that the translation would have if [low, middle) and [middle, high) swapped."""
    words, column = words_for(m), column_at(w, m, low)
    w.budget[0] -= (n - low) * words
    if words == 1:
        rises, falls = column[RISES], column[FALLS]
        for j in range(low, n):
            equal = w.occurrences[w.mt[rotated(j, low, middle, high)]]
            rises, falls, _, _, _ = advance(rises, falls, equal, ONE, ZERO)
        w.state[RISES], w.state[FALLS] = rises, falls
    else:
        for j in range(low, n):
            _next_column(
                column, at(w.occurrences, w.mt[rotated(j, low, middle, high)] * words), words, w.state
            )
            column = w.state
    return n + _height(w.state, m)
