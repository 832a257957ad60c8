"""What other MQM weights would do to the ranking."""

from dataclasses import dataclass

import numpy as np

from annotations.protocols.error_spans import ErrorSpans
from annotations.results.schema import assembled, required
from annotations.results.stored import StoredReport
from scoring.arrays import settled
from scoring.mqm import UNIT, Weights


@dataclass
class Reweighed:
    name: str
    version: str
    label: str
    score: float | None
    rank: int | None
    new_score: float | None
    new_rank: int | None


def reweighed(report: StoredReport | None, weights: Weights) -> list[Reweighed]:
    """Each judged system's score and rank now, and as they would be under other weights."""
    if report is None or not report.order or not isinstance(report.protocol.scored, ErrorSpans):
        return []
    errors = required(report.data.errors)
    points = np.array([weights.units(*kind) for kind in errors.kinds]) / UNIT
    scores, shared = (settled(np.array(rates) @ points) for rates in (errors.rates, errors.shared_rates))
    return [
        assembled(
            Reweighed, report.versions[n], report.standings[n], new_score=float(scores[n]), new_rank=rank
        )
        for n, rank in zip(report.order, report.ranks(shared), strict=True)
    ]
