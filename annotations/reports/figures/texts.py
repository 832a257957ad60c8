"""Scores by document, domain and length."""

import numpy as np

from annotations.reports.charts import Point, line_chart
from annotations.reports.reading import Reading
from annotations.reports.svg import PALETTE, Chart
from annotations.reports.tables import Cell, Column, Table

MOST_POINTS = 200
SIDES = {"Machine translation": 5, "Human translation": 4}


def document_figures(reading: Reading) -> list[Table | Chart]:
    """The worst document for machines first."""
    documents = reading.details["documents"]
    if len(documents) < 2:
        return []
    sides = {name: n for name, n in SIDES.items() if any(document[n] is not None for document in documents)}
    by, sign = next(iter(sides.values()), 4), -1 if reading.protocol.lower_is_better else 1
    documents = sorted(documents, key=lambda one: (one[by] is None, sign * (one[by] or 0)))
    start = reading.link(document="0").removesuffix("0")
    rows = [
        [Cell(one[1], f"{start}{one[0]}"), one[2], one[3], *(one[n] for n in sides.values())]
        for one in documents
    ]
    columns = [Column("Document"), Column("Domain", only="" if any(one[2] for one in documents) else "csv")]
    columns += [Column("Segments", 0), *(Column(name, 2) for name in sides)]
    places = np.unique(np.linspace(0, len(documents) - 1, MOST_POINTS).round().astype(int)).tolist()
    series = {name: [Point(documents[place][n]) for place in places] for name, n in sides.items()}
    labels = [documents[place][1] if len(documents) <= 6 else str(place + 1) for place in places]
    note = f"{len(places)} of the {len(documents):,} documents, evenly spaced." * (
        len(places) < len(documents)
    )
    title, name = "Scores by document", reading.protocol.score_name
    return [
        line_chart("documents-line", title, labels, series, name, across="Documents, worst first", note=note),
        Table(
            "documents",
            title,
            columns,
            rows,
            f"{reading.axis}. Means over the systems of each kind.",
            limit=15,
        ),
    ]


def domain_figures(reading: Reading) -> list[Table | Chart]:
    names, scores = reading.details["domains"]["names"], reading.details["domains"]["scores"]
    if len(names) < 2:
        return []
    rows = [
        [
            reading.name(n),
            *(
                Cell(score, name and reading.link(n, domain=name))
                for name, score in zip(names, scores[n], strict=True)
            ),
        ]
        for n in reading.order
    ]
    columns = [Column("System"), *(Column(name or "No domain", 2) for name in names)]
    return [Table("domains", "Scores by domain", columns, rows, f"{reading.axis}.")]


def length_figures(reading: Reading) -> list[Table | Chart]:
    lengths = reading.details["lengths"]
    bounds = zip([0, *(edge + 1 for edge in lengths["edges"])], [*lengths["edges"], ""], strict=True)
    classes = [(n, low, high) for n, (low, high) in enumerate(bounds) if lengths["segments"][n]]
    if len(classes) < 2:
        return []
    labels = [
        f"{low} or more" if not high else f"{low}–{high}" if low else f"Up to {high}"
        for _, low, high in classes
    ]
    lines = [(reading.name(system), system, lengths["scores"][system]) for system in reading.order]
    lines += [(Cell("All systems"), None, lengths["all"])] * (len(lines) > 1)  # type: ignore[list-item]
    rows = [
        [
            name,
            *(
                Cell(scores[n], reading.link(system, min_words=low, max_words=high))
                for n, low, high in classes
            ),
        ]
        for name, system, scores in lines
    ]
    rows.append([Cell("Segments"), *(Cell(str(lengths["segments"][n])) for n, *_ in classes)])
    drawn = lines[:-1] if 1 < len(lines) <= len(PALETTE) - 2 else lines[-1:]
    series = {name.value: [Point(scores[n]) for n, *_ in classes] for name, _, scores in drawn}
    name = reading.protocol.score_name
    columns = [Column("System"), *(Column(label, 2, group="Source words") for label in labels)]
    return [
        line_chart("lengths-line", f"{name} by length", labels, series, name, across="Source words"),
        Table("lengths", f"{name} by length", columns, rows, f"{reading.axis}.", [len(reading.order)]),
    ]
