"""A study's tables and charts, from its stored data."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from urllib.parse import urlencode

from django.urls import reverse

from annotations.results.figures.charts import Chart, Point, bar_chart, interval_chart, scatter_chart
from annotations.results.figures.tables import Cell, Column, Figure, Table
from annotations.results.scores.inputs import labels_of
from annotations.results.studies.schema import SourceScores, StudyData
from scoring.metaeval import DRAWS, MetricFigures
from scoring.resampling import LEVEL

SYSTEM_COLUMNS = {
    "system_pearson": Column("Pearson", 3),
    "pairwise_accuracy": Column("Pairwise accuracy", 3),
    "soft_pairwise_accuracy": Column("Soft pairwise accuracy", 3),
    "systems": Column("Systems", 0),
}
SEGMENT_COLUMNS = {
    "pearson": Column("Pooled", 3, group="Pearson"),
    "pearson_by_system": Column("By system", 3, group="Pearson"),
    "pearson_by_segment": Column("By segment", 3, group="Pearson"),
    "kendall": Column("Pooled", 3, group="Kendall's tau-b"),
    "kendall_by_system": Column("By system", 3, group="Kendall's tau-b"),
    "kendall_by_segment": Column("By segment", 3, group="Kendall's tau-b"),
    "accuracy_with_ties": Column("Accuracy", 3, group="With ties"),
    "tie_threshold": Column("Threshold", 4, group="With ties"),
    "translations": Column("Translations", 0),
}
TESTS = {
    "pearson": "pooled Pearson",
    "pearson_by_system": "Pearson by system",
    "pearson_by_segment": "Pearson by segment",
    "kendall": "pooled tau-b",
    "kendall_by_system": "tau-b by system",
    "kendall_by_segment": "tau-b by segment",
    "accuracy_with_ties": "accuracy with ties",
}
SCHEME_ROWS = {"all": "All", "either": "With errors in either", "both": "With errors in both"}
SCHEME_COLUMNS = {
    "pearson": Column("Pearson", 3),
    "kendall": Column("Kendall's tau-b", 3),
    "raw": Column("Same bin", 1, percent=True),
    "kappa": Column("Cohen's kappa", 3),
    "translations": Column("Translations", 0),
}
_NOT_COMPARED = ("systems", "translations", "tie_threshold")


@dataclass(kw_only=True)
class ComparedSource(SourceScores, MetricFigures):
    # In `against`.
    place: int


def _direction(source: SourceScores) -> str:
    return f"{'lower' if source.lower_is_better else 'higher'} is better"


def _places(scores: list[float | None]) -> int:
    return 3 if all(abs(score) < 1.5 for score in scores if score) else 2


class StudyFigures:
    def __init__(self, data: StudyData, test: str, *, with_humans: bool) -> None:
        self.data, self.test, self.people = data, test, data.people
        self.levels = ("segment", test, TESTS[test]), ("system", "system_pearson", "Pearson")
        self.with_humans = with_humans and data.with_humans is not None
        self.compared = data.with_humans if with_humans and data.with_humans else data.without_humans
        self.sources = [
            ComparedSource(**vars(source), **vars(figures), place=place)
            for place, (source, figures) in enumerate(zip(data.against, self.compared.figures, strict=True))
        ]
        self.labels = labels_of([(system.name, system.version) for system in data.systems])

    def best_first(self, figure: str) -> list[ComparedSource]:
        """The sources that have this figure."""
        return sorted(
            (one for one in self.sources if getattr(one, figure) is not None),
            key=lambda one: -getattr(one, figure),
        )

    def verdict(self) -> Iterator[str]:
        for level, figure, label in self.levels:
            if not (order := self.best_first(figure)):
                continue
            best, *rest = order
            found = f"At {level} level, {best.name} follows {self.people.name}"
            value = f"{label} {getattr(best, figure):.3f}"
            p = self._p_values(level)
            level_with = [one.name for one in rest if not _called(p.get((best.place, one.place)))]
            if not rest:
                yield f"{found} with {value}."
            elif level_with:
                yield f"{found} best ({value}), but not significantly better than {', '.join(level_with)}."
            else:
                yield f"{found} best ({value}), and significantly better than the rest."

    def warnings(self) -> Iterator[str]:
        for one in [self.people, *self.sources]:
            if names := one.incomplete:
                yield f"Left out of {one.name} until completely judged: {', '.join(names)}."
        for one in self.sources:
            if not one.systems and not one.incomplete:
                yield f"{one.name} scores none of these translations. Check its systems' names."
            elif one.key.startswith("scores") and (one.pearson or 0) < -0.1:
                yield f"{one.name} runs against the human scores. Is lower better? Set that on its page."
        humans = [n for n, system in enumerate(self.data.systems) if system.human]
        blind = [one.name for one in self.sources if all(one.scores[n] is None for n in humans)]
        if self.with_humans and blind:
            yield f"These score no human translation, so their figures stay the same: {', '.join(blind)}."
        if len({one.translations for one in self.sources} - {0}) > 1:
            yield (
                "These scores cover different translations, so their figures do not compare directly. "
                "Each test is on what its two share."
            )

    def correlations(self) -> Iterator[Figure]:
        note = f"Against {self.people.name}, with{'' if self.with_humans else 'out'} human translations."
        if order := self.best_first("system_pearson"):
            yield _figure_table("system-level", "System level", order, SYSTEM_COLUMNS, note)
        if order := [one for one in self.sources if one.translations]:
            order.sort(key=lambda one: -(getattr(one, self.test) or 0))
            yield _figure_table("segment-level", "Segment level", order, SEGMENT_COLUMNS, note)
        if order := self.best_first("system_pearson") or self.best_first("pearson"):
            series = {
                "System level": [one.system_pearson for one in order],
                "Segment level, pooled": [one.pearson for one in order],
            }
            names = [one.name for one in order]
            yield bar_chart(
                "correlations", "Correlation with people", names, series, "Pearson", stacked=False, note=note
            )
        yield from self._schemes()

    def tests(self) -> Iterator[Table]:
        for level, figure, label in self.levels:
            order, p = self.best_first(figure), self._p_values(level)
            if len(order) > 1:
                rows = [
                    [f"{number}. {a.name}", *(_p_cell(p, a.place, b.place) for b in order[1:])]
                    for number, a in enumerate(order, 1)
                ]
                columns = [Column("Scores"), *(Column(f"p against {n}", 3) for n in range(2, len(order) + 1))]
                note = (
                    f"One-sided p that the row follows people no better than the column, from {DRAWS:,} "
                    "draws that swap their z-scores."
                )
                yield Table(f"{level}-tests", f"Tests at {level} level, on {label}", columns, rows, note)

    def _p_values(self, level: str) -> dict[tuple[int, int], float | None]:
        return {(test.better, test.worse): test.p for test in getattr(self.compared, f"{level}_tests")}

    def _schemes(self) -> Iterator[Table]:
        rows = [
            [one.name, label, *(getattr(one.schemes[name], figure) for figure in SCHEME_COLUMNS)]
            for one in self.sources
            if one.schemes and one.schemes["all"].translations
            for name, label in SCHEME_ROWS.items()
        ]
        if rows:
            columns = [Column("Scores"), Column("Taken over"), *SCHEME_COLUMNS.values()]
            note = "On each translation's penalty, human translations included. Kappa is on seven bins."
            yield Table("schemes", f"Other MQM scores against {self.people.name}", columns, rows, note)

    def ranking(self) -> Iterator[Figure]:
        if not (ranking := self.data.ranking):
            return
        standings = ranking.standings
        places = _places([one.score for one in standings])
        columns = [
            Column("Rank", 0, [one.rank for one in standings]),
            Column("System", values=[self.labels[one.system] for one in standings]),
            Column("Kind", values=[self._kind(one.system) for one in standings]),
            Column("Score", places, [one.score for one in standings]),
            Column("Low", places, [one.low for one in standings], group="95% interval"),
            Column("High", places, [one.high for one in standings], group="95% interval"),
            Column("Segments", 0, [one.segments for one in standings]),
            Column("Cluster", 0, [one.cluster for one in standings]),
        ]
        rules = [n for n in range(1, len(standings)) if standings[n].cluster != standings[n - 1].cluster]
        note = (
            f"Mean of the segments' scores; {_direction(self.people)}. Ranked on the "
            f"{ranking.shared_segments:,} segments that all share. "
            f"A cluster beats those below it at p < {LEVEL}. "
            + ("This holds for these documents only. " if ranking.resampled == "segments" else "")
            + ranking.signature
        )
        yield Table("ranking", f"Ranking by {self.people.name}", columns, note=note, rules=rules, names=1)
        points = [
            (self.labels[one.system], Point(one.score, one.low, one.high), self._kind(one.system))
            for one in standings
        ]
        axis = f"{self.people.name} ({_direction(self.people)})"
        yield interval_chart("intervals", "Scores with 95% intervals", points, axis, rules=rules)

    def scores(self) -> Table:
        sources = [self.people, *(one for one in self.sources if one.systems)]
        shown = sorted(self._shown(), key=lambda n: _rank(self.people, n, self._shown()) or 0)
        systems = self.data.systems
        columns = [
            Column("System", values=[self.labels[n] + " (human)" * systems[n].human for n in shown]),
            Column("Segments", 0, [systems[n].segments for n in shown]),
        ]
        for one in sources:
            group, places = f"{one.name} {'↓' if one.lower_is_better else '↑'}", _places(one.scores)
            columns.append(Column("Score", places, [self._score(one, n) for n in shown], group=group))
            columns.append(Column("Rank", 0, [_rank(one, n, shown) for n in shown], group=group))
        note = (
            "↑ higher is better, ↓ lower is. A score is the uploaded system score, or else that of the rated "
            "segments; the built-in BLEU and chrF are of whole outputs. "
            + " ".join(f"{one.name}: {one.signature}." for one in sources if one.signature)
        )
        return Table("system-scores", "Each system by every score", columns, note=note.strip())

    def scatter(self, key: str | None) -> Chart | None:
        """Of the source with this key, or else of the best."""
        order = self.best_first("system_pearson")
        if not order:
            return None
        source = next((one for one in order if one.key == key), order[0])
        series: dict[str, list[tuple[float, float, str]]] = {}
        for n in self._shown():
            if (x := source.scores[n]) is not None and (y := self.people.scores[n]) is not None:
                series.setdefault(self._kind(n), []).append((x, y, self.labels[n]))
        across, axis = (f"{one.name} ({_direction(one)})" for one in (source, self.people))
        return scatter_chart("scatter", f"Systems by {source.name} and by people", series, across, axis)

    def _shown(self) -> list[int]:
        return [n for n, system in enumerate(self.data.systems) if self.with_humans or not system.human]

    def _kind(self, system: int) -> str:
        return "human" if self.data.systems[system].human else "machine"

    def _score(self, source: SourceScores, system: int) -> Cell:
        """A campaign's score leads to its segments."""
        origin, ref, *group = source.key.split(":", 2)
        query = {"output": self.data.systems[system].outputs} | ({"group": group} if any(group) else {})
        linked = origin == "campaign" and source is self.people
        url = f"{reverse('campaign-segments', args=[ref])}?{urlencode(query, doseq=True)}" if linked else ""
        return Cell(source.scores[system], url)


def _rank(source: SourceScores, system: int, among: list[int]) -> int | None:
    if (own := source.scores[system]) is None:
        return None
    others = (score for n in among if (score := source.scores[n]) is not None)
    return 1 + sum(score < own if source.lower_is_better else score > own for score in others)


def _called(p: float | None) -> bool:
    return p is not None and p < LEVEL


def _p_cell(p_values: dict[tuple[int, int], float | None], better: int, worse: int) -> Cell:
    p = p_values.get((better, worse))
    return Cell(p, css="strong" if _called(p) else "") if (better, worse) in p_values else Cell("")


def _figure_table(
    key: str, title: str, sources: list[ComparedSource], figures: dict[str, Column], note: str
) -> Table:
    columns = [Column("Scores", values=[Cell(one.name, one.url) for one in sources])]
    for name, column in figures.items():
        values = [getattr(one, name) for one in sources]
        best = max((value for value in values if value is not None), default=None)
        marked = len(sources) > 1 and name not in _NOT_COMPARED and best is not None
        cells = [Cell(value, css="strong" if marked and value == best else "") for value in values]
        columns.append(replace(column, values=cells))
    return Table(key, title, columns, note=f"{note} Higher is better.")
