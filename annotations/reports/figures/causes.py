"""What each system's score is made of."""

import numpy as np

from annotations.reports.breakdowns import top_category
from annotations.reports.charts import bar_chart
from annotations.reports.reading import Reading
from annotations.reports.svg import PALETTE, Chart
from scoring.ter.score import rate

OPERATIONS = ("insertions", "deletions", "substitutions", "shifts")


def causes(reading: Reading) -> dict[str, np.ndarray]:
    """For each category or operation, its points in every contender's score. Empty for a scale."""
    if reading.protocol.measure == "edits":
        counts = [reading.counts(reading.outputs(system)) for system in range(len(reading.contenders))]
        return {
            name: np.array([rate(own[name], own["tokens"]) or 0 for own in counts]) for name in OPERATIONS
        }
    errors = reading.data.get("errors", {"kinds": [], "rates": [], "weights": []})
    points = np.array(errors["rates"]) * errors["weights"]
    parts: dict[str, np.ndarray] = {}
    for n, (category, _) in enumerate(errors["kinds"]):
        if points[:, n].any():
            parts[top_category(category)] = parts.get(top_category(category), 0) + points[:, n]
    return dict(sorted(parts.items(), key=lambda part: -part[1].sum()))


def causes_chart(reading: Reading) -> Chart | None:
    labels = [reading.label(system) for system in reading.order]
    if "values" in reading.data:
        shares = np.array([reading.data["values"]["shares"][system] for system in reading.order]) * 100
        series = dict(zip(value_names(reading), shares.T.tolist(), strict=True))
        return bar_chart("causes", "How the ratings are spread", labels, series, "Percent of ratings")
    parts = list(causes(reading).items())
    if len(parts) > len(PALETTE):
        parts[len(PALETTE) - 1 :] = [("All others", sum(points for _, points in parts[len(PALETTE) - 1 :]))]
    series = {name[:1].upper() + name[1:]: points[reading.order].tolist() for name, points in parts}
    return (
        bar_chart("causes", "What the scores are made of", labels, series, reading.axis) if series else None
    )


def value_names(reading: Reading) -> list[str]:
    starts = reading.data["values"]["starts"]
    step = starts[1] - starts[0]
    return [f"{start:g}" if step == 1 else f"{start:g} to {start + step:g}" for start in starts]
