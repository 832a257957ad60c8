"""A source's scores, laid out as a table on the systems and segments that people scored."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from django.db.models import Case, IntegerField, When

from annotations.errors import Conflict
from annotations.formats.names import is_reference
from annotations.models.campaigns import Campaign
from annotations.models.corpus import Line, Output, Segment, SystemKind
from annotations.models.scores import DOUBLES, ScoreSet
from annotations.results.compute.references import output_statistics
from annotations.results.compute.refresh import rebuild_outdated_scores
from annotations.results.scores.scored_items import load_scored_items, scored_revision
from annotations.results.stored import read_report
from annotations.results.studies.sources import ScoreSource
from scoring import bleu
from scoring.arrays import Floats, Ints, denoised, divide
from scoring.metaeval import Scores

_BUILT_IN = {"bleu": (bleu.bleu, bleu.segment_bleu), "chrf": (bleu.chrf, bleu.segment_chrf)}


@dataclass(frozen=True)
class ScoredOutput:
    """One output's scores, with the signs that pages show."""

    name: str
    version: str
    # None where only scores were uploaded.
    output: Output | None
    test_set: int
    segments: Ints
    values: Floats
    sizes: Floats | float = 1
    # Of the whole output, where that is not taken from its segments.
    score: float | None = None

    @property
    def human(self) -> bool:
        return self.output.system.kind == SystemKind.HUMAN if self.output else is_reference(self.name)


@dataclass(frozen=True)
class LoadedScores:
    source: ScoreSource
    outputs: list[ScoredOutput]
    signature: str = ""
    # The labels of the systems that were left out because they are not completely judged.
    incomplete: Sequence[str] = ()

    @property
    def sign(self) -> int:
        """Turns its scores so that higher is better, and back."""
        return -1 if self.source.lower_is_better else 1


def load(source: ScoreSource, people: LoadedScores | None = None) -> LoadedScores:
    """BLEU and chrF are computed for the outputs that `people` scored."""
    if source.origin == "built-in":
        return _built_in(source, people.outputs if people else [])
    return _campaign(source) if source.origin == "campaign" else _uploaded(source)


def _campaign(source: ScoreSource) -> LoadedScores:
    """Without incomplete systems: a half-done new version has just the segments that did not change."""
    campaign = Campaign.objects.get(pk=source.ref)
    rebuild_outdated_scores(campaign)
    # The report first, so that what it calls complete is so in the scored items too.
    revision, report, items = scored_revision(campaign), read_report(campaign), load_scored_items(campaign)
    if report is None or items is None:
        raise Conflict(
            "no_report", f"The report on {campaign.name} is not ready. Compute this again shortly."
        )
    ratings = items.ratings(items.output)
    if source.group is not None:
        members = campaign.project.raters.filter(group=source.group).values_list("pk", flat=True)
        ratings = ratings.where(np.isin(items.own_rater, list(members)))
    means = ratings.segment_means()
    rates = denoised(divide(means.value, means.size))
    complete = [pk for n, one in enumerate(report.versions) if one.complete for pk in report.outputs(n)]
    outputs = [
        ScoredOutput(
            o.system.name, o.version.name, o, o.test_set_id, means.segment[own], rates[own], means.size[own]
        )
        for o in Output.objects.filter(pk__in=complete).order_by("pk")
        if (own := (means.system == o.pk) & (means.size > 0)).any()
    ]
    incomplete = [one.label for one in report.versions if one.waiting]
    return LoadedScores(replace(source, revision=revision), outputs, incomplete=incomplete)


