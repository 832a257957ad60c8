"""Attention checks: making a translation wrong on purpose, and whether a rater found what is wrong.

Honest raters disagree on labels, on the ends of a span and on the wording of a fix. So what counts is whether
they found the places that are wrong.
"""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import regex

from annotations.formats.records import Body
from scoring.text import UNSPACED_SCRIPTS

TOKEN = regex.compile(rf"[^\W{UNSPACED_SCRIPTS}]+|\S")

# A mark may be this many times as long as the error that it finds, plus some slack.
LOOSEST = 3
STRAY_TOKENS = 4
STRAY_WORDS = "Words from another segment were put in."


class Spoiled(NamedTuple):
    translation: str
    # What a rater who pays attention answers.
    answer: Body
    explanation: str


def with_stray_words(text: str, other: str, random: Random) -> tuple[str, int, int]:
    """`text` with a few words of `other` put in, and where they start and end."""
    tokens = list(TOKEN.finditer(other))
    first = random.randrange(len(tokens) - STRAY_TOKENS)
    stray = other[tokens[first].start() : tokens[first + STRAY_TOKENS - 1].end()]
    starts = [token.start() for token in TOKEN.finditer(text)][1:]
    after_a_space = [at for at in starts if text[at - 1].isspace()]
    start = random.choice(after_a_space or starts)
    return f"{text[:start]}{stray}{' ' * bool(after_a_space)}{text[start:]}", start, start + len(stray)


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
