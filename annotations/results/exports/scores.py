"""A campaign as mt-metrics-eval has its data: higher is better, and None is unrated."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from django.http import Http404

from annotations.formats import scores
from annotations.languages import base_language
from annotations.models.corpus import Output, SystemKind, TestSet
from annotations.protocols import PROTOCOLS
from annotations.results.exports.post_edits import TEXT, lines_of, plain, plain_lines
from annotations.results.exports.request import Download, ExportRequest, file_name, zipped
from annotations.results.questions import measures_of
from annotations.results.scores.inputs import ReportInputs, listed
from annotations.results.scores.measured import measure_judgements
from annotations.results.scores.snapshot import read_snapshot
from annotations.workflow.uploads.ingest import segments_of
from scoring.arrays import Floats, divide


class CurrentScores:
    """The report's scores as they are now, whether or not a refresh has seen the latest saves."""

    def __init__(self, request: ExportRequest) -> None:
        self.request = request
        self.test_sets = list(dict.fromkeys(output.test_set for output in request.outputs))
        snapshot, measures = read_snapshot(request.campaign.pk), measures_of(request.campaign)
        if snapshot is None:
            raise Http404("This campaign has been deleted.")
        inputs = ReportInputs(snapshot, measure_judgements(snapshot, measures), measures)
        ratings = inputs.items.ratings(inputs.items.output)
        self.ratings = (
            ratings.where(inputs.items.own_rater == request.rater_id) if request.rater_id else ratings
        )
        self.sign = -1 if inputs.protocol.lower_is_better else 1

    def name(self, output: Output) -> str:
        return file_name(
            self.request.names.get((output.system.name, output.version.name), output.system.name)
        )

    def lines(self, level: str, test_sets: list[TestSet]) -> Iterator[str]:
        segments = [
            pk for one in test_sets for pk in one.segments.order_by("position").values_list("pk", flat=True)
        ]
        outputs, found = defaultdict(list), {}
        for output in self.request.outputs:
            if output.test_set in test_sets:
                outputs[self.name(output)].append(output.pk)
        for name in sorted(outputs):
            means = self.ratings.where(np.isin(self.ratings.system, outputs[name])).segment_means()
            if level == "seg":
                rated = dict(
                    zip(means.segment.tolist(), self._written(divide(means.value, means.size)), strict=True)
                )
                found[name] = [rated.get(segment) for segment in segments]
            else:
                found[name] = self._written(replace(means, system=np.zeros_like(means.system)).scores(1))
        return scores.write(found)

    def _written(self, values: Floats) -> list[float | None]:
        return listed(np.round(self.sign * values, 10))


def _pair(request: ExportRequest) -> str:
    return "-".join(map(base_language, request.languages))


def _score_name(request: ExportRequest, level: str) -> str:
    return f"{_pair(request)}.{PROTOCOLS[request.campaign.protocol].score_name.lower()}.{level}.score"


def as_score_file(request: ExportRequest, level: str) -> Download:
    """Several test sets follow each other."""
    scored = CurrentScores(request)
    return Download(_score_name(request, level), TEXT, scored.lines(level, scored.test_sets))


def as_folders(request: ExportRequest) -> Download:
    def files() -> Iterator[Download]:
        scored = CurrentScores(request)
        for test_set in scored.test_sets:
            for name, lines in _folder(scored, test_set):
                yield Download(f"{file_name(test_set.name)}/{name}", TEXT, lines)

    return zipped(request.file_name("mt-metrics-eval.zip"), files())


def _folder(scored: CurrentScores, test_set: TestSet) -> Iterator[tuple[str, Iterator[str]]]:
    pair, segments = _pair(scored.request), segments_of(test_set)
    yield f"sources/{pair}.txt", plain(segment.source for segment in segments)
    labels = (
        f"{file_name(one.domain or 'all')}\t{'_'.join(one.document.split()) or f'segment-{number}'}"
        for number, one in enumerate(segments, 1)
    )
    yield f"documents/{pair}.docs", plain(labels)
    references = test_set.outputs.filter(version__system__kind=SystemKind.HUMAN)
    for name, output in {scored.name(output): output for output in references.order_by("pk")}.items():
        yield f"references/{pair}.{name}.txt", plain_lines(lines_of(output))
    for output in scored.request.outputs:
        if output.test_set == test_set:
            yield f"system-outputs/{pair}/{scored.name(output)}.txt", plain_lines(lines_of(output))
    for level in ("seg", "sys"):
        yield f"human-scores/{_score_name(scored.request, level)}", scored.lines(level, [test_set])
