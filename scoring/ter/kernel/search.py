"""The edits of a batch of segments."""

import numpy as np
from numba import uint64
from numba.extending import register_jitable

from scoring.ter import layout
from scoring.ter.kernel.align import align
from scoring.ter.kernel.bits import ONE, ZERO
from scoring.ter.kernel.distance import cheapest_cell, fill_ahead, words_for
from scoring.ter.kernel.shifts import best_shift, move_block
from scoring.ter.layout import LONGEST_PIECE, NONE
from scoring.ter.workspace import Workspace


def search(
    numbers: np.ndarray,
    bounds: np.ndarray,
    workspace: np.ndarray,
    symbols: np.ndarray,
    counts: np.ndarray,
    steps: np.ndarray,
    step_bounds: np.ndarray,
) -> int:
    """Score the first half of the texts against the second, and return the number of steps written.

    `counts` and `symbols` (a place for each distinct token) come zeroed. `step_bounds` gets the first
    step of each segment.
    """
    w, pairs, written = workspace[0], len(counts), 0
    for pair in range(pairs):
        step_bounds[pair], row = written, counts[pair]
        mt, mt_end = int(bounds[pair]), int(bounds[pair + 1])
        pe, pe_end = int(bounds[pairs + pair]), int(bounds[pairs + pair + 1])
        row[layout.TOKENS], w.budget = pe_end - pe, layout.WORK_BUDGET
        pieces = 0
        while mt < mt_end or pe < pe_end:
            n, m = _next_piece(w, numbers[mt:mt_end], numbers[pe:pe_end], symbols)
            floor = _load(w, numbers[mt : mt + n], numbers[pe : pe + m], symbols)
            written += _shift(w, n, m, floor, row, steps[written:], mt)
            written += _report(w, n, m, row, steps[written:], mt, pe)
            mt, pe, pieces = mt + n, pe + m, pieces + 1
        row[layout.OVER_BUDGET] = (pieces > 1 or w.budget < 0) and row[: layout.TOKENS].any()
    step_bounds[pairs] = written
    return written


@register_jitable
def _next_piece(w: Workspace, mt: np.ndarray, pe: np.ndarray, symbols: np.ndarray) -> tuple[int, int]:
    """All that is left, or else a part of the translation and as much of the post-edit as fits it best."""
    if max(len(mt), len(pe)) <= LONGEST_PIECE:
        return len(mt), len(pe)
    part, window = min(len(mt), LONGEST_PIECE // 2), min(len(pe), LONGEST_PIECE)
    if part == len(mt):
        return part, window
    _load(w, mt[:part], pe[:window], symbols)
    fill_ahead(w, part, window, 0)
    cost, row = cheapest_cell(w, window, part)
    # Between unrelated texts the best fit means nothing, and they are cut in proportion.
    return part, row if 2 * cost < part else min(window, part * len(pe) // len(mt))


@register_jitable
def _load(w: Workspace, mt: np.ndarray, pe: np.ndarray, symbols: np.ndarray) -> int:
    """Turn token numbers into symbols. Returns the distance that no order of these tokens gets below."""
    n, m, words, unmatched = len(mt), len(pe), words_for(len(pe)), w.scratch
    for index in range((m + 1) * words):
        w.occurrences[index, 0] = w.occurrences[index, 1] = ZERO
    for p in range(m - 1, -1, -1):
        w.next_same[p], symbols[pe[p]], unmatched[p + 1] = symbols[pe[p]], p + 1, 0
    for p in range(m):
        symbol = w.pe[p] = symbols[pe[p]]
        w.occurrences[symbol * words + (p >> 6), 0] |= ONE << uint64(p & 63)
        w.occurrences[symbol * words + words - 1 - (p >> 6), 1] |= ONE << uint64(63 - (p & 63))
        unmatched[symbol] += 1
    common = unmatched[0] = w.beam_known = 0
    for j in range(n):
        symbol = w.mt[j] = symbols[mt[j]]
        w.origin[j] = j
        common += unmatched[symbol] > 0
        unmatched[symbol] -= 1
    for p in range(m):
        symbols[pe[p]] = 0
    return max(n, m) - common


@register_jitable
def _shift(w: Workspace, n: int, m: int, floor: int, row: np.ndarray, steps: np.ndarray, mt: int) -> int:
    """Shift for as long as it helps, leaving the last alignment marked. Returns the steps written."""
    distance, cost = _realign(w, n, m, 0)
    written, changed, beamed = 0, n, cost > distance
    while cost > floor and w.budget >= 0:
        shift = best_shift(w, n, m, distance, cost, floor, changed, beamed)
        if not shift.length:
            break
        unchanged, changed = min(shift.start, shift.to), max(shift.start, shift.to) + shift.length
        move_block(w, shift.start, shift.length, shift.to)
        distance, cost = _realign(w, n, m, unchanged)
        beamed = cost > distance
        # A winner that the beam makes dearer may not be tercom's: take it back, and choose with the beam.
        if cost > shift.cost:
            move_block(w, shift.to, shift.length, shift.start)
            distance, cost = _realign(w, n, m, unchanged)
            continue
        row[layout.SHIFTS] += 1
        row[layout.SHIFTED_TOKENS] += shift.length
        for j in range(shift.to, shift.to + shift.length):
            operation = layout.SHIFT if j == shift.to else layout.SHIFT_ALONG
            written = _write(steps, written, operation, mt + w.origin[j], NONE)
    return written


@register_jitable
def _realign(w: Workspace, n: int, m: int, unchanged: int) -> tuple[int, int]:
    """The distance without the beam and with it, after a change from token `unchanged` on."""
    w.beam_known = min(w.beam_known, unchanged)
    distance = fill_ahead(w, n, m, unchanged)
    return distance, align(w, n, m, distance)


@register_jitable
def _report(w: Workspace, n: int, m: int, row: np.ndarray, steps: np.ndarray, mt: int, pe: int) -> int:
    """Count the marked alignment and write its steps. Returns how many."""
    written = j = paired = wrong = 0
    for p in range(m + 1):
        deleted_until = n if p == m else w.anchor[p] + 1 - w.paired[p]
        while j < deleted_until:
            written = _write(steps, written, layout.DELETE, mt + w.origin[j], NONE)
            j += 1
        if p == m:
            break
        if w.paired[p]:
            differs = w.mt[j] != w.pe[p]
            operation = layout.SUBSTITUTE if differs else layout.MATCH
            written = _write(steps, written, operation, mt + w.origin[j], pe + p)
            j, paired, wrong = j + 1, paired + 1, wrong + differs
        else:
            written = _write(steps, written, layout.INSERT, NONE, pe + p)
    row[layout.INSERTIONS] += m - paired
    row[layout.DELETIONS] += n - paired
    row[layout.SUBSTITUTIONS] += wrong
    return written


@register_jitable
def _write(steps: np.ndarray, index: int, operation: int, mt_token: int, pe_token: int) -> int:
    steps[index, 0], steps[index, 1], steps[index, 2] = operation, mt_token, pe_token
    return index + 1
