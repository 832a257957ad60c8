"""Freitag et al.'s study of the Major weight, which runs on request."""

from typing import Any

import numpy as np

from annotations.errors import Conflict
from annotations.models.campaigns import Campaign
from annotations.models.jobs import Job, JobName, JobState
from annotations.models.people import User
from annotations.protocols import PROTOCOLS
from annotations.results.scores.scored_items import load_scored_items
from annotations.workflow.jobs import find_job, start_job
from scoring.arrays import sums
from scoring.mqm import load_weights
from scoring.ranking import weight_stability


def stability_job(campaign: Campaign, revision: int) -> Job | None:
    return find_job(JobName.STUDY_WEIGHTS, campaign.project, campaign=campaign.pk, revision=revision)


def request_stability(campaign: Campaign, *, by: User | None) -> Job:
    """For the latest report. Asking again for the same report starts nothing new, unless the study failed."""
    if PROTOCOLS[campaign.protocol].measure != "errors":
        raise Conflict("no_weights", "Only MQM scores have weights to study.")
    report = campaign.reports.only("campaign", "revision", "data").order_by("revision").last()
    if report is None or not report.data["ranking"]["pairs"]:
        raise Conflict("nothing_ranked", "The study needs a ranking of two complete systems or more.")
    job = stability_job(campaign, report.revision)
    if job and job.state != JobState.FAILED:
        return job
    return start_job(
        JobName.STUDY_WEIGHTS, campaign.project, by=by, campaign=campaign.pk, revision=report.revision
    )


def study_weights(job: Job, campaign: int, revision: int) -> list[dict[str, Any]]:
    stored = Campaign.objects.get(pk=campaign)
    sheet = load_scored_items(stored)
    report = (
        stored.reports.filter(revision=revision, campaign__sheet__revision=revision)
        .only("campaign", "data")
        .first()
    )
    if sheet is None or report is None:
        raise Conflict("changed", "The campaign changed before the study began. Run it again.")
    contenders, standings = report.data["contenders"], report.data["ranking"]["standings"]
    system = np.full(len(sheet.item), -1)
    for n in (one["system"] for one in standings if one["rank"]):
        system[np.isin(sheet.output, [part["output"] for part in contenders[n]["test_sets"]])] = n
    weights = load_weights(report.data["profile"]["weights"])
    major = np.array([weights.is_major(*kind) for kind in sheet.kinds], bool)[sheet.error_kind]
    majors = sums(sheet.error_row, major, len(system))
    rest = sums(sheet.error_row, sheet.kind_weights[sheet.error_kind] * ~major, len(system))
    ranked = system >= 0
    ratings = sheet.ratings(system).with_values(rest).where(ranked)
    return [vars(one) for one in weight_stability(ratings, majors[ranked], systems=len(contenders))]
