"""A ranking as tables and a chart."""

from collections.abc import Iterator
from itertools import pairwise

from annotations.results.figures.charts import GREY, Chart, Point, interval_chart, interval_strips
from annotations.results.figures.numbers import counted
from annotations.results.figures.tables import Cell, Column, Table
from annotations.results.present.verdict import rounded_up
from annotations.results.questions import results_of
from annotations.results.schema import required
from annotations.results.stored import StoredReport
from scoring.errors import InputError
from scoring.ranking import Pair, Standing

CORRECTIONS = {"z-scored": "Z-scored by rater", "scaled": "Scaled by rater"}


def choices(report: StoredReport) -> dict[str, str]:
    """The rankings that the report holds beside the raw one."""
    names = CORRECTIONS | {f"test-set-{pk}": f"{name} only" for pk, name in report.test_sets.items()}
    held = {key: name for key, name in names.items() if key in report.data.alternatives}
    return held | ({"provisional": "Provisional"} if report.data.provisional else {})


class ShownRanking:
    """One of a report's rankings: the raw one, the provisional one, or one of its `choices`."""

    def __init__(self, report: StoredReport, view: str = "") -> None:
        self.report, self.view = report, view
        held = choices(report)
        if not view:
            self.ranking, self.title = report.ranking, "Ranking"
        elif view not in held:
            others = f"Beside the raw one it has: {', '.join(held) or 'none'}."
            raise InputError(f"This report has no ranking {view!r}. {others}", field="view")
        elif view == "provisional":
            self.ranking = required(report.data.provisional)
            self.title = "Provisional comparison of the work so far"
        else:
            self.ranking, self.title = report.details.alternatives[view], f"Ranking: {held[view]}"
        self.suffix = view and f"-{view}"
        z_unit = f"{report.protocol.score_name} in deviations from each rater's mean, {report.direction}"
        self.unit = z_unit if view == "z-scored" else report.axis
        standings = [one for one in self.ranking.standings if one.segments or not view]
        self.rows = sorted(standings, key=lambda one: self._section(one)[0])
        self.rules = [n + 1 for n, (a, b) in enumerate(pairwise(map(self._section, self.rows))) if a != b]
        self.filters = (
            {"test_set": int(view.removeprefix("test-set-"))} if view.startswith("test-set-") else {}
        )

    def _section(self, standing: Standing) -> tuple[int, int]:
        """Human translations, each cluster of machine ones, then what is not ranked."""
        if not standing.rank:
            return 2, 0
        return (0, 0) if self.report.is_human(standing.system) else (1, standing.cluster or 0)

    def table(self) -> Table:
        report, rows = self.report, self.rows
        strips = interval_strips(
            [(_point(one), report.is_human(one.system) if one.rank else GREY) for one in rows]
        )
        columns = [
            Column("Rank", 0, [one.rank for one in rows]),
            Column("System", values=[report.name(one.system) for one in rows]),
            Column(report.protocol.score_name, 2, [self._score(one) for one in rows]),
            Column("95% interval", 2, [Cell(_interval(one), css="muted") for one in rows], only="html"),
            Column(report.direction.capitalize(), values=[Cell(s, css="drawn") for s in strips], only="html"),
            Column("Low", 2, [one.low for one in rows], only="file"),
            Column("High", 2, [one.high for one in rows], only="file"),
            Column("Cluster", 0, [one.cluster for one in rows]),
            Column("Segments", 0, [one.segments for one in rows]),
            *self._further_columns(),
        ]
        note = f"{self.unit}."
        if self.ranking.pairs:
            note += " Every system in a cluster beats every one in the clusters below it (p < 0.05)."
        if self.view == "provisional":
            shared = counted(self.ranking.shared_segments, "segment")
            note = (
                f"On the {shared} judged for all of these outputs. It will change as the work goes on. {note}"
            )
        if report.data.signature != report.protocol.score_name:
            note += f" {report.data.signature}"
        key = f"ranking{self.suffix}"
        return Table(key, self.title, columns, note=note, rules=self.rules, names=1, chart=self._chart())

    def _score(self, standing: Standing) -> Cell:
        link = self.report.link(standing.system, sort="worst", **self.filters)
        return Cell(standing.score, link, "strong" if standing.rank else "muted")

    def _further_columns(self) -> Iterator[Column]:
        """Each is there only where it has something to say."""
        report = self.report
        versions = [report.versions[one.system] for one in self.rows]
        if not self.view:
            if any(one.segments != c.wanted for one, c in zip(self.rows, versions, strict=True)):
                yield Column("Out of", 0, [version.wanted for version in versions])
            if results_of(report.protocol)[0].shows_z_score and "z-scored" in report.data.alternatives:
                yield Column("Z-score", 3, [version.z_score for version in versions])
            for name in ("reused", "prefilled", "reviewed"):
                if any(getattr(version, name) for version in versions):
                    shares = [
                        Cell(getattr(version, name), report.link(one.system, **{name: 1}))
                        for one, version in zip(self.rows, versions, strict=True)
                    ]
                    yield Column(name.capitalize(), 0, shares, percent=True)
        if any(one.rank and one.segments != self.ranking.shared_segments for one in self.rows):
            yield Column("On shared segments", 2, [one.shared_score for one in self.rows])
        for name in ("name", "version", "kind", "complete"):
            yield Column(name.capitalize(), values=[getattr(one, name) for one in versions], only="csv")

    def _chart(self) -> Chart | None:
        kinds = ("Machine translation", "Human translation")
        rows = [
            (self.report.label(one.system), _point(one), kinds[self.report.is_human(one.system)])
            for one in self.rows
            if one.rank
        ]
        rules = [index for index in self.rules if index < len(rows)]
        title = f"{self.title}, with 95% intervals"
        return (
            interval_chart(f"intervals{self.suffix}", title, rows, self.unit, rules=rules) if rows else None
        )

    def matrix(self) -> Table:
        report = self.report
        ranked = [one.system for one in self.ranking.standings if one.rank]
        cells = {
            (pair.better, pair.worse): self._linked(pair.deciding_p, pair, called=pair.significant)
            for pair in self.ranking.pairs
        }
        numbered = [f"{place}. {report.label(system)}" for place, system in enumerate(ranked, 1)]
        names = numbered if len(ranked) <= 6 else [f"{place}." for place in range(1, len(ranked) + 1)]
        rows = [
            [name, *(cells.get((system, other), "") for other in ranked[1:])]
            for name, system in zip(numbered[:-1], ranked, strict=False)
        ]
        note = (
            "The p-value of each row's lead over each column, from a paired two-sided permutation test. "
            "Below 0.05 the lead is called. Where their raters differ it is the larger of the raw p and the "
            "p corrected by rater."
        )
        columns = [Column("System"), *(Column(name, 3, least=0.001) for name in names[1:])]
        return Table(f"pairs{self.suffix}", "Significance of each pair", columns, rows, note)

    def _linked(self, value: float, pair: Pair, called: bool = False) -> Cell:
        report, better, worse = self.report, pair.better, pair.worse
        hint = f"{report.label(better)} ahead of {report.label(worse)} by {pair.difference:.2f}"
        link = report.side_by_side(better, worse, **self.filters)
        return Cell(value, link, "better strong" if called else "", hint)

    def close_pairs(self) -> Table:
        pairs = [pair for pair in self.ranking.pairs if not pair.significant]
        only = "" if any(pair.mixed_raters for pair in self.ranking.pairs) else "csv"
        columns = [
            Column("Ahead", values=[self.report.label(pair.better) for pair in pairs]),
            Column("Behind", values=[self.report.label(pair.worse) for pair in pairs]),
            Column("Difference", 2, [self._linked(pair.difference, pair) for pair in pairs]),
            Column("p", 3, [pair.p for pair in pairs], least=0.001),
            Column("Corrected p", 3, [pair.corrected_p for pair in pairs], least=0.001, only=only),
            Column(
                "More segments", 0, [one.more_segments and rounded_up(one.more_segments) for one in pairs]
            ),
        ]
        note = (
            "About how many more segments would show a difference of this size four times in five. "
            "No number helps where two tie, or where correcting for rater turns their order round."
        )
        return Table(f"close{self.suffix}", "Too close to call", columns, note=note, limit=12)


def test_set_table(report: StoredReport) -> Table:
    rows = []
    for system in report.order:
        version = report.versions[system]
        parts = {p.test_set: Cell(p.score, report.link(output=p.output)) for p in version.test_sets}
        both = [version.mean, Cell(report.standings[system].score, report.link(system))]
        rows.append([report.name(system), *(parts.get(pk) for pk in report.test_sets), *both])
    columns = [
        Column("System"),
        *(Column(name, 2) for name in [*report.test_sets.values(), "Mean", "Pooled"]),
    ]
    note = f"{report.axis}. The mean gives each test set the same weight. The ranking uses the pooled score."
    return Table("test-sets", "By test set", columns, rows, note)


def _point(standing: Standing) -> Point:
    return Point(standing.score, standing.low, standing.high)


def _interval(standing: Standing) -> str:
    if standing.low is None and standing.high is None:
        return "–"
    return " to ".join("?" if end is None else f"{end:.2f}" for end in (standing.low, standing.high))
