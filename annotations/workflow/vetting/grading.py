"""Whether a judgement agrees with a known answer.

Honest raters disagree on labels, on the ends of a span and on the wording of a fix. So what counts is whether
they found the places that are wrong.
"""

from collections.abc import Sequence
from typing import NamedTuple

import regex
from rapidfuzz.distance import Levenshtein

from annotations.protocols.base import Body, Protocol
from scoring.text import UNSPACED_SCRIPTS

TOKEN = regex.compile(rf"[^\W{UNSPACED_SCRIPTS}]+|\S")

# A mark may be this many times as long as the error that it finds, plus a few words.
LOOSEST = 3
SLACK_CHARACTERS = 20
SLACK_TOKENS = 4


class Place(NamedTuple):
    side: str
    start: int
    end: int


def passes(protocol: Protocol, translation: str, answer: Body, given: Body, tolerance: float) -> bool:
    """`tolerance` is a share of 1. Every part that the body holds must agree."""
    verdicts = []
    if protocol.scale:
        low, high = protocol.scale
        verdicts.append(abs(given["score"] - answer["score"]) / (high - low) <= tolerance)
    if "errors" in answer:
        verdicts.append(_errors_agree(answer["errors"], given["errors"], tolerance))
    if "post_edit" in answer:
        verdicts.append(_edits_agree(translation, answer["post_edit"], given["post_edit"], tolerance))
    return all(verdicts)


def _errors_agree(known: Sequence[Body], marked: Sequence[Body], tolerance: float) -> bool:
    """Minor errors must be found only where there is no graver one. A sound text must get no grave mark."""
    wanted = _places(known, "neutral", "minor") or _places(known, "neutral")
    if not wanted:
        return not _places(marked, "neutral", "minor")
    return _found(wanted, _places(marked, "neutral"), SLACK_CHARACTERS, tolerance)


def _places(errors: Sequence[Body], *without: str) -> list[Place]:
    return [Place(e["side"], e["start"], e["end"]) for e in errors if e["severity"] not in without]


def _edits_agree(translation: str, answer: str, post_edit: str, tolerance: float) -> bool:
    before, known, given = (TOKEN.findall(text) for text in (translation, answer, post_edit))
    needed = Levenshtein.distance(before, known)
    if Levenshtein.distance(given, known) / (needed or len(known) or 1) <= tolerance:
        return True
    return (
        needed > 0
        and bool(given)
        and _found(_changes(before, known), _changes(before, given), SLACK_TOKENS, tolerance)
    )


def _changes(before: list[str], after: list[str]) -> list[Place]:
    steps = Levenshtein.opcodes(before, after)
    return [Place("target", step.src_start, step.src_end) for step in steps if step.tag != "equal"]


def _found(wanted: Sequence[Place], marks: Sequence[Place], slack: int, tolerance: float) -> bool:
    missed = sum(not any(_finds(mark, error, slack) for mark in marks) for error in wanted)
    return missed / len(wanted) <= tolerance


def _finds(mark: Place, error: Place, slack: int) -> bool:
    """A mark over the whole of a long text finds nothing. A gap is found by a mark that touches it."""
    if mark.side != error.side or mark.end - mark.start > LOOSEST * (error.end - error.start) + slack:
        return False
    shared = min(mark.end, error.end) - max(mark.start, error.start)
    return shared > 0 or (shared == 0 and (mark.start == mark.end or error.start == error.end))
