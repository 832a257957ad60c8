"""What other MQM weights would do to the ranking."""

from dataclasses import dataclass

import numpy as np

from annotations.models.jobs import Job, JobState
from annotations.protocols.error_spans import ErrorSpans
from annotations.results.figures.charts import Point, line_chart
from annotations.results.figures.section import Section
from annotations.results.figures.tables import Column, Figure, Table
from annotations.results.schema import assembled, from_json, required
from annotations.results.stored import StoredReport
from scoring.arrays import denoised
from scoring.mqm import UNIT, Weights
from scoring.ranking import Stability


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
    scores, shared = (denoised(np.array(rates) @ points) for rates in (errors.rates, errors.shared_rates))
    return [
        assembled(
            Reweighed, report.versions[n], report.standings[n], new_score=float(scores[n]), new_rank=rank
        )
        for n, rank in zip(report.order, report.ranks(shared), strict=True)
    ]


def stability_section(job: Job | None) -> Section:
    parts: list[str | Figure] = [
        "Would another Major weight give a firmer ranking? This study resamples under each from 1 to 10."
    ]
    if job and job.state == JobState.READY:
        parts += _figures(from_json(job.result or [], list[Stability]))
    elif job:
        parts.append(f"It failed. {job.error}" if job.error else "It is running, and will appear here.")
    return Section("weights", "Weight stability", *parts)


def _figures(study: list[Stability]) -> list[Figure]:
    columns = [
        Column("Major weight", 0, [one.weight for one in study]),
        Column("Resamples with the same ranking", 1, [one.share for one in study], percent=True),
        Column("Pairs separated", 0, [one.separated for one in study]),
    ]
    line = {"Stability": [Point(100 * one.share) for one in study]}
    weights, title = [str(one.weight) for one in study], "Stability of the ranking by Major weight"
    note = "Pairs are separated at p < 0.05. With many close systems, few resamples keep the whole order."
    return [
        line_chart(
            "stability-line", title, weights, line, "Same ranking, % of resamples", across="Major weight"
        ),
        Table("stability", title, columns, note=note),
    ]
