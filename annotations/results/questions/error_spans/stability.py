"""Freitag et al.'s study of the Major weight, which runs on request."""

import numpy as np

from annotations.errors import Conflict
from annotations.models.campaigns import Campaign
from annotations.models.jobs import Job, JobName, JobState
from annotations.models.people import User
from annotations.protocols import PROTOCOLS
from annotations.protocols.error_spans import ErrorSpans
from annotations.results.figures.charts import Point, line_chart
from annotations.results.figures.section import Section
from annotations.results.figures.svg import Chart
from annotations.results.figures.tables import Column, Table
from annotations.results.schema import from_json, to_json
from annotations.results.scores.scored_items import load_scored_items, scored_revision
from annotations.results.stored import read_report
from annotations.workflow.jobs import start_job
from scoring.arrays import sums
from scoring.mqm import Weights
from scoring.ranking import Stability, weight_stability


def request_stability(campaign: Campaign, *, by: User | None) -> Job:
    """For the latest report. Asking again for the same report starts nothing new, unless the study failed."""
    if not isinstance(PROTOCOLS[campaign.protocol].scored, ErrorSpans):
        raise Conflict("no_weights", "Only MQM scores have weights to study.")
    report = read_report(campaign)
    if report is None or not report.ranking.pairs:
        raise Conflict("nothing_ranked", "The study needs a ranking of two complete systems or more.")
    job = report.stability
    if job and job.state != JobState.FAILED:
        return job
    return start_job(
        JobName.STUDY_WEIGHTS, campaign.project, by=by, campaign=campaign.pk, revision=report.row.revision
    )


def study_weights(job: Job, campaign: int, revision: int) -> object:
    stored = Campaign.objects.get(pk=campaign)
    items, report = load_scored_items(stored), read_report(stored)
    if items is None or report is None or {report.row.revision, scored_revision(stored)} != {revision}:
        raise Conflict("changed", "The campaign changed before the study began. Run it again.")
    system = np.full(len(items.item), -1)
    for n in (one.system for one in report.ranking.standings if one.rank):
        system[np.isin(items.output, report.outputs(n))] = n
    weights = Weights(tuple(report.data.profile.weights))
    major = np.array([weights.is_major(*kind) for kind in items.kinds], bool)[items.error_kind]
    majors = sums(items.error_row, major, len(system))
    rest = sums(items.error_row, items.kind_weights[items.error_kind] * ~major, len(system))
    ranked = system >= 0
    ratings = items.ratings(system).with_values(rest).where(ranked)
    return to_json(weight_stability(ratings, majors[ranked], systems=len(report.versions)))


def stability_section(job: Job | None) -> Section:
    parts: list[str | Table | Chart] = [
        "Would another Major weight give a firmer ranking? This study resamples under each from 1 to 10."
    ]
    if job and job.state == JobState.READY:
        parts += _figures(from_json(job.result or [], list[Stability]))
    elif job:
        parts.append(f"It failed. {job.error}" if job.error else "It is running, and will appear here.")
    return Section("weights", "Weight stability", *parts)


def _figures(study: list[Stability]) -> list[Table | Chart]:
    rows = [[one.weight, one.share, one.separated] for one in study]
    columns = [
        Column("Major weight", 0),
        Column("Resamples with the same ranking", 1, True),
        Column("Pairs separated", 0),
    ]
    line = {"Stability": [Point(100 * one.share) for one in study]}
    weights, title = [str(one.weight) for one in study], "Stability of the ranking by Major weight"
    note = "Pairs are separated at p < 0.05. With many close systems, few resamples keep the whole order."
    return [
        line_chart(
            "stability-line", title, weights, line, "Same ranking, % of resamples", across="Major weight"
        ),
        Table("stability", title, columns, rows, note),
    ]
