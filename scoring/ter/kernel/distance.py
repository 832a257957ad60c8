"""Edit distance without the beam, 64 cells at a time (Myers 1999).

A table has a column for each of `n` translation tokens and a row for each of `m` post-edit tokens.
A column is kept as three sets of bits for each 64 rows: the cells that cost one more than the cell
above, those that cost one less, and those that cost the same as their diagonal neighbour. It is named
by the place of its first word in the workspace's `columns`.

Column `j` of AHEAD has read the tokens before `j`. That of BEHIND has read the others, from the ends
of both texts, with its bits in the opposite order.
"""

from numba import uint64
from numba.extending import register_jitable

from scoring.ter.kernel.bits import ALL, ONE, ZERO, Bits, count_bits, reverse_bits
from scoring.ter.workspace import AHEAD, BEHIND, Workspace

RISES, FALLS, LEVEL = range(3)
FORWARD, BACKWARD = 1, -1
_TOP = uint64(63)


@register_jitable
def words_for(m: int) -> int:
    return (m + 63) >> 6


@register_jitable
def column_at(table: int, m: int, j: int) -> int:
    return table + words_for(m) * j


@register_jitable
def _rows(m: int, word: int) -> Bits:
    """The bits of a forward word that stand for rows."""
    return ALL >> uint64(max(0, 64 * word + 64 - m))


@register_jitable
def _advance(rises: Bits, falls: Bits, equal: Bits, up: Bits, down: Bits) -> tuple[Bits, ...]:
    """The next column of 64 rows. `up` and `down` say how the row above them changes, and come back
    for the last of these rows."""
    equal |= down
    level = (((equal & rises) + rises) ^ rises) | equal | falls
    ups, downs = falls | ~(level | rises), rises & level
    ups_above, downs_above = (ups << ONE) | up, (downs << ONE) | down
    return downs_above | ~(level | ups_above), ups_above & level, level, ups >> _TOP, downs >> _TOP


@register_jitable
def read(w: Workspace, m: int, direction: int, column: int, first: int, count: int, into: int) -> int:
    """From `column` on, read `count` tokens starting at `first`. The new columns are stored beside
    `into`, in the direction of reading. Returns the last."""
    words, order, columns = words_for(m), uint64(direction == BACKWARD), w.columns
    w.budget -= count * words
    if words == 1:
        rises, falls = columns[column, RISES], columns[column, FALLS]
        for index in range(count):
            equal = w.occurrences[uint64(w.mt[uint64(first + index * direction)]), order]
            rises, falls, level, _, _ = _advance(rises, falls, equal, ONE, ZERO)
            new = uint64(into + (index + 1) * direction)
            columns[new, RISES], columns[new, FALLS], columns[new, LEVEL] = rises, falls, level
        return into + count * direction
    for index in range(count):
        symbol, up, down = w.mt[uint64(first + index * direction)], ONE, ZERO
        into += words * direction
        for word in range(words):
            old, new = uint64(column + word), uint64(into + word)
            equal = w.occurrences[uint64(symbol * words + word), order]
            rises, falls, level, up, down = _advance(
                columns[old, RISES], columns[old, FALLS], equal, up, down
            )
            columns[new, RISES], columns[new, FALLS], columns[new, LEVEL] = rises, falls, level
        column = into
    return into


@register_jitable
def fill_ahead(w: Workspace, n: int, m: int, unchanged: int) -> int:
    """Bring the table up to date after the first `unchanged` tokens, and return the distance."""
    for word in range(words_for(m)):
        w.columns[AHEAD + word, RISES], w.columns[AHEAD + word, FALLS] = ALL, ZERO
    start = column_at(AHEAD, m, unchanged)
    last = read(w, m, FORWARD, start, unchanged, n - unchanged, start)
    distance = n
    for word in range(words_for(m)):
        distance += count_bits(w.columns[last + word, RISES] & _rows(m, word))
        distance -= count_bits(w.columns[last + word, FALLS] & _rows(m, word))
    return distance


@register_jitable
def fill_behind(w: Workspace, n: int, m: int, changed: int) -> None:
    """Bring the table up to date for the first `changed` tokens."""
    words, end, start = words_for(m), column_at(BEHIND, m, n), column_at(BEHIND, m, changed)
    for word in range(words):
        w.columns[end + word, RISES] = reverse_bits(_rows(m, words - 1 - word))
        w.columns[end + word, FALLS] = ZERO
    read(w, m, BACKWARD, start, changed - 1, changed, start)


@register_jitable
def join(w: Workspace, m: int, forward: int, backward: int, tokens: int) -> int:
    """The distance of `tokens` tokens that two columns have read between them: the lowest sum in a row."""
    words, columns = words_for(m), w.columns
    w.budget -= 4 * words
    lowest = height = 0
    for word in range(words):
        ahead, behind, rows = uint64(forward + word), uint64(backward + words - 1 - word), _rows(m, word)
        rises, falls = columns[ahead, RISES] & rows, columns[ahead, FALLS] & rows
        back_rises, back_falls = reverse_bits(columns[behind, RISES]), reverse_bits(columns[behind, FALLS])
        gains = (rises & ~back_rises) | (back_falls & ~falls)
        losses = (falls & ~back_falls) | (back_rises & ~rises)
        # The carry runs from each loss over any level rows, and so finds the gains that end a valley.
        valleys = (~(gains | losses) + ((losses << ONE) | ONE)) & gains
        while valleys:
            before = ~valleys & (valleys - ONE)
            ahead_height = count_bits(rises & before) - count_bits(falls & before)
            behind_height = count_bits(back_rises & before) - count_bits(back_falls & before)
            lowest = min(lowest, height + ahead_height - behind_height)
            valleys &= valleys - ONE
        behind_height = count_bits(back_rises) - count_bits(back_falls)
        height += count_bits(rises) - count_bits(falls) - behind_height
        tokens += behind_height
    return tokens + min(lowest, height)


@register_jitable
def cheapest_cell(w: Workspace, m: int, j: int) -> tuple[int, int]:
    """The lowest cost in a column of AHEAD, and the last row where a fall reaches it."""
    column = column_at(AHEAD, m, j)
    lowest, row, above = j, 0, j
    for word in range(words_for(m)):
        rises, falls = w.columns[column + word, RISES], w.columns[column + word, FALLS] & _rows(m, word)
        last_falls = falls & ~(falls >> ONE)
        while last_falls:
            mask = last_falls ^ (last_falls - ONE)
            cost = above + count_bits(rises & mask) - count_bits(falls & mask)
            if cost <= lowest:
                lowest, row = cost, 64 * word + count_bits(mask)
            last_falls &= last_falls - ONE
        above += count_bits(rises) - count_bits(falls)
    return lowest, row
