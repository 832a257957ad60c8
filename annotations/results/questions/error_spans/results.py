"""What marked errors add to the results. Their weights count only where they give the score."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from annotations.formats.records import Body
from annotations.results.figures.section import Section
from annotations.results.questions.base import AgreementFigure, Cause, QuestionResults
from annotations.results.questions.error_spans import passing
from annotations.results.questions.error_spans.counts import count_errors
from annotations.results.questions.error_spans.tables import ErrorTables
from annotations.results.questions.error_spans.weights import stability_section
from annotations.results.schema import ErrorKind, ReportData, ReportDetails, required
from annotations.results.scores.inputs import ReportInputs
from annotations.results.scores.measures import Measure, Numbers
from annotations.results.stored import StoredReport
from scoring.arrays import Floats, Mask
from scoring.mqm import UNIT, top_category


class ErrorMeasure(Measure):
    def signature(self, score_name: str) -> str:
        return f"{score_name}|{self.profile.weights.signature}"

    def weigh(self, kinds: Sequence[ErrorKind]) -> Floats:
        return np.array([self.profile.weights.units(*kind) for kind in kinds], float) / UNIT

    def exported(self, bodies: Sequence[Body], translations: Sequence[str]) -> Numbers:
        penalties = (self.profile.weights.penalty(body["errors"]) for body in bodies)
        return {"penalty": np.fromiter(penalties, float)} if self.scored else {}

    def score(self, numbers: Numbers, penalties: Floats) -> tuple[Floats, Floats]:
        return penalties, np.ones(len(penalties))


class ErrorResults(QuestionResults):
    measure = ErrorMeasure
    exports = ("mqm.tsv",)
    bin_name = "bin (up to 0, 5, 10, 15, 20, 24.99, and above)"

    def compute(self, inputs: ReportInputs, ranked: Mask, data: ReportData, details: ReportDetails) -> None:
        data.errors = count_errors(inputs, ranked)

    def method(self, report: StoredReport) -> str:
        rules = (
            f"{' '.join(filter(None, [rule.severity, rule.category])) or 'any other'} {rule.weight:g}"
            for rule in report.data.profile.weights
        )
        return (
            "The score is MQM (Freitag et al. 2021): the weights of a rater's errors in a segment are "
            "summed, then averaged over raters and over segments. The first weight that matches an error "
            f"applies: {'; '.join(rules)}."
        )

    def causes(self, report: StoredReport) -> list[Cause]:
        errors = required(report.data.errors)
        points, parts = np.array(errors.rates) * errors.weights, dict[str, Floats]()
        for n, kind in enumerate(errors.kinds):
            if points[:, n].any():
                name = top_category(kind.category)
                parts[name] = parts.get(name, 0) + points[:, n]
        causes = [Cause(name, own, {"category": name}) for name, own in parts.items()]
        return sorted(causes, key=lambda cause: -cause.points.sum())

    def sections(self, report: StoredReport) -> Iterator[Section]:
        errors = ErrorTables(report)
        if not self.scored:
            yield Section("errors", "Errors", errors.severity_counts() if errors.kinds else None)
            return
        if errors.kinds:
            sentences = errors.gap_sentence(), errors.cap_sentence()
            yield Section("errors", "Errors", *sentences, errors.gap_chart(), errors.totals())
            yield Section(
                "systems",
                "Systems",
                errors.parts(),
                errors.strengths(),
                errors.by_system("system-scores", "Penalty per segment, by system", errors.points, 2),
                errors.by_system("system-counts", "Number of errors, by system", errors.counts, 0),
            )
        else:
            yield Section("errors", "Errors", "No error has been marked.")
        yield Section("passing", "Per 1,000 words", passing.per_words_table(report))
        if report.ranking.pairs and not report.group:
            yield stability_section(report.stability)

    def agreement_figures(self) -> Iterator[AgreementFigure]:
        overlap = "Overlap of the marked target characters, whatever the category"
        yield AgreementFigure("span_f1", "Span F1", overlap, headline=True)
        yield from super().agreement_figures()

    def findings(self, report: StoredReport) -> Iterable[str]:
        return passing.passing_sentences(report) if self.scored else ()

    def api_fields(self, report: StoredReport, system: int) -> Mapping[str, object]:
        if not self.scored:
            return {}
        found = passing.outcome(report, system)
        return {
            "per_1000_words": found.rate,
            "per_100_characters": found.per_characters,
            "passed": found.passed,
        }
