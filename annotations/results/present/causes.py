"""What each system's score is made of."""

import numpy as np

from annotations.results.compute.breakdowns import top_category
from annotations.results.figures.charts import bar_chart
from annotations.results.figures.svg import PALETTE, Chart
from annotations.results.figures.tables import Cell, Column, Table
from annotations.results.stored import StoredReport
from scoring.ter.score import rate

OPERATIONS = ("insertions", "deletions", "substitutions", "shifts")
REST = "All others"


def causes(reading: StoredReport) -> dict[str, np.ndarray]:
    """For each category or operation, its points in every contender's score. Empty for a scale."""
    if reading.protocol.measure == "edits":
        counts = [reading.counts(reading.outputs(system)) for system in range(len(reading.contenders))]
        return {
            name: np.array([rate(own[name], own["tokens"]) or 0 for own in counts]) for name in OPERATIONS
        }
    if reading.protocol.measure != "errors":
        return {}
    errors = reading.data["errors"]
    points = np.array(errors["rates"]) * errors["weights"]
    parts: dict[str, np.ndarray] = {}
    for n, (category, _) in enumerate(errors["kinds"]):
        if points[:, n].any():
            parts[top_category(category)] = parts.get(top_category(category), 0) + points[:, n]
    return dict(sorted(parts.items(), key=lambda part: -part[1].sum()))


def causes_figures(reading: StoredReport) -> list[Table | Chart]:
    if "values" in reading.data:
        return _spread(reading)
    parts = list(causes(reading).items())
    if len(parts) > len(PALETTE):
        parts[len(PALETTE) - 1 :] = [(REST, np.sum([points for _, points in parts[len(PALETTE) - 1 :]], 0))]
    columns = {}
    for name, points in parts:
        filters = {"operation": name[:-1]} if reading.protocol.edits_text else {"category": name}
        columns[name[:1].upper() + name[1:]] = [
            Cell(float(points[n]), "" if name == REST else reading.link(n, **filters)) for n in reading.order
        ]
    return _stacked(reading, "What the scores are made of", columns, reading.axis, 2) if columns else []


def _spread(reading: StoredReport) -> list[Table | Chart]:
    """The share of ratings at each value of a short scale, or in each part of a long one."""
    starts, shares = reading.data["values"]["starts"], reading.data["values"]["shares"]
    step, columns = starts[1] - starts[0], {}
    for place, start in enumerate(starts):
        below = "" if start == starts[-1] else start + step - 0.001
        columns[f"{start:g}" if step == 1 else f"{start:g}–{start + step:g}"] = [
            Cell(100 * shares[n][place], reading.link(n, min_score=start, max_score=below))
            for n in reading.order
        ]
    return _stacked(reading, "How the ratings are spread", columns, "Percent of ratings", 1)


def _stacked(
    reading: StoredReport, title: str, cells: dict[str, list[Cell]], unit: str, places: int
) -> list[Table | Chart]:
    series = {name: [cell.value for cell in column] for name, column in cells.items()}
    rows = list(zip(map(reading.name, reading.order), *cells.values(), strict=True))
    columns = [Column("System"), *(Column(name, places) for name in cells)]
    return [
        bar_chart("causes-bars", title, list(map(reading.label, reading.order)), series, unit),
        Table("causes", title, columns, rows, f"{unit}.", folded=True),
    ]
