"""Scores by document, domain and length."""

from math import inf

import numpy as np

from annotations.results.figures.charts import PALETTE, Chart, Point, line_chart
from annotations.results.figures.tables import Cell, Column, Figure, Table
from annotations.results.schema import DocumentScores, Number
from annotations.results.stored import StoredReport

MOST_POINTS = 200
SIDES = {"machine": "Machine translation", "human": "Human translation"}


def document_figures(report: StoredReport) -> list[Figure]:
    """The worst document for machines first."""
    documents = list(report.details.documents)
    kinds = [kind for kind in SIDES if any(getattr(one, kind) is not None for one in documents)]
    if len(documents) < 2 or not kinds:
        return []
    sign = -1 if report.protocol.lower_is_better else 1
    documents.sort(key=lambda one: inf if (score := getattr(one, kinds[0])) is None else sign * score)
    return [_document_chart(report, documents, kinds), _document_table(report, documents, kinds)]


def _document_chart(report: StoredReport, documents: list[DocumentScores], kinds: list[str]) -> Chart:
    places = np.unique(np.linspace(0, len(documents) - 1, MOST_POINTS).round().astype(int)).tolist()
    series = {SIDES[kind]: [Point(getattr(documents[place], kind)) for place in places] for kind in kinds}
    labels = [documents[place].name if len(documents) <= 6 else str(place + 1) for place in places]
    note = f"{len(places)} of the {len(documents):,} documents, evenly spaced."
    return line_chart(
        "documents-line",
        "Scores by document",
        labels,
        series,
        report.protocol.score_name,
        across="Documents, worst first",
        note=note if len(places) < len(documents) else "",
    )


def _document_table(report: StoredReport, documents: list[DocumentScores], kinds: list[str]) -> Table:
    # Each link lacks only its id: there can be thousands.
    start = report.link(document="0").removesuffix("0")
    domains = [one.domain for one in documents]
    columns = [
        Column("Document", values=[Cell(one.name, f"{start}{one.id}") for one in documents]),
        Column("Domain", values=domains, only="" if any(domains) else "csv"),
        Column("Segments", 0, [one.segments for one in documents]),
    ]
    for kind in kinds:
        scores = [Cell(getattr(one, kind), f"{start}{one.id}&kind={kind}") for one in documents]
        columns.append(Column(SIDES[kind], 2, scores))
    note = f"{report.axis}. Means over the systems of each kind."
    return Table("documents", "Scores by document", columns, note=note, limit=15)


def domain_figures(report: StoredReport) -> list[Figure]:
    names, scores = report.details.domains.names, report.details.domains.scores
    if len(names) < 2:
        return []
    columns = [report.system_column()]
    for index, name in enumerate(names):
        cells = [Cell(scores[n][index], name and report.link(n, domain=name)) for n in report.order]
        columns.append(Column(name or "No domain", 2, cells))
    return [Table("domains", "Scores by domain", columns, note=f"{report.axis}.")]


def length_figures(report: StoredReport) -> list[Figure]:
    lengths, name = report.details.lengths, report.protocol.score_name
    # The scores of each version, and under None those of all together.
    lines: dict[int | None, list[Number]] = {system: lengths.scores[system] for system in report.order}
    lines |= {None: lengths.all} if len(lines) > 1 else {}
    names = [Cell("All systems") if system is None else report.name(system) for system in lines]
    bounds = zip([0, *(edge + 1 for edge in lengths.edges)], [*lengths.edges, ""], strict=True)
    classes = []
    for n, (low, high) in enumerate(bounds):
        if lengths.segments[n]:
            label = f"{low} or more" if not high else f"{low}–{high}" if low else f"Up to {high}"
            cells = [Cell(lines[one][n], report.link(one, min_words=low, max_words=high)) for one in lines]
            classes.append(Column(label, 2, [*cells, str(lengths.segments[n])], group="Source words"))
    if len(classes) < 2:
        return []
    drawn = range(len(lines) - 1) if 1 < len(lines) <= len(PALETTE) - 2 else [len(lines) - 1]
    series = {names[row].value: [Point(one.values[row].value) for one in classes] for row in drawn}
    title, columns = f"{name} by length", [Column("System", values=[*names, "Segments"]), *classes]
    return [
        line_chart(
            "lengths-line", title, [one.label for one in classes], series, name, across="Source words"
        ),
        Table("lengths", title, columns, note=f"{report.axis}.", rules=[len(report.order)]),
    ]
