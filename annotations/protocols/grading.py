"""Whether a rater found the places that a known answer marks or edits.

Honest raters disagree on labels, on the ends of a span and on the wording of a fix. So what counts is whether
they found the places that are wrong.
"""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from scoring.text import UNSPACED_SCRIPTS

TOKEN = regex.compile(rf"[^\W{UNSPACED_SCRIPTS}]+|\S")

# A mark may be this many times as long as the error that it finds, plus some slack.
LOOSEST = 3


class TextRange(NamedTuple):
    side: str
    start: int
    end: int


def found_enough(
    wanted: Sequence[TextRange], marks: Sequence[TextRange], slack: int, tolerance: float
) -> bool:
    missed = sum(not any(_finds(mark, error, slack) for mark in marks) for error in wanted)
    return missed / len(wanted) <= tolerance


def _finds(mark: TextRange, error: TextRange, slack: int) -> bool:
    """A mark over the whole of a long text finds nothing. A gap is found by a mark that touches it."""
    if mark.side != error.side or mark.end - mark.start > LOOSEST * (error.end - error.start) + slack:
        return False
    shared = min(mark.end, error.end) - max(mark.start, error.start)
    return shared > 0 or (shared == 0 and (mark.start == mark.end or error.start == error.end))
