"""HTER as a table, as JSON, and edit by edit."""

import functools
import json
import sys
from collections.abc import Mapping

import typer

from scoring.ter.alignment import Span, align
from scoring.ter.score import Counts, Score
from scoring.ter.settings import Settings

COLUMNS = {
    "Ins": "insertions",
    "Del": "deletions",
    "Sub": "substitutions",
    "Shifts": "shifts",
    "Tokens shifted": "shifted_tokens",
    "Edits": "edits",
    "Tokens": "tokens",
}
# Brackets as well as colours, so that the edits can be read in a file too.
MARKS = {
    "deletion": ("[-", "-]", "red"),
    "insertion": ("{+", "+}", "green"),
    "substitution": ("[~", "~]", "yellow"),
    "shift": ("«", "»", "cyan"),
}
_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " ")


def print_table(scores: Mapping[str, Score]) -> None:
    """The layout of Table 1 in Mayor et al."""
    weighted = any(score.weighted_signature for score in scores.values())
    rows = [["", *COLUMNS, "HTER", *["Weighted"] * weighted]]
    for label, score in scores.items():
        counts = [f"{getattr(score, name):,}" for name in COLUMNS.values()]
        rows.append([label, *counts, _percent(score.hter), *[_percent(score.weighted_hter)] * weighted])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for label, *cells in rows:
        typer.echo("  ".join([label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]))
    typer.echo(f"\nSegments: {len(score.segments):,}. HTER is in percent; lower is better.")
    for score in scores.values():
        typer.echo("\n".join(filter(None, [score.signature, score.weighted_signature])))


def print_json(score: Score) -> None:
    signatures = {"signature": score.signature, "weighted_signature": score.weighted_signature}
    totals = score.as_dict() | {name: value for name, value in signatures.items() if value}
    sys.stdout.write(json.dumps(totals).removesuffix("}") + ', "segments": [')
    for start in range(0, len(score.segments), 10_000):
        rows = score.segments.as_tuples(slice(start, start + 10_000))
        sys.stdout.write((", " if start else "") + ", ".join(map(_segment_json, rows)))
    sys.stdout.write("]}\n")


@functools.lru_cache(100_000)
def _segment_json(row: tuple) -> str:
    return json.dumps(Counts(*row).as_dict())


def warn_of_budget(score: Score) -> None:
    if score.over_budget:
        lines = [str(index + 1) for index in score.segments.over_budget.nonzero()[0][:10]]
        typer.echo(
            f"Segments too long or repetitive for a full search: {score.over_budget:,}, starting with line "
            f"{', '.join(lines)}. Their edits may be overcounted; split them into sentences.",
            err=True,
        )


def print_edits(first_line: int, translations: list[str], post_edits: list[str], settings: Settings) -> None:
    if first_line == 1:
        typer.echo("  ".join(_marked(name, [((0, len(name)), name)]) for name in MARKS) + "\n")
    for line, (translation, post_edit) in enumerate(zip(translations, post_edits, strict=True), first_line):
        found = align(translation, post_edit, settings)
        before = [(edit.translation, edit.operation) for edit in found.edits if edit.operation != "insertion"]
        after = [(edit.post_edit, edit.operation) for edit in found.edits if edit.operation != "deletion"]
        for shift in found.shifts:
            before += [(span, "shift") for span in shift.translation]
            after += [(span, "shift") for span in shift.post_edit]
        counts = found.counts
        typer.echo(f"Line {line}: HTER {_percent(counts.hter)} ({counts.edits}/{counts.tokens})")
        typer.echo(f"  MT  {_marked(translation, before)}\n  PE  {_marked(post_edit, after)}\n")


def _marked(text: str, marks: list[tuple[Span, str]]) -> str:
    characters = [*text.translate(_CONTROLS), ""]
    for (start, end), operation in marks:
        opening, closing, colour = MARKS[operation]
        if start == end:
            characters[end - 1] += typer.style(opening + closing, fg=colour)
            continue
        characters[start] = opening + characters[start]
        characters[end - 1] += closing
        characters[start] = typer.style(characters[start], fg=colour, reset=False)
        characters[end - 1] += typer.style("")
    return "".join(characters)


def _percent(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.2f}"
