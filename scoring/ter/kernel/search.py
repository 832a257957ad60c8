"""The edits of a batch of segments."""

from numba import uint64

from scoring.ter import layout
from scoring.ter.kernel.align import align
from scoring.ter.kernel.distance import cheapest_cell, fill_columns
from scoring.ter.kernel.native import ONE, ZERO, Pointer, at, compiled
from scoring.ter.kernel.shifts import best_shift, move_block
from scoring.ter.kernel.workspace import Workspace, carve, words_for
from scoring.ter.layout import LONGEST_PIECE, NONE


def search(
    numbers: Pointer,
    bounds: Pointer,
    pairs: int,
    longest: int,
    memory: Pointer,
    symbols: Pointer,
    counts: Pointer,
    steps: Pointer,
    step_bounds: Pointer,
    budget: int,
) -> int:
    """Score text `i` against text `pairs + i`, and return the number of steps written.

    `counts` and `symbols` (a place for each distinct token) come zeroed. `step_bounds` gets the first
    step of each segment.
    """
    w = carve(memory, longest)
    written = 0
    for pair in range(pairs):
        step_bounds[pair] = written
        row = at(counts, layout.COLUMNS * pair)
        mt, mt_end = bounds[pair] + 0, bounds[pair + 1] + 0
        pe, pe_end = bounds[pairs + pair] + 0, bounds[pairs + pair + 1] + 0
        row[layout.TOKENS], w.budget[0] = pe_end - pe, budget
        pieces = 0
        while mt < mt_end or pe < pe_end:
            n, m = _next_piece(w, at(numbers, mt), mt_end - mt, at(numbers, pe), pe_end - pe, symbols)
            floor = _load(w, at(numbers, mt), n, at(numbers, pe), m, symbols)
            written += _shift(w, n, m, floor, row, at(steps, 3 * written), mt)
            written += _report(w, n, m, row, at(steps, 3 * written), mt, pe)
            mt, pe, pieces = mt + n, pe + m, pieces + 1
        edits = (
            row[layout.INSERTIONS] + row[layout.DELETIONS] + row[layout.SUBSTITUTIONS] + row[layout.SHIFTS]
        )
        row[layout.OVER_BUDGET] = edits > 0 and (pieces > 1 or w.budget[0] < 0)
    step_bounds[pairs] = written
    return written


@compiled
def _next_piece(w: Workspace, mt: Pointer, n: int, pe: Pointer, m: int, symbols: Pointer) -> tuple[int, int]:
    """All that is left, or else a part of the translation and as much of the post-edit as fits it best."""
    if max(n, m) <= LONGEST_PIECE:
        return n, m
    part, window = min(n, LONGEST_PIECE // 2), min(m, LONGEST_PIECE)
    if part == n:
        return n, window
    _load(w, mt, part, pe, window, symbols)
    fill_columns(w, part, window, part * 0)
    return part, cheapest_cell(w, window, part)[1] or min(window, part)


@compiled
def _load(w: Workspace, mt: Pointer, n: int, pe: Pointer, m: int, symbols: Pointer) -> int:
    """Turn token numbers into symbols. Returns the distance that no order of these tokens gets below."""
    words, unmatched = words_for(m), w.scratch
    for index in range((m + 1) * words):
        w.occurrences[index] = ZERO
    for p in range(m - 1, -1, -1):
        w.next_same[p], symbols[pe[p]], unmatched[p + 1] = symbols[pe[p]], p + 1, 0
    for p in range(m):
        w.pe[p] = symbols[pe[p]]
        w.occurrences[w.pe[p] * words + (p >> 6)] |= ONE << uint64(p & 63)
        unmatched[w.pe[p]] += 1
    common = unmatched[0] = 0
    for j in range(n):
        w.mt[j], w.origin[j] = symbols[mt[j]], j
        common += unmatched[w.mt[j]] > 0
        unmatched[w.mt[j]] -= 1
    for p in range(m):
        symbols[pe[p]] = 0
    return max(n, m) - common


@compiled
def _shift(w: Workspace, n: int, m: int, floor: int, row: Pointer, steps: Pointer, mt: int) -> int:
    """Shift for as long as it helps, leaving the last alignment marked. Returns the steps written."""
    written = 0
    distance = fill_columns(w, n, m, written)
    cost = align(w, n, m, distance)
    beamed = False
    while cost > floor and w.budget[0] >= 0:
        shift = best_shift(w, n, m, distance, cost, floor, beamed)
        if not shift.length:
            break
        unchanged = min(shift.start, shift.to)
        move_block(w, shift.start, shift.length, shift.to)
        distance = fill_columns(w, n, m, unchanged)
        cost = align(w, n, m, distance)
        # A winner that the beam makes dearer may not be tercom's: take it back, and choose with the beam.
        beamed = cost > shift.cost
        if beamed:
            move_block(w, shift.to, shift.length, shift.start)
            distance = fill_columns(w, n, m, unchanged)
            cost = align(w, n, m, distance)
            continue
        row[layout.SHIFTS] += 1
        row[layout.SHIFTED_TOKENS] += shift.length
        for j in range(shift.to, shift.to + shift.length):
            operation = layout.SHIFT if j == shift.to else layout.SHIFT_ALONG
            written = _write(steps, written, operation, mt + w.origin[j], NONE)
    return written


@compiled
def _report(w: Workspace, n: int, m: int, row: Pointer, steps: Pointer, mt: int, pe: int) -> int:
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


@compiled
def _write(steps: Pointer, index: int, operation: int, mt_token: int, pe_token: int) -> int:
    steps[3 * index], steps[3 * index + 1], steps[3 * index + 2] = operation, mt_token, pe_token
    return index + 1
