"""The time that post-editing takes, and whether it beats translating from nothing.

Only an editor's first sight of a source counts: whoever meets it again, in another system's translation,
has read it already.
"""

import numpy as np
from django.db.models import Min

from annotations.models.judgements import Judgement
from annotations.results.figures.charts import scatter_chart
from annotations.results.figures.numbers import counted
from annotations.results.figures.tables import Cell, Column, Figure, Table
from annotations.results.schema import EditingTimes, TimeSpent
from annotations.results.scores.inputs import ReportInputs, at_most
from annotations.results.stored import StoredReport
from scoring.arrays import Floats, Ints, Mask, sums
from scoring.correlation import pearson

# The highest HTER of each class but the last.
HTER_CLASSES = (0, 10, 20, 30, 40, 50, 75)
MOST_DOTS = 500
FIRST_SIGHT = "Only each editor's first sight of a source counts, in active time and source words."
TALLY = [Column("Segments", 0), Column("Words", 0), Column("Hours", 2), Column("Words an hour", 0)]


def editing_times(inputs: ReportInputs) -> EditingTimes:
    measured, own, scratch = inputs.measured, inputs.own, inputs.snapshot.scratch
    usable = _timed_first_sights(inputs)
    rows, from_nothing = measured.rows(own.judgement), measured.rows(scratch.id)
    edits, tokens = measured.numbers["edits"][rows], measured.numbers["tokens"][rows]
    kept = own.counted & usable[rows] & (own.words > 0) & (tokens > 0)
    words, seconds, hter = own.words[kept], measured.seconds[rows[kept]], 100 * edits[kept] / tokens[kept]
    fresh = usable[from_nothing] & np.isin(measured.rater[from_nothing], inputs.raters)
    fresh_words, from_nothing = scratch.words[fresh], from_nothing[fresh]
    editors = np.union1d(own.rater[kept], measured.rater[from_nothing])

    def by_editor(raters: Ints, words: Ints, seconds: Floats) -> list[TimeSpent]:
        return _tally(np.searchsorted(editors, raters), len(editors), words, seconds)

    dots = at_most(np.arange(len(words)), MOST_DOTS)
    return EditingTimes(
        systems=_tally(inputs.ratings.system[kept], inputs.count, words, seconds),
        editors=editors.tolist(),
        editing=by_editor(own.rater[kept], words, seconds),
        translating=by_editor(measured.rater[from_nothing], fresh_words, measured.seconds[from_nothing]),
        edges=list(HTER_CLASSES),
        classes=_tally(np.searchsorted(HTER_CLASSES, hter), len(HTER_CLASSES) + 1, words, seconds),
        pearson=pearson(hter, seconds / words),
        dots=np.column_stack([hter[dots], seconds[dots] / words[dots]]).round(2).tolist(),
    )


def _timed_first_sights(inputs: ReportInputs) -> Mask:
    """The judgements that are timed, and their editor's first of that source in any campaign."""
    measured = inputs.measured
    timed = measured.seconds > 0
    earlier = Judgement.objects.filter(rater__in=np.unique(measured.rater[timed]).tolist())
    firsts = earlier.values("rater", "translation__segment__digest").annotate(first=Min("pk"))
    return timed & np.isin(measured.first, list(firsts.values_list("first", flat=True)))


def _tally(group: Ints, groups: int, words: Ints, seconds: Floats) -> list[TimeSpent]:
    totals = (sums(group, part, groups).tolist() for part in (np.ones(len(words)), words, seconds))
    return list(map(TimeSpent, *totals))


def _speed(time: TimeSpent) -> float | None:
    return 3600 * time.words / time.seconds if time.seconds else None


def _cells(time: TimeSpent) -> list[object]:
    return [time.judgements, time.words, time.seconds / 3600, Cell(_speed(time), css="strong")]


def _total(times: list[TimeSpent]) -> TimeSpent:
    return TimeSpent(*np.reshape(times, (-1, len(TimeSpent._fields))).sum(0).tolist())


def speed_sentence(effort: EditingTimes) -> str:
    editing, translating = _speed(_total(effort.editing)), _speed(_total(effort.translating))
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


def speed_figures(report: StoredReport, effort: EditingTimes, scored: bool) -> list[Figure]:
    editing, translating = _total(effort.editing), _total(effort.translating)
    if not editing.judgements:
        return []
    rows = [[report.name(n), *_cells(effort.systems[n])] for n in report.order]
    rows += [["All post-editing", *_cells(editing)], ["Translating from nothing", *_cells(translating)]]
    rows = rows if translating.judgements else rows[:-1]
    by_system = Table(
        "speed", "Editing speed", [Column("Work"), *TALLY], rows, FIRST_SIGHT, [len(report.order)]
    )
    return [by_system, _by_editor(report, effort), *_against_hter(report, effort, scored)]


def _by_editor(report: StoredReport, effort: EditingTimes) -> Table:
    rows = []
    for rater, editing, translating in zip(effort.editors, effort.editing, effort.translating, strict=True):
        one, other = _speed(editing), _speed(translating)
        name = Cell(report.rater_name(rater), report.link(rater=rater))
        rows.append(
            [name, editing.words, one, translating.words, other, one / other if one and other else None]
        )
    kinds = ("Post-editing", "Translating from nothing")
    columns = [Column(label, 0, group=kind) for kind in kinds for label in ("Words", "Words an hour")]
    columns = [Column("Editor"), *columns, Column("Times as fast", 2)]
    width = len(columns) if _total(effort.translating).words else 3
    return Table("editors", "Speed by editor", columns[:width], [row[:width] for row in rows], limit=30)


def _against_hter(report: StoredReport, effort: EditingTimes, scored: bool) -> list[Figure]:
    rows = []
    for low, high, tally in zip([None, *effort.edges], [*effort.edges, None], effort.classes, strict=True):
        name = "0" if low is None else f"Over {low}" + (f", up to {high}" if high else "")
        link = report.link(
            min_score="" if low is None else low + 0.001, max_score="" if high is None else high
        )
        if tally.judgements:
            rows.append([Cell(name, link if scored else ""), *_cells(tally), tally.seconds / tally.words])
    count = int(sum(tally.judgements for tally in effort.classes))
    r = "undefined" if effort.pearson is None else f"{effort.pearson:.2f}"
    note = f"Pearson's r between HTER and seconds a word is {r}, on {counted(count, 'post-edit')}."
    dots = {"Post-edit": [(hter, seconds, "") for hter, seconds in effort.dots]}
    sample = f"A random {len(effort.dots):,} of {count:,} post-edits." if len(effort.dots) < count else ""
    plotted = [Column("HTER", 2), Column("Seconds a word", 2)]
    return [
        scatter_chart(
            "time-dots", "Time against HTER", dots, "The segment's HTER", "Seconds a source word", note=sample
        ),
        Table("time-points", "Time against HTER", plotted, effort.dots, sample, limit=20, folded=True),
        Table("time", "Time by HTER", [Column("HTER"), *TALLY, Column("Seconds a word", 1)], rows, note),
    ]
