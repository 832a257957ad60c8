"""What post-edits add to the results."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from annotations.results.figures.numbers import counted
from annotations.results.figures.section import Section
from annotations.results.questions.base import AgreementFigure, Cause, QuestionResults
from annotations.results.questions.post_edit import edits, effort, tables
from annotations.results.questions.post_edit.edits import EditMeasure
from annotations.results.schema import EditCounts, Number, ReportData, ReportDetails, required
from annotations.results.scores.inputs import ReportInputs
from annotations.results.stored import StoredReport
from scoring.arrays import Mask
from scoring.ter.score import rate


@dataclass
class VersionEdits(EditCounts):
    """Summed after averaging each segment over its editors."""

    weighted_hter: Number
    unedited: Annotated[Number, Meta(description="The share of segments that needed no edit.")]


class PostEditResults(QuestionResults):
    measure = EditMeasure

    def compute(self, inputs: ReportInputs, ranked: Mask, data: ReportData, details: ReportDetails) -> None:
        data.edits = edits.count_edits(
            inputs, next(one for one in inputs.measures if isinstance(one, EditMeasure))
        )
        details.frequent, details.effort = edits.frequent_edits(inputs), effort.editing_times(inputs)
        edits.compare_editors(inputs, data.agreement, details.rater_pairs)

    def method(self, report: StoredReport) -> str:
        profile = report.data.profile
        return (
            "The score is HTER (Snover et al. 2006): the insertions, deletions, substitutions and shifts "
            "that turn each translation into its post-edit, counted as tercom does, averaged over a "
            "segment's editors, summed, and given per 100 tokens of the post-edits "
            f"(tokenizer: {profile.tokenizer}; case {'ignored' if profile.ignore_case else 'counts'})."
        )

    def causes(self, report: StoredReport) -> list[Cause]:
        counts = [tables.pooled_counts(report, system) for system in range(len(report.versions))]
        rates = {
            name: [rate(getattr(own, name), own.tokens) or 0 for own in counts]
            for name in EditMeasure.filters
        }
        return [Cause(name, np.array(own), {"operation": name[:-1]}) for name, own in rates.items()]

    def sections(self, report: StoredReport) -> Iterator[Section]:
        missing = required(report.data.edits).missing_segmenter
        yield Section(
            "edits",
            "Edits",
            missing and f"There is no segmented HTER. {missing} Then rescore under Settings, Scoring.",
            tables.operations_table(report, self.scored),
            tables.beside_hter_table(report, self.scored),
            tables.frequent_table(report),
        )

    def closing_sections(self, report: StoredReport) -> Iterator[Section]:
        times = required(report.details.effort)
        yield Section(
            "effort", "Speed", effort.speed_sentence(times), *effort.speed_figures(report, times, self.scored)
        )

    def agreement_figures(self) -> Iterator[AgreementFigure]:
        meaning = "Edits per 100 tokens from one's post-edit to another's"
        yield AgreementFigure("ter", "TER between editors", meaning, places=1)

    def cautions(self, report: StoredReport) -> Iterator[str]:
        if exhausted := required(report.data.edits).exhausted:
            yield (
                f"The search for shifts ran out of its work budget in {counted(exhausted, 'post-edit')}, "
                "where fewer edits might do."
            )

    def api_fields(self, report: StoredReport, system: int) -> Mapping[str, object]:
        found, counts = required(report.data.edits), tables.pooled_counts(report, system)
        weighted, unedited = found.weighted[system], found.unedited[system]
        return {"edits": VersionEdits(**vars(counts), weighted_hter=weighted, unedited=unedited)}