def _uploaded(source: ScoreSource) -> LoadedScores:
    score_set = ScoreSet.objects.get(pk=source.ref)
    segments = np.array(score_set.test_set.segments.order_by("position").values_list("pk", flat=True))
    negated = score_set.holds_negated_penalties()
    sign = -1 if negated else 1
    outputs = []
    for row in score_set.systems.select_related("output__version__system").order_by("pk"):
        name = row.output.system.name if row.output else row.system
        values = sign * np.frombuffer(row.values, DOUBLES)
        rated = np.flatnonzero(~np.isnan(values))
        scored = ScoredOutput(
            name, row.version, row.output, score_set.test_set_id, segments[rated], values[rated]
        )
        outputs.append(scored if row.score is None else replace(scored, score=sign * row.score))
    return LoadedScores(replace(source, lower_is_better=negated or source.lower_is_better), outputs)


def _built_in(source: ScoreSource, rated: list[ScoredOutput]) -> LoadedScores:
    """A system's score is that of its whole outputs, as WMT gives it."""
    whole, each = _BUILT_IN[str(source.ref)]
    found = [(one, counted) for one in rated if one.output and (counted := output_statistics(one.output))]
    outputs = []
    for one, counted in found:
        alike = [its.rows for other, its in found if (other.name, other.version) == (one.name, one.version)]
        score = whole(np.concatenate(alike))
        outputs.append(
            replace(one, segments=counted.segments, values=each(counted.rows), sizes=1, score=score)
        )
    signatures = sorted({counted.signatures[str(source.ref)] for _, counted in found})
    return LoadedScores(source, outputs, "; ".join(signatures))


class Frame:
    """The systems and segments of one source of human scores."""

    def __init__(self, people: LoadedScores) -> None:
        self.people = people
        self.systems: dict[tuple[str, str], list[ScoredOutput]] = {}
        for one in people.outputs:
            self.systems.setdefault((one.name, one.version), []).append(one)
        self.human = np.array([outputs[0].human for outputs in self.systems.values()], dtype=bool)
        self._test_sets = {one.test_set for one in people.outputs}
        found = Segment.objects.filter(test_set__in=self._test_sets).order_by("pk")
        self.segments: Ints = np.array(found.values_list("pk", flat=True), np.int64)
        document = Case(
            When(document__is_batch=True, then=-1), default="document_id", output_field=IntegerField()
        )
        self.documents: Ints = np.array(found.values_list(document, flat=True), np.int64)

    def table(self, loaded: LoadedScores) -> Scores:
        """Turned so that higher is better."""
        shape = (len(self.systems), len(self.segments))
        values, sizes, scores = np.full(shape, np.nan), np.ones(shape), np.full(len(self.systems), np.nan)
        for one in loaded.outputs:
            here = one.test_set in self._test_sets
            for row, ((name, version), ours) in enumerate(self.systems.items()):
                # On another test set the texts decide, whatever the version is called there.
                if name != one.name or (here and version != one.version):
                    continue
                segments = one.segments if here else _matching(one, ours)
                kept = segments >= 0
                columns = np.searchsorted(self.segments, segments[kept])
                values[row, columns] = one.values[kept]
                sizes[row, columns] = np.broadcast_to(one.sizes, len(segments))[kept]
                if here and one.score is not None:
                    scores[row] = one.score
        return Scores(loaded.sign * values, loaded.sign * scores, sizes)


def _matching(other: ScoredOutput, outputs: list[ScoredOutput]) -> Ints:
    """For each segment of an output on another test set, the one of `outputs` with the same texts, or -1."""
    ours = dict(_distinct_lines(outputs))
    here = {segment: ours.get(texts, -1) for texts, segment in _distinct_lines([other])}
    return np.array([here.get(segment, -1) for segment in other.segments.tolist()], dtype=np.int64)


def _distinct_lines(outputs: Sequence[ScoredOutput]) -> Iterator[tuple[Any, int]]:
    """The digests of source and translation with their segment, unless they occur twice."""
    found = Line.objects.filter(output__in=[one.output for one in outputs if one.output])
    lines = list(found.values_list("segment__digest", "translation__digest", "segment"))
    counts = Counter((source, translation) for source, translation, _ in lines)
    return (((source, text), segment) for source, text, segment in lines if counts[source, text] == 1)
