"""A text as HTML, with its inline tags and the marks on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from itertools import pairwise
from typing import Any

import regex
from django.utils.safestring import SafeString, mark_safe

from annotations.formats.records import Tag
from scoring.ter.alignment import Alignment
from scoring.text import FIRST_TAG, TAG

OPERATIONS = ("insertion", "deletion", "substitution", "shift")
# A label among these would break the joined letters of a word, or part an accent from its letter.
_JOINED = regex.compile(r"(?:[\p{L}&&[\p{Arabic}\p{Syriac}\p{Nko}\p{Mongolian}]]|[\p{M}\u200d])*", regex.V1)


@dataclass(frozen=True)
class Mark:
    """Offsets count code points. An empty mark is a gap."""

    start: int
    end: int
    css: str
    title: str
    # Written after the mark.
    label: str = ""


def draw(text: str, tags: Sequence[Tag], marks: Sequence[Mark] = ()) -> SafeString:
    """Marks may overlap: the text is cut wherever one begins or ends."""
    between: dict[int, str] = {}
    for mark in marks:
        if mark.start == mark.end:
            gap = f'<mark class="gap {escape(mark.css)}" title="{escape(mark.title)}"></mark>'
            between[mark.end] = between.get(mark.end, "") + gap
        if mark.label and (rest := _JOINED.match(text, mark.end)):
            label = f'<sup class="label {escape(mark.css)}">{escape(mark.label)}</sup>'
            between[rest.end()] = between.get(rest.end(), "") + label

    cuts = sorted({0, len(text), *between, *(end for mark in marks for end in (mark.start, mark.end))})
    pieces = [between.get(0, "")]
    for start, end in pairwise(cuts):
        piece = _with_tags(text[start:end], tags)
        if over := [mark for mark in marks if mark.start <= start and end <= mark.end]:
            css = " ".join([*sorted({mark.css for mark in over}), *["overlap"] * (len(over) > 1)])
            title = "; ".join(mark.title for mark in over)
            piece = f'<mark class="{escape(css)}" title="{escape(title)}">{piece}</mark>'
        pieces += [piece, between.get(end, "")]
    return mark_safe("".join(pieces))


def _with_tags(text: str, tags: Sequence[Tag]) -> str:
    def chip(found: Any) -> str:
        number = ord(found[0]) - FIRST_TAG
        label = tags[number]["label"] if number < len(tags) else "<?>"
        return f'<bdi class="tag" dir="ltr">{escape(label)}</bdi>'

    return TAG.sub(chip, escape(text))


def edit_marks(alignment: Alignment, side: str) -> list[Mark]:
    """On the `translation` or on the `post_edit`."""
    spans = [(getattr(edit, side), edit.operation) for edit in alignment.edits]
    marks = [Mark(start, end, operation, operation) for (start, end), operation in spans if start < end]
    for number, shift in enumerate(alignment.shifts, 1):
        moved = getattr(shift, side)
        marks += [
            Mark(start, end, "shift", f"shift {number}", f"⇄{number}" if (start, end) == moved[-1] else "")
            for start, end in moved
        ]
    return marks
