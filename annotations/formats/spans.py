"""Error spans: their severities, and their offsets when the text under them changes."""

import unicodedata
from typing import Any

from rapidfuzz.distance import Indel

from scoring.errors import InputError
from scoring.text import clean

SEVERITIES = ("critical", "major", "minor", "neutral")


def known_severity(severity: str, line: int) -> str:
    if (known := severity.strip().lower()) not in SEVERITIES:
        raise InputError(
            f"Line {line}: unknown severity {severity[:40]!r}. Use critical, major, minor or neutral.",
            line=line,
        )
    return known


def cleaned_span(raw: str, start: int, end: int) -> tuple[int, int]:
    """Where a span of `raw` lies in `clean(raw)`. One that is trimmed away stays, as a gap at the edge."""
    size = len(clean(raw))
    start, end = (min(len(unicodedata.normalize("NFC", raw[:at]).lstrip()), size) for at in (start, end))
    return start, end


def moved_errors(errors: list[dict[str, Any]], side: str, old: str, new: str) -> list[dict[str, Any]]:
    """The errors, with those on `side` moved from `old` to the same characters of a similar text."""
    if old == new:
        return errors
    changes = Indel.editops(old, new)

    def moved(offset: int) -> int:
        return offset + sum(1 if op.tag == "insert" else -1 for op in changes if op.src_pos < offset)

    return [
        error | {"start": moved(error["start"]), "end": moved(error["end"])}
        if error["side"] == side
        else error
        for error in errors
    ]
