"""Rules 3 to 5: the best shift of one round.

A shift swaps two neighbouring stretches of the translation, [low, middle) and [middle, high), of which
one is the block.
"""

from typing import NamedTuple

from scoring.ter.kernel.align import beam_search
from scoring.ter.kernel.distance import distance_after, rotated
from scoring.ter.kernel.native import Pointer, at, compiled
from scoring.ter.kernel.workspace import MOST_BLOCKS, Workspace
from scoring.ter.layout import FARTHEST_SHIFT, LONGEST_BLOCK


class Shift(NamedTuple):
    cost: int  # of the alignment afterwards
    start: int
    length: int  # nought if no shift lowers the cost
    to: int  # where the block starts afterwards


@compiled
def stretches(start: int, length: int, to: int) -> tuple[int, int, int]:
    return (to, start, start + length) if to < start else (start, start + length, to + length)


@compiled
def find_blocks(w: Workspace, n: int, m: int) -> tuple[int, int]:
    """Rule 3. Lists (s, p, shortest length, longest length), and returns their number and the longest."""
    found = longest_of_all = 0
    for s in range(n):
        if w.mt_right[s] >= LONGEST_BLOCK:
            continue
        p = w.mt[s] - 1
        while p >= 0 and w.anchor[p] - s <= FARTHEST_SHIFT:
            w.budget[0] -= 1
            away = w.anchor[p] - s
            if away != 0 and away >= -FARTHEST_SHIFT:
                room = min(LONGEST_BLOCK, n - s, m - p, away if away > 0 else LONGEST_BLOCK)
                longest = 1
                while longest < room and w.mt[s + longest] == w.pe[p + longest]:
                    longest += 1
                shortest = max(w.mt_right[s], w.pe_right[p]) + 1
                if shortest <= longest:
                    if found == MOST_BLOCKS:
                        w.budget[0] = -1
                        return found, longest_of_all
                    block = at(w.blocks, 4 * found)
                    block[0], block[1], block[2], block[3] = s, p, shortest, longest
                    found, longest_of_all = found + 1, max(longest_of_all, longest)
            p = w.next_same[p] - 1
    return found, longest_of_all


@compiled
def best_shift(w: Workspace, n: int, m: int, distance: int, cost: int, floor: int, beamed: bool) -> Shift:
    """Rule 5, by distances without the beam unless `beamed`.

    `cost` is the one to beat and `distance` the present one without the beam. No order of these tokens
    gets below `floor`, and a shift gains at most twice the shorter of its two stretches.
    """
    best = Shift(cost, 0, 0, 0)
    blocks, longest = find_blocks(w, n, m)
    for length in range(longest, 0, -1):
        w.budget[0] -= blocks
        for index in range(blocks):
            if best.cost <= max(floor, distance - 2 * length) or w.budget[0] < 0:
                return best
            block = at(w.blocks, 4 * index)
            if not block[2] <= length <= block[3]:
                continue
            start, tried = block[0] + 0, -1
            for k in range(-1, length):
                to = _destination(w, n, start, block[1], length, k)
                if to in (tried, start) or distance - 2 * min(length, abs(to - start)) >= best.cost:
                    continue
                tried = to
                low, middle, high = stretches(start, length, to)
                after = distance_after(w, n, m, low, middle, high)
                if beamed and after < best.cost:
                    after = _cost_after(w, n, m, low, middle, high)
                if after < best.cost:
                    best = Shift(after, start, length, to)
    return best


@compiled
def _destination(w: Workspace, n: int, s: int, p: int, length: int, k: int) -> int:
    """Rule 4: where the block would start. A target that is passed over leaves it at `s`."""
    if p + k < 0:
        return 0
    target = w.anchor[p + k]
    if k != 0 and target == w.anchor[p]:
        return s
    if target < s:
        return target + 1
    return min(target, n - length) if target < s + length else target + 1 - length


@compiled
def _cost_after(w: Workspace, n: int, m: int, low: int, middle: int, high: int) -> int:
    shifted = at(w.scratch, m + 1)
    for j in range(n):
        shifted[j] = w.mt[j if j < low else rotated(j, low, middle, high)]
    return beam_search(w, shifted, n, m)


@compiled
def move_block(w: Workspace, start: int, length: int, to: int) -> None:
    low, middle, high = stretches(start, length, to)
    _swap(w.mt, w.scratch, low, middle, high)
    _swap(w.origin, w.scratch, low, middle, high)


@compiled
def _swap(row: Pointer, scratch: Pointer, low: int, middle: int, high: int) -> None:
    for j in range(low, high):
        scratch[j] = row[rotated(j, low, middle, high)]
    for j in range(low, high):
        row[j] = scratch[j]
