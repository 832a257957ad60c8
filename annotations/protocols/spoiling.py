"""Translations that are made wrong on purpose, for generated attention checks."""

from random import Random
from typing import NamedTuple

from annotations.formats.records import Body
from annotations.protocols.grading import TOKEN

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
