"""What a kind of question can add to the results. By default it adds nothing."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from math import inf
from typing import NamedTuple

import numpy as np

from annotations.protocols.question import Question
from annotations.results.figures.charts import PALETTE, bar_chart
from annotations.results.figures.section import Section
from annotations.results.figures.tables import Cell, Column, Figure, Table
from annotations.results.schema import ReportData, ReportDetails
from annotations.results.scores.inputs import ReportInputs
from annotations.results.scores.measured import Measure
from annotations.results.stored import StoredReport
from scoring.arrays import Floats, Mask


class AgreementFigure(NamedTuple):
    # A field of `OverallAgreement`.
    key: str
    label: str
    meaning: str
    places: int = 2
    # The dashboard shows it.
    headline: bool = False


class Cause(NamedTuple):
    """A part of the score: its points in each version, and the explorer's filters for it, if it has any."""

    name: str
    points: Floats
    filters: Mapping[str, str]


class QuestionResults(ABC):
    measure: type[Measure]
    # The ends of its scale.
    bounds: tuple[float, float] = (0, inf)
    # What the question's `agreement_bins` are called.
    bin_name = "bin"
    # The ranking has a column of scores that are z-scored by rater.
    shows_z_score = False

    def __init__(self, question: Question, *, scored: bool) -> None:
        """`scored` says whether it gives the protocol's score."""
        self.question, self.scored = question, scored

    @abstractmethod
    def compute(self, inputs: ReportInputs, ranked: Mask, data: ReportData, details: ReportDetails) -> None:
        """Fill in its parts of a report. `ranked` are the versions in the ranking."""

    @abstractmethod
    def method(self, report: StoredReport) -> str:
        """The sentence that says how its score is made."""

    def causes(self, report: StoredReport) -> list[Cause]:
        """What its score is made of."""
        return []

    def score_figures(self, report: StoredReport) -> list[Figure]:
        """Why its scores are as they are, for the dashboard."""
        causes, columns = self.causes(report), {}
        if len(causes) > len(PALETTE):
            rest = np.sum([cause.points for cause in causes[len(PALETTE) - 1 :]], 0)
            causes[len(PALETTE) - 1 :] = [Cause("All others", rest, {})]
        for name, points, filters in causes:
            columns[name[:1].upper() + name[1:]] = [
                Cell(float(points[n]), report.link(n, **filters) if filters else "") for n in report.order
            ]
        return (
            stacked_figures(report, "What the scores are made of", columns, report.axis, 2) if columns else []
        )

    def sections(self, report: StoredReport) -> Iterable[Section]:
        """For the Analysis page."""
        return ()

    def closing_sections(self, report: StoredReport) -> Iterable[Section]:
        """For the same page, after BLEU and chrF."""
        return ()

    def agreement_figures(self) -> Iterator[AgreementFigure]:
        if self.scored and self.question.agreement_bins:
            same = f"The share of items that two raters put in the same {self.bin_name}"
            yield AgreementFigure("raw", "Raw agreement", same)
            yield AgreementFigure("kappa", "Kappa", "Cohen's: the same beyond chance")

    def findings(self, report: StoredReport) -> Iterable[str]:
        return ()

    def cautions(self, report: StoredReport) -> Iterable[str]:
        return ()

    def api_fields(self, report: StoredReport, system: int) -> Mapping[str, object]:
        """Its fields of `present.summary.SystemScore`."""
        return {}


def stacked_figures(
    report: StoredReport,
    title: str,
    cells: dict[str, list[Cell]],
    unit: str,
    places: int,
    key: str = "causes",
) -> list[Figure]:
    series = {name: [cell.value for cell in column] for name, column in cells.items()}
    columns = [report.system_column(), *(Column(name, places, column) for name, column in cells.items())]
    return [
        bar_chart(f"{key}-bars", title, list(map(report.label, report.order)), series, unit),
        Table(key, title, columns, note=f"{unit}.", folded=True),
    ]
