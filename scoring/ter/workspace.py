"""The scratch memory of a search. Only the part that a segment needs is ever touched.

It is one record, which compiled functions hand on as a single address. `mt` is the translation and
`pe` the post-edit. A token's symbol is one more than its first position in the post-edit, or nought
if it is not there.
"""

import mmap
import threading
from typing import Any

import numpy as np

from scoring.ter.layout import LONGEST_PIECE

Workspace = Any

# The most blocks that one round considers. Only very repetitive text has more.
MOST_BLOCKS = 1 << 17

_ROW = LONGEST_PIECE + 2
_WORDS = LONGEST_PIECE // 64

# Where each table of `columns` starts: the two distance tables, the same for the translation without
# one block, and the columns of that block.
_TABLE = _ROW * _WORDS
AHEAD, BEHIND, PASSED_RIGHT, PASSED_LEFT, TRIAL = range(0, 5 * _TABLE, _TABLE)

# `beam` is a table, then two columns for trials. A column has a few cells more than `pe` has tokens.
BEAM_MARGIN = 5
BEAM_TRIAL = _ROW * (LONGEST_PIECE + BEAM_MARGIN)

WORKSPACE = np.dtype(
    [
        ("budget", np.int64),  # the work that is left
        ("leftmost", np.int64),  # how far PASSED_LEFT and PASSED_RIGHT are filled
        ("rightmost", np.int64),
        ("beam_known", np.int64),  # for how many tokens `beam` is up to date
        ("mt", np.int32, _ROW),  # symbols, in their present order
        ("origin", np.int32, _ROW),  # where each of them stood before any shift
        ("pe", np.int32, _ROW),
        ("next_same", np.int32, _ROW),  # one more than the next position in `pe` with the same symbol
        ("anchor", np.int32, _ROW),  # rule 2's a[p]
        ("paired", np.int32, _ROW),  # whether a post-edit token is consumed together with its anchor
        ("mt_right", np.int32, _ROW),  # how many right tokens stand from here to the next wrong one
        ("pe_right", np.int32, _ROW),
        ("spent", np.int32, _ROW),  # the cost of the alignment as it leaves each column
        ("scratch", np.int32, _ROW),
        ("blocks", np.int32, (MOST_BLOCKS, 4)),
        # For each symbol, its positions in `pe` as bits: in order, and in the opposite order.
        ("occurrences", np.uint64, (_TABLE, 2)),
        ("columns", np.uint64, (5 * _TABLE, 3)),
        ("beam", np.int16, BEAM_TRIAL + 2 * (LONGEST_PIECE + BEAM_MARGIN)),
    ],
    align=True,
)

_threads = threading.local()


def workspace() -> np.ndarray:
    if not hasattr(_threads, "workspace"):
        # NumPy would ask for huge pages, and so take 2 MB for each field that is touched at all.
        memory = mmap.mmap(-1, WORKSPACE.itemsize, access=mmap.ACCESS_COPY)
        _threads.workspace = np.frombuffer(memory, WORKSPACE)
    return _threads.workspace
