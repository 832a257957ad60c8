"""A stored report, as pages, files and the API read it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django.http import Http404
from django.urls import reverse

from annotations.models.campaigns import Campaign
from annotations.models.jobs import Job
from annotations.models.reports import Report
from annotations.protocols import PROTOCOLS
from annotations.results.compute.references import metrics_job
from annotations.results.figures.tables import Cell
from annotations.results.questions.error_spans.stability import stability_job
from annotations.results.scores.measures import COUNTS
from annotations.selectors.reports import is_current
from scoring.arrays import Floats
from scoring.errors import InputError

Data = dict[str, Any]


@dataclass
class StoredReport:
    """A `system` in the stored figures is a place in `contenders`."""

    campaign: Campaign
    row: Report
    # Only the judgements of this group's raters; empty for everyone's.
    group: str = ""

    def __post_init__(self) -> None:
        self.protocol = PROTOCOLS[self.campaign.protocol]
        self.groups: list[str] = self.row.data["groups"]
        if self.group and self.group not in self.groups:
            choices = (
                f"Use one of: {', '.join(self.groups)}." if self.groups else "It has no groups to tell apart."
            )
            raise InputError(f"This report has no group {self.group!r}. {choices}", field="group")
        self.data: Data = self.row.groups[self.group]["data"] if self.group else self.row.data
        self.contenders: list[Data] = self.data["contenders"]
        self.ranking: Data = self.data["ranking"]
        self.standings: dict[int, Data] = {one["system"]: one for one in self.ranking["standings"]}
        # The contenders that have a judgement, best first.
        self.order = [n for n, one in self.standings.items() if one["segments"]]

    @cached_property
    def current(self) -> bool:
        return is_current(self.campaign, self.row.revision)

    @property
    def details(self) -> Data:
        return self.row.groups[self.group]["details"] if self.group else self.row.details

    @property
    def direction(self) -> str:
        return "lower is better" if self.protocol.lower_is_better else "higher is better"

    @property
    def axis(self) -> str:
        return f"{self.protocol.score_name}: {self.protocol.unit}, {self.direction}"

    @cached_property
    def metrics(self) -> Job | None:
        return metrics_job(self.campaign, self.row.data)

    @cached_property
    def stability(self) -> Job | None:
        return None if self.group else stability_job(self.campaign, self.row.revision)

    @cached_property
    def _rater_names(self) -> dict[int, str]:
        """Looked up when shown, so that a rater made anonymous is so in final reports too."""
        return dict(self.campaign.project.raters.values_list("pk", "name"))

    @cached_property
    def test_sets(self) -> dict[int, str]:
        return {part["test_set"]: part["name"] for one in self.contenders for part in one["test_sets"]}

    def rater_name(self, rater: int) -> str:
        return self._rater_names.get(rater, "A deleted rater")

    def counts(self, outputs: list[int], variant: int = 0) -> dict[str, float]:
        """The edits of these outputs by operation, and their tokens."""
        rows = [self.data["edits"]["variants"][variant]["counts"][str(output)] for output in outputs]
        return dict(zip(COUNTS, map(sum, zip(*rows, strict=True)), strict=True))

    def ranks(self, scores: Floats) -> list[int | None]:
        """In `order`: the rank that each would have by these penalties. None for the unranked."""
        ranked = [n for n in self.order if self.standings[n]["rank"]]
        return [1 + int((scores[ranked] < scores[n]).sum()) if n in ranked else None for n in self.order]

    def change(self, step: Data) -> str:
        """Whether a new version is `better` or `worse` than the one before, or that is `unclear`."""
        if not step["significant"]:
            return "unclear"
        return "better" if step["better"] == step["new"] else "worse"

    def label(self, system: int) -> str:
        return self.contenders[system]["label"]

    def is_human(self, system: int) -> bool:
        return self.contenders[system]["kind"] == "human"

    def outputs(self, system: int) -> list[int]:
        return [part["output"] for part in self.contenders[system]["test_sets"]]

    def name(self, system: int) -> Cell:
        """The first cell of a system's row."""
        badges = ["human"] if self.is_human(system) else []
        if not self.contenders[system]["complete"]:
            badges.append("incomplete")
        return Cell(self.label(system), self.link(system), badge=", ".join(badges))

    def link(self, system: int | None = None, **filters: Any) -> str:
        """To the segments behind a number."""
        query = {"output": [] if system is None else self.outputs(system), "group": self.group} | filters
        return f"{self._explorer}?{urlencode({k: v for k, v in query.items() if v != ''}, doseq=True)}"

    def side_by_side(self, better: int, worse: int, **filters: Any) -> str:
        return self.link(better, versus=self.outputs(worse), **filters)

    @cached_property
    def _explorer(self) -> str:
        return reverse("campaign-segments", args=[self.campaign.pk])


def read_report(campaign: Campaign, report_id: int | None = None, group: str = "") -> StoredReport | None:
    """The latest report, or the one named. None until the first has been computed."""
    reports = campaign.reports.defer("details", "groups")
    report = reports.filter(pk=report_id).first() if report_id else reports.order_by("revision").last()
    if report_id and report is None:
        raise Http404("This campaign has no such report.")
    return StoredReport(campaign, report, group) if report else None
