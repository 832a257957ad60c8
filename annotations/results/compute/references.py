"""BLEU and chrF against a test set's references. They are slow, so a job of their own computes them."""

from collections.abc import Collection
from datetime import timedelta
from typing import NamedTuple

import numpy as np
from django.db.models import Max
from django.utils import timezone

from annotations.db import digest
from annotations.models.campaigns import Campaign, SampledSegment
from annotations.models.corpus import Line, Output, SystemKind
from annotations.models.jobs import Job, JobName, JobState
from annotations.models.reports import MetricCache
from annotations.results.schema import MetricsResult, ReferenceMetrics, ReferenceScores, ReportData, to_json
from annotations.results.scores.packing import pack, unpack
from annotations.workflow.jobs import find_job, set_progress, start_job
from scoring.arrays import Ints
from scoring.bleu import ReferenceScorer, bleu, chrf

RETRY_AFTER = timedelta(hours=1)


class Statistics(NamedTuple):
    """A test set's segment ids, a row of `ReferenceScorer.statistics` for each, and the signatures."""

    segments: Ints
    rows: Ints
    signatures: dict[str, str]


def references_of(test_sets: Collection[int], systems: list[int] | None = None) -> list[Output]:
    """The latest output of each human system on each test set; of these systems only, where any are given."""
    human = Output.objects.filter(test_set__in=test_sets, version__system__kind=SystemKind.HUMAN)
    chosen = human.filter(version__system__in=systems) if systems else human
    latest = chosen.values("version__system", "test_set").annotate(latest=Max("pk")).values("latest")
    return list(Output.objects.filter(pk__in=latest).order_by("pk"))


def output_statistics(output: Output, references: list[Output] | None = None) -> Statistics | None:
    """None where it has no reference but itself. Computed once, at about a millisecond a segment."""
    references = references_of([output.test_set_id]) if references is None else references
    alike = [one for one in references if one.test_set_id == output.test_set_id]
    others = [one for one in alike if one.version.system_id != output.version.system_id]
    if not others:
        return None
    key = digest(*(str(reference.pk) for reference in others))
    cached = MetricCache.objects.filter(output=output, key=key).first() or _count(output, others, key)
    arrays = unpack(cached.content)
    return Statistics(arrays["segments"], arrays["statistics"], cached.signatures)


def _count(output: Output, references: list[Output], key: str) -> MetricCache:
    segments = list(output.test_set.segments.order_by("position").values_list("pk", flat=True))

    def texts(of: Output) -> list[str | None]:
        lines = dict(Line.objects.filter(output=of, set_aside="").values_list("segment", "translation__text"))
        return [lines.get(segment) for segment in segments]

    scorer = ReferenceScorer([texts(reference) for reference in references], output.test_set.target_language)
    content = pack({"segments": np.array(segments), "statistics": scorer.statistics(texts(output))})
    defaults = {"signatures": scorer.signatures, "content": content}
    return MetricCache.objects.get_or_create(output=output, key=key, defaults=defaults)[0]


def start_metrics_job(campaign: Campaign, data: ReportData) -> Job | None:
    """The job that has or will have a report's metrics, started if need be. None without a reference."""
    parts = [part for version in data.versions for part in version.test_sets]
    references = references_of({part.test_set for part in parts}, data.profile.references)
    if not references:
        return None
    arguments = {
        "campaign": campaign.pk,
        "outputs": sorted(part.output for part in parts),
        "references": [reference.pk for reference in references],
        "taken_out": data.taken_out,
    }
    job = find_job(JobName.SCORE_REFERENCES, campaign.project, **arguments)
    if job is None or (job.state == JobState.FAILED and job.created_at < timezone.now() - RETRY_AFTER):
        job = start_job(JobName.SCORE_REFERENCES, campaign.project, by=None, **arguments)
    return job


def score_outputs(
    job: Job, campaign: int, outputs: list[int], references: list[int], taken_out: list[int]
) -> object:
    chosen = list(Output.objects.filter(pk__in=references).order_by("pk"))
    sample = SampledSegment.objects.filter(campaign=campaign).values_list("segment", flat=True)
    sampled = np.setdiff1d(list(sample), taken_out)
    scores = {}
    for number, output in enumerate(Output.objects.filter(pk__in=outputs).select_related("test_set")):
        set_progress(job, number / len(outputs))
        if found := output_statistics(output, chosen):
            in_sample = found.rows[np.isin(found.segments, sampled)]
            scores[output.pk] = ReferenceMetrics(_scores(found.rows), _scores(in_sample), found.signatures)
    return to_json(MetricsResult(scores, sorted({reference.system.name for reference in chosen})))


def _scores(statistics: Ints) -> ReferenceScores:
    # A segment without a translation or a reference has negative counts.
    return ReferenceScores(bleu(statistics), chrf(statistics), int((statistics >= 0).all(axis=1).sum()))
