"""Known answers as a manager writes them, in a form or a table: errors are marked inside the texts."""

import re
from collections.abc import Mapping
from typing import Any

from django.core.files.uploadedfile import UploadedFile

from annotations.formats import delimited, workbook
from annotations.formats.limits import MAX_SEGMENT_CHARACTERS, MB
from annotations.formats.names import squeezed
from annotations.formats.records import Body, File, ParsedColumn, Role
from annotations.formats.spans import cleaned_span
from annotations.models.campaigns import Campaign, Shows
from annotations.protocols import PROTOCOLS
from annotations.protocols.text import clean_text
from annotations.workflow.quality_control.known_answers import MOST, Example, example
from scoring.errors import InputError

LARGEST_TABLE = 5 * MB
# [[words|severity|category]]
MARK = re.compile(r"\[\[((?:[^|\[]|\[(?!\[))*?)(?:\|([^|\[\]]*))?(?:\|([^|\[\]]*))?\]\](?!\])")
_BY_NAME = {"kind": "kind", "explanation": "explanation", "expectedscore": "score"}
_BY_ROLE: dict[Role | None, str] = {
    Role.SOURCE: "source",
    Role.OUTPUT: "translation",
    Role.REFERENCE: "reference",
    Role.POST_EDIT: "post_edit",
    Role.SCORE: "score",
}


def columns_for(campaign: Campaign) -> list[str]:
    """What a known answer of this campaign is written with, besides its kind and explanation."""
    protocol = PROTOCOLS[campaign.protocol]
    wanted = {
        "source": True,
        "reference": campaign.shows != Shows.SOURCE,
        "translation": True,
        "post_edit": protocol.edits_text,
        "score": bool(protocol.scale),
    }
    return [name for name in wanted if wanted[name]]


def typed(campaign: Campaign, cells: Mapping[str, str]) -> Example:
    """`cells` has a `kind`, the texts of `columns_for`, and perhaps an `explanation`."""
    source, translation = cells.get("source", ""), cells.get("translation", "")
    answer: dict[str, Any] = {"score": _number(cells.get("score", ""))}
    if cells.get("post_edit"):
        answer["post_edit"] = cells["post_edit"]
    elif PROTOCOLS[campaign.protocol].edits_text:
        raise InputError(
            "The post-edit is missing. Repeat the translation if it is right.", field="post_edit"
        )
    if PROTOCOLS[campaign.protocol].marks_spans:
        source, in_source = _unmarked(source, "source")
        translation, in_translation = _unmarked(translation, "target")
        answer["errors"] = in_translation + in_source
    return example(
        campaign,
        kind=_kind(cells["kind"]),
        source=source,
        translation=translation,
        answer=answer,
        explanation=cells.get("explanation", ""),
        reference=cells.get("reference", ""),
    )


def from_table(campaign: Campaign, upload: UploadedFile, kind: str) -> list[Example]:
    """`kind` is for the rows that name none."""
    if (upload.size or 0) > LARGEST_TABLE:
        raise InputError(f"A table of known answers may have up to {LARGEST_TABLE // MB} MB.", field="file")
    file = File(upload.name or "", upload.read())
    examples: list[Example] = []
    for sheet in (workbook if workbook.recognises(file) else delimited).read(file):
        columns = {_meaning(column): column.cells for column in reversed(sheet.columns)}
        if missing := [name for name in columns_for(campaign) if name not in {*columns, "reference"}]:
            raise InputError(
                f"The table has no filled column “{missing[0]}”. Its first row must name the columns "
                f"{', '.join(columns_for(campaign))}.",
                field="file",
            )
        if len(examples) + len(sheet.lines) > sum(MOST.values()):
            raise InputError(
                f"The table has over {sum(MOST.values()):,} rows, which is the limit.", field="file"
            )
        for row, line in enumerate(sheet.lines):
            cells = {name: cell.text for name, column in columns.items() if (cell := column[row])}
            try:
                examples.append(typed(campaign, {"kind": kind, **cells}))
            except InputError as fault:
                raise InputError(f"Line {line}: {fault}", field="file", line=line) from None
    return examples


def _meaning(column: ParsedColumn) -> str:
    return _BY_NAME.get(squeezed(column.name)) or _BY_ROLE.get(column.role, "")


def _kind(written: str) -> str:
    kind = written.lower().removeprefix("attention ")
    if kind not in MOST:
        raise InputError(f"Unknown kind {written!r:.40}. Use practice, test or check.", field="kind")
    return kind


def _number(written: str) -> float | None:
    """None is left for the protocol to refuse, as it knows the scale."""
    return float(written.replace(",", ".")) if re.fullmatch(r"-?[0-9]{1,9}([.,][0-9]+)?", written) else None


def _unmarked(marked: str, side: str) -> tuple[str, list[Body]]:
    field = "source" if side == "source" else "translation"
    marked = clean_text(marked, f"The {field}", field=field, limit=MAX_SEGMENT_CHARACTERS)
    errors: list[Body] = []
    text, done = "", 0
    for mark in MARK.finditer(marked):
        words, severity, category = mark.groups("")
        text += marked[done : mark.start()]
        label = {"severity": severity.strip() or "major", "category": category.strip()}
        errors.append({"side": side, "start": len(text), "end": len(text) + len(words), **label})
        text, done = text + words, mark.end()
    text += marked[done:]
    if "[[" in text or "]]" in text:
        raise InputError(
            "A mark is not closed, or lies inside another. Write each as [[words|severity|category]].",
            field=field,
        )
    for error in errors:
        error["start"], error["end"] = cleaned_span(text, error["start"], error["end"])
    return text, errors
