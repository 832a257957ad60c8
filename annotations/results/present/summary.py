"""A report in the shape that the API gives. What is undefined is null."""

from collections import ChainMap
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Annotated

from msgspec import Meta

from annotations.models.campaigns import Campaign
from annotations.protocols import PROTOCOLS
from annotations.results.present.ranking import ShownRanking, choices
from annotations.results.present.verdict import in_words
from annotations.results.questions import results_of
from annotations.results.questions.post_edit.results import VersionEdits
from annotations.results.schema import (
    Number,
    OutputScore,
    OverallAgreement,
    ReferenceMetrics,
    VersionFigures,
    assembled,
)
from annotations.results.scores.inputs import compared_versions
from annotations.results.scores.snapshot import outputs_of
from annotations.results.stored import Change, StoredReport, outdated_note
from annotations.selectors.reports import refresh_error
from scoring.ranking import Difference, Pair, RankedScore, Standing


@dataclass
class PreviousVersion(Difference):
    version: str
    change: Annotated[Change, Meta(description="Of the newer version.")]


@dataclass
class TestSetScore(OutputScore):
    metrics: Annotated[
        ReferenceMetrics | None,
        Meta(description="BLEU and chrF. Null without a reference, and while they are being computed."),
    ]


@dataclass
class SystemScore(RankedScore, VersionFigures):
    previous: Annotated[
        PreviousVersion | None,
        Meta(description="Against the last complete version before it; null until this one is complete."),
    ]
    per_1000_words: Annotated[Number, Meta(description="For MQM: the penalty per 1,000 source words.")]
    per_100_characters: Annotated[Number, Meta(description="For MQM: the penalty per 100 source characters.")]
    passed: Annotated[
        bool | None, Meta(description="For MQM with a pass mark, or failure on critical errors.")
    ]
    edits: Annotated[
        VersionEdits | None, Meta(description="For post-editing.", extra={"component": "EditCounts"})
    ]
    test_sets: list[TestSetScore] = field(default_factory=list)


@dataclass
class ReportSummary:
    id: Annotated[int | None, Meta(description="Null until the first report has been computed.")]
    campaign: int
    current: Annotated[bool, Meta(description="Whether it covers every save.")]
    error: Annotated[str | None, Meta(description="Why the last attempt to compute a report failed.")]
    computed_at: datetime | None
    measure: Annotated[str, Meta(description="HTER, MQM, SQM, DA or ESA.")]
    lower_is_better: bool
    signature: str | None
    verdict: str | None
    systems: Annotated[list[SystemScore], Meta(description="The best first, and incomplete ones last.")]
    agreement: Annotated[OverallAgreement, Meta(extra={"component": "Agreement"})]
    final: Annotated[bool, Meta(description="Computed while the campaign was closed, and kept.")] = False
    holds_outdated_work: Annotated[
        bool,
        Meta(description="It is closed, and work that it reuses has changed since. Reopen it to follow."),
    ] = False
    notes: list[str] = field(default_factory=list)
    pairs: list[Annotated[Pair, Meta(extra={"component": "SystemPair"})]] = field(default_factory=list)
    shared_segments: int = 0
    taken_out: Annotated[int, Meta(description="Segments that a manager took out for all outputs.")] = 0
    groups: Annotated[list[str], Meta(description="The values that `group` can take.")] = field(
        default_factory=list
    )
    views: Annotated[list[str], Meta(description="The values that `view` can take.")] = field(
        default_factory=list
    )


def summary(campaign: Campaign, report: StoredReport | None, view: str = "") -> ReportSummary:
    """Before the first report it lists the systems without scores."""
    protocol, outdated = PROTOCOLS[campaign.protocol], outdated_note(campaign)
    empty = assembled(
        ReportSummary,
        campaign=campaign.pk,
        current=False,
        error=refresh_error(campaign.pk) or None,
        measure=protocol.score_name,
        lower_is_better=protocol.lower_is_better,
        agreement=assembled(OverallAgreement),
        holds_outdated_work=bool(outdated),
    )
    if report is None:
        firsts = [version.outputs[0] for version in compared_versions(outputs_of(campaign))]
        systems = [
            assembled(
                SystemScore,
                name=o.system.name,
                version=o.version.name,
                kind=o.system.kind,
                segments=0,
                complete=False,
            )
            for o in firsts
        ]
        return replace(empty, systems=systems)
    ranking = ShownRanking(report, view).ranking
    words, place = in_words(report, ranking), {one.system: n for n, one in enumerate(ranking.standings)}
    return replace(
        empty,
        id=report.row.pk,
        current=report.current,
        final=report.row.final,
        computed_at=report.row.created_at,
        signature=f"{report.data.signature}|{ranking.signature}",
        verdict=words.headline + words.grounds,
        notes=words.findings + words.cautions + ([outdated] if outdated else []),
        systems=[_system(report, one) for one in ranking.standings],
        pairs=[replace(pair, better=place[pair.better], worse=place[pair.worse]) for pair in ranking.pairs],
        shared_segments=ranking.shared_segments,
        taken_out=len(report.data.taken_out),
        agreement=report.data.agreement,
        groups=report.groups,
        views=list(choices(report)),
    )


def _system(report: StoredReport, standing: Standing) -> SystemScore:
    version, metrics = report.versions[standing.system], report.metrics.outputs if report.metrics else {}
    steps = (
        assembled(
            PreviousVersion, step, version=report.versions[step.old].version, change=report.change(step)
        )
        for step in report.data.steps
        if step.new == standing.system
    )
    of_questions = [one.api_fields(report, standing.system) for one in results_of(report.protocol)]
    return assembled(
        SystemScore,
        standing,
        version,
        previous=next(steps, None),
        test_sets=[
            assembled(TestSetScore, part, metrics=metrics.get(part.output)) for part in version.test_sets
        ],
        **ChainMap(*map(dict, of_questions)),
    )
