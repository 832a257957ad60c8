"""What other MQM weights would do to the ranking."""

import numpy as np

from annotations.results.figures.charts import Point, line_chart
from annotations.results.figures.svg import Chart
from annotations.results.figures.tables import Column, Table
from annotations.results.stored import Data, StoredReport
from scoring.arrays import settled
from scoring.mqm import UNIT, Weights


def reweighed(reading: StoredReport | None, weights: Weights) -> list[Data]:
    """Each judged system's score and rank now, and as they would be under other weights."""
    if reading is None or not reading.order:
        return []
    errors = reading.data["errors"]
    points = np.array([weights.units(*kind) for kind in errors["kinds"]]) / UNIT
    scores, shared = (settled(np.array(errors[name]) @ points) for name in ("rates", "shared_rates"))
    return [
        reading.contenders[n] | reading.standings[n] | {"new_score": float(scores[n]), "new_rank": rank}
        for n, rank in zip(reading.order, reading.ranks(shared), strict=True)
    ]


def stability_figures(study: list[Data]) -> list[Table | Chart]:
    rows = [[one["weight"], one["share"], one["separated"]] for one in study]
    columns = [
        Column("Major weight", 0),
        Column("Resamples with the same ranking", 1, True),
        Column("Pairs separated", 0),
    ]
    line = {"Stability": [Point(100 * one["share"]) for one in study]}
    weights, title = [str(one["weight"]) for one in study], "Stability of the ranking by Major weight"
    note = "Pairs are separated at p < 0.05. With many close systems, few resamples keep the whole order."
    return [
        line_chart(
            "stability-line", title, weights, line, "Same ranking, % of resamples", across="Major weight"
        ),
        Table("stability", title, columns, rows, note),
    ]
