"""The scratch memory of a search, carved out of one block that the caller provides."""

from typing import NamedTuple

from numba import int32, uint8

from scoring.ter.kernel.native import Pointer, at, compiled, view

# The most blocks that one round considers. Only very repetitive text has more.
MOST_BLOCKS = 1 << 17


class Workspace(NamedTuple):
    """`mt` is the translation and `pe` the post-edit. A token's symbol is one more than its first
    position in the post-edit, or nought if it is not there."""

    mt: Pointer  # symbols, in their present order
    origin: Pointer  # where each of them stood before any shift
    pe: Pointer
    next_same: Pointer  # one more than the next position in `pe` with the same symbol
    anchor: Pointer  # rule 2's a[p]
    paired: Pointer  # whether a post-edit token is consumed together with its anchor
    mt_right: Pointer  # how many right tokens stand from here to the next wrong one
    pe_right: Pointer
    spent: Pointer  # the cost of the alignment as it leaves each column
    scratch: Pointer  # two rows
    budget: Pointer  # one number: the work that is left
    blocks: Pointer
    occurrences: Pointer  # for each symbol, its positions in `pe` as bits
    state: Pointer  # one column of the distance table
    columns: Pointer  # every column of the distance table
    moves: Pointer  # the beam search's choice in each cell


_ROWS = 12


@compiled
def words_for(tokens: int) -> int:
    return (tokens + 63) >> 6


@compiled
def _sections(longest: int) -> tuple[int, int, int, int, int, int]:
    """Where the parts after the rows start, and where the last ends, in 64-bit words."""
    size, words = longest + 2, words_for(longest)
    blocks = _ROWS * size // 2 + 1
    occurrences = blocks + 2 * min(size * size, MOST_BLOCKS)
    state = occurrences + size * words
    columns = state + 3 * words
    moves = columns + 3 * size * words
    return blocks, occurrences, state, columns, moves, moves + size * size // 8 + 1


def room_needed(longest: int) -> int:
    return _sections(longest)[-1]


@compiled
def carve(memory: Pointer, longest: int) -> Workspace:
    rows, size = view(memory, int32), longest + 2
    blocks, occurrences, state, columns, moves, _ = _sections(longest)
    return Workspace(
        mt=rows,
        origin=at(rows, size),
        pe=at(rows, 2 * size),
        next_same=at(rows, 3 * size),
        anchor=at(rows, 4 * size),
        paired=at(rows, 5 * size),
        mt_right=at(rows, 6 * size),
        pe_right=at(rows, 7 * size),
        spent=at(rows, 8 * size),
        scratch=at(rows, 9 * size),
        budget=at(rows, 11 * size),
        blocks=view(at(memory, blocks), int32),
        occurrences=at(memory, occurrences),
        state=at(memory, state),
        columns=at(memory, columns),
        moves=view(at(memory, moves), uint8),
    )
