"""How long post-editing takes, and whether it beats translating."""

from collections.abc import Sequence

import numpy as np

from annotations.results.figures.charts import scatter_chart
from annotations.results.figures.svg import Chart
from annotations.results.figures.tables import Cell, Column, Table
from annotations.results.present.verdict import counted
from annotations.results.stored import StoredReport

FIRST_SIGHT = "Only each editor's first sight of a source counts, in active time and source words."
TALLY = [Column("Segments", 0), Column("Words", 0), Column("Hours", 2), Column("Words an hour", 0)]


def _speed(tally: Sequence[float]) -> float | None:
    return 3600 * tally[1] / tally[2] if tally[2] else None


def _cells(tally: Sequence[float]) -> list:
    return [tally[0], tally[1], tally[2] / 3600, Cell(_speed(tally), css="strong")]


def _totals(reading: StoredReport) -> list[list[float]]:
    """Of all post-editing, and of all translating."""
    effort = reading.details["effort"]
    return [np.reshape(effort[name], (-1, 3)).sum(0).tolist() for name in ("editing", "translating")]


def speed_sentence(reading: StoredReport) -> str:
    editing, translating = map(_speed, _totals(reading))
    if not editing:
        return "No post-edit here was timed at its editor's first sight of the source."
    if not translating:
        return (
            f"Editors did {editing:,.0f} words an hour. To set that beside translating from nothing, "
            "ask for a share of further documents when you start a campaign."
        )
    return (
        f"Editors did {editing:,.0f} words an hour when post-editing and {translating:,.0f} when translating "
        f"from nothing: post-editing was {editing / translating:.2f} times as fast."
    )


def speed_figures(reading: StoredReport) -> list[Table | Chart]:
    editing, translating = _totals(reading)
    if not editing[0]:
        return []
    rows = [[reading.name(n), *_cells(reading.details["effort"]["systems"][n])] for n in reading.order]
    rows += [["All post-editing", *_cells(editing)], ["Translating from nothing", *_cells(translating)]]
    rows = rows if translating[0] else rows[:-1]
    by_system = Table(
        "speed", "Editing speed", [Column("Work"), *TALLY], rows, FIRST_SIGHT, [len(reading.order)]
    )
    return [by_system, _by_editor(reading), *_against_hter(reading)]


def _by_editor(reading: StoredReport) -> Table:
    effort, rows = reading.details["effort"], []
    for rater, editing, translating in zip(
        effort["editors"], effort["editing"], effort["translating"], strict=True
    ):
        one, other = _speed(editing), _speed(translating)
        name = Cell(reading.rater_name(rater), reading.link(rater=rater))
        rows.append([name, editing[1], one, translating[1], other, one / other if one and other else None])
    kinds = ("Post-editing", "Translating from nothing")
    columns = [Column(label, 0, group=kind) for kind in kinds for label in ("Words", "Words an hour")]
    columns = [Column("Editor"), *columns, Column("Times as fast", 2)]
    width = len(columns) if any(row[3] for row in rows) else 3
    return Table("editors", "Speed by editor", columns[:width], [row[:width] for row in rows], limit=30)


def _against_hter(reading: StoredReport) -> list[Table | Chart]:
    effort, rows = reading.details["effort"], []
    for low, high, tally in zip(
        [None, *effort["edges"]], [*effort["edges"], None], effort["classes"], strict=True
    ):
        name = "0" if low is None else f"Over {low}" + (f", up to {high}" if high else "")
        link = reading.link(
            min_score="" if low is None else low + 0.001, max_score="" if high is None else high
        )
        if tally[0]:
            rows.append([Cell(name, link), *_cells(tally), tally[2] / tally[1]])
    count = int(sum(tally[0] for tally in effort["classes"]))
    r = "undefined" if effort["pearson"] is None else f"{effort['pearson']:.2f}"
    note = f"Pearson's r between HTER and seconds a word is {r}, on {counted(count, 'post-edit')}."
    dots = {"Post-edit": [(hter, seconds, "") for hter, seconds in effort["dots"]]}
    sample = (
        f"A random {len(effort['dots']):,} of {count:,} post-edits." if len(effort["dots"]) < count else ""
    )
    plotted = [Column("HTER", 2), Column("Seconds a word", 2)]
    return [
        scatter_chart(
            "time-dots", "Time against HTER", dots, "The segment's HTER", "Seconds a source word", note=sample
        ),
        Table("time-points", "Time against HTER", plotted, effort["dots"], sample, limit=20, folded=True),
        Table("time", "Time by HTER", [Column("HTER"), *TALLY, Column("Seconds a word", 1)], rows, note),
    ]
