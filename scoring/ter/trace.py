"""One call of the compiled search, and what it leaves behind."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scoring.ter import layout
from scoring.ter.engine import warm_up
from scoring.ter.settings import Settings
from scoring.ter.tokens import Ints, Tokens, tokenize
from scoring.ter.workspace import workspace


@dataclass
class Trace:
    """Rows of counts and steps, as `layout` describes them. `tokens` has the translations first."""

    tokens: Tokens
    counts: Ints
    steps: Ints
    step_bounds: Ints  # each segment's first step, then the number of steps

    def numbers(self, steps: Ints) -> tuple[Ints, Ints]:
        """The token numbers on the two sides of these steps, NONE where a side has no token."""
        numbers = np.append(self.tokens.numbers, np.int32(layout.NONE))
        return numbers[steps[:, 1]], numbers[steps[:, 2]]


def trace(translations: Sequence[str], post_edits: Sequence[str], settings: Settings) -> Trace:
    tokens, pairs = tokenize([*translations, *post_edits], settings), len(translations)
    symbols = np.zeros(len(tokens.examples), np.int32)
    counts = np.zeros((pairs, layout.COLUMNS), np.int32)
    # Each shift lowers a cost that starts at no more than the number of tokens.
    steps = np.empty(((layout.LONGEST_BLOCK + 1) * len(tokens.numbers), 3), np.int32)
    bounds = np.empty(pairs + 1, np.int32)
    written = warm_up().search(tokens.numbers, tokens.bounds, workspace(), symbols, counts, steps, bounds)
    return Trace(tokens, counts, steps[:written], bounds)
