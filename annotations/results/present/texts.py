"""Scores by document, domain and length."""

from math import inf

import numpy as np

from annotations.results.figures.charts import Point, line_chart
from annotations.results.figures.svg import PALETTE, Chart
from annotations.results.figures.tables import Cell, Column, Table
from annotations.results.schema import DocumentScores
from annotations.results.stored import StoredReport

MOST_POINTS = 200
SIDES = {"machine": "Machine translation", "human": "Human translation"}


def document_figures(report: StoredReport) -> list[Table | Chart]:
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
    rows = [
        [
            Cell(one.name, f"{start}{one.id}"),
            one.domain,
            one.segments,
            *(Cell(getattr(one, kind), f"{start}{one.id}&kind={kind}") for kind in kinds),
        ]
        for one in documents
    ]
    columns = [
        Column("Document"),
        Column("Domain", only="" if any(one.domain for one in documents) else "csv"),
    ]
    columns += [Column("Segments", 0), *(Column(SIDES[kind], 2) for kind in kinds)]
    note = f"{report.axis}. Means over the systems of each kind."
    return Table("documents", "Scores by document", columns, rows, note, limit=15)


def domain_figures(report: StoredReport) -> list[Table | Chart]:
    names, scores = report.details.domains.names, report.details.domains.scores
    if len(names) < 2:
        return []
    rows = [
        [
            report.name(n),
            *(
                Cell(score, name and report.link(n, domain=name))
                for name, score in zip(names, scores[n], strict=True)
            ),
        ]
        for n in report.order
    ]
    columns = [Column("System"), *(Column(name or "No domain", 2) for name in names)]
    return [Table("domains", "Scores by domain", columns, rows, f"{report.axis}.")]


def length_figures(report: StoredReport) -> list[Table | Chart]:
    lengths = report.details.lengths
    bounds = zip([0, *(edge + 1 for edge in lengths.edges)], [*lengths.edges, ""], strict=True)
    classes = [(n, low, high) for n, (low, high) in enumerate(bounds) if lengths.segments[n]]
    if len(classes) < 2:
        return []
    labels = [
        f"{low} or more" if not high else f"{low}–{high}" if low else f"Up to {high}"
        for _, low, high in classes
    ]
    lines = [(report.name(system), system, lengths.scores[system]) for system in report.order]
    lines += [(Cell("All systems"), None, lengths.all)] * (len(lines) > 1)  # type: ignore[list-item]
    rows = [
        [
            name,
            *(
                Cell(scores[n], report.link(system, min_words=low, max_words=high))
                for n, low, high in classes
            ),
        ]
        for name, system, scores in lines
    ]
    rows.append([Cell("Segments"), *(Cell(str(lengths.segments[n])) for n, *_ in classes)])
    drawn = lines[:-1] if 1 < len(lines) <= len(PALETTE) - 2 else lines[-1:]
    series = {name.value: [Point(scores[n]) for n, *_ in classes] for name, _, scores in drawn}
    name = report.protocol.score_name
    columns = [Column("System"), *(Column(label, 2, group="Source words") for label in labels)]
    return [
        line_chart("lengths-line", f"{name} by length", labels, series, name, across="Source words"),
        Table("lengths", f"{name} by length", columns, rows, f"{report.axis}.", [len(report.order)]),
    ]
