"""The results of rating on a scale."""

from collections.abc import Iterable, Sequence

import numpy as np

from annotations.formats.records import Body
from annotations.protocols.scale import Scale
from annotations.results.figures.section import Section
from annotations.results.figures.tables import Cell, Figure
from annotations.results.questions.base import QuestionResults, stacked_figures
from annotations.results.schema import ReportData, ReportDetails, ScaleData, required
from annotations.results.scores.inputs import ReportInputs, listed
from annotations.results.scores.measured import Measure, Numbers
from annotations.results.stored import StoredReport
from scoring.arrays import Floats, Mask, divide


class ScaleMeasure(Measure):
    def numbers(self, bodies: Sequence[Body], translations: Sequence[str]) -> Numbers:
        return {"score": np.array([body["score"] for body in bodies], float)}

    def score(self, numbers: Numbers, penalties: Floats) -> tuple[Floats, Floats]:
        return numbers["score"], np.ones(len(penalties))


class ScaleResults(QuestionResults):
    measure = ScaleMeasure
    bin_name = "value"
    shows_z_score = True

    def __init__(self, question: Scale, *, scored: bool) -> None:
        super().__init__(question, scored=scored)
        self.bounds = question.low, question.high

    def compute(self, inputs: ReportInputs, ranked: Mask, data: ReportData, details: ReportDetails) -> None:
        """Each version's share of ratings at each value of a short scale, or in each fifth of a long one."""
        low, high = self.bounds
        starts = np.arange(low, high + 1) if high - low < 10 else np.linspace(low, high, 5, endpoint=False)
        part = np.searchsorted(starts, inputs.number("score"), side="right") - 1
        found = inputs.totals(1, inputs.ratings.system * len(starts) + part, inputs.count * len(starts))
        shares = divide(found.reshape(inputs.count, len(starts)), inputs.totals(1)[:, None])
        data.values = ScaleData(starts.tolist(), listed(shares))

    def method(self, report: StoredReport) -> str:
        name = report.protocol.score_name
        return f"The score is {name} ({self.question.unit}), averaged over raters, then over segments."

    def sections(self, report: StoredReport) -> Iterable[Section]:
        """Where it gives the score, the dashboard has these."""
        return [] if self.scored else [Section("ratings", "Ratings", *self.score_figures(report))]

    def score_figures(self, report: StoredReport) -> list[Figure]:
        values = required(report.data.values)
        starts, shares = values.starts, values.shares
        step, columns = starts[1] - starts[0], {}
        for place, start in enumerate(starts):
            below = "" if start == starts[-1] else start + step - 0.001
            columns[f"{start:g}" if step == 1 else f"{start:g}–{start + step:g}"] = [
                Cell(
                    100 * (shares[n][place] or 0.0),
                    report.link(n, min_score=start, max_score=below) if self.scored else "",
                )
                for n in report.order
            ]
        key = "causes" if self.scored else "spread"
        return stacked_figures(report, "How the ratings are spread", columns, "Percent of ratings", 1, key)
