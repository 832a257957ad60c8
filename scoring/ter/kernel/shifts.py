"""Rules 3 to 5: the best shift of one round."""

from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from scoring.ter.kernel.beam import beam_distance, beam_trial
from scoring.ter.kernel.distance import fill_behind
from scoring.ter.kernel.trials import distance_after, distance_with_copy, take_out
from scoring.ter.layout import FARTHEST_SHIFT, LONGEST_BLOCK
from scoring.ter.workspace import MOST_BLOCKS, Workspace


class BestShift(NamedTuple):
    cost: int  # of the alignment afterwards
    start: int
    length: int  # nought if no shift lowers the cost
    to: int  # where the block starts afterwards


@register_jitable
def find_blocks(w: Workspace, n: int, m: int) -> tuple[int, int]:
    """Rule 3. Lists (s, p, shortest length, longest length), and returns their number and the longest."""
    found = longest_of_all = 0
    for s in range(n):
        if w.mt_right[s] >= LONGEST_BLOCK:
            continue
        p = w.mt[s] - 1
        while p >= 0 and w.anchor[p] - s <= FARTHEST_SHIFT:
            w.budget -= 1
            away = w.anchor[p] - s
            if away != 0 and away >= -FARTHEST_SHIFT:
                room = min(LONGEST_BLOCK, n - s, m - p, away if away > 0 else LONGEST_BLOCK)
                longest = 1
                while longest < room and w.mt[s + longest] == w.pe[p + longest]:
                    longest += 1
                shortest = max(w.mt_right[s], w.pe_right[p]) + 1
                if shortest <= longest:
                    if found == MOST_BLOCKS:
                        w.budget = -1
                        return found, longest_of_all
                    block = w.blocks[found]
                    block[0], block[1], block[2], block[3] = s, p, shortest, longest
                    found, longest_of_all = found + 1, max(longest_of_all, longest)
            p = w.next_same[p] - 1
    return found, longest_of_all


@register_jitable
def best_shift(
    w: Workspace, n: int, m: int, distance: int, cost: int, floor: int, changed: int, beamed: bool
) -> BestShift:
    """Rule 5, by distances without the beam unless `beamed`.

    `cost` is the one to beat, and `distance` the present one without the beam. No order of these tokens
    gets below `floor`. The backward table is out of date for the first `changed` tokens.
    """
    best = BestShift(cost, 0, 0, 0)
    blocks, longest = find_blocks(w, n, m)
    if blocks:
        fill_behind(w, n, m, changed)
    for length in range(longest, 0, -1):
        w.budget -= blocks
        taken, without = -1, 0
        for index in range(blocks):
            # Taking a block out, and putting it in, each change the distance by its length at most.
            if best.cost <= max(floor, distance - 2 * length) or w.budget < 0:
                return best
            block = w.blocks[index]
            if block[2] <= length <= block[3]:
                if block[0] != taken:
                    taken, without = int(block[0]), take_out(w, n, m, int(block[0]), length)
                if without - length < best.cost:
                    best = _best_target(w, n, m, taken, int(block[1]), length, distance, best, beamed)
    return best


@register_jitable
def _best_target(
    w: Workspace, n: int, m: int, s: int, p: int, length: int, distance: int, best: BestShift, beamed: bool
) -> BestShift:
    tried = s
    for k in range(-1, length):
        to = _destination(w, n, s, p, length, k)
        # A short move is also a shift of the few tokens that the block passes.
        if to in (tried, s) or distance - 2 * min(length, abs(to - s)) >= best.cost:
            continue
        tried = to
        if distance_with_copy(w, n, m, s, length, to) - length >= best.cost:
            continue
        after = distance_after(w, n, m, s, length, to)
        if beamed and after < best.cost:
            beam_distance(w, n, m)
            move_block(w, s, length, to)
            after = beam_trial(w, n, m, min(s, to))
            move_block(w, to, length, s)
        if after < best.cost:
            best = BestShift(after, s, length, to)
    return best


@register_jitable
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


@register_jitable
def move_block(w: Workspace, start: int, length: int, to: int) -> None:
    _move(w.mt, w.scratch, start, length, to)
    _move(w.origin, w.scratch, start, length, to)


@register_jitable
def _move(row: np.ndarray, scratch: np.ndarray, start: int, length: int, to: int) -> None:
    for k in range(length):
        scratch[k] = row[start + k]
    for j in range(start, to):
        row[j] = row[j + length]
    for j in range(start - 1, to - 1, -1):
        row[j + length] = row[j]
    for k in range(length):
        row[to + k] = scratch[k]
