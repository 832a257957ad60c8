"""A study's stored figures, which the API gives as they are. A new field needs a default."""

from dataclasses import dataclass

from msgspec import UNSET, UnsetType

from scoring.metaeval import MetricFigures, SchemeFigures
from scoring.ranking import Ranking


@dataclass
class SourceScores:
    key: str
    name: str
    human: bool
    lower_is_better: bool
    revision: int
    url: str
    signature: str
    incomplete: list[str]
    # For each of the study's `systems`.
    scores: list[float | None]
    # Only where both sides are MQM.
    schemes: dict[str, SchemeFigures] | UnsetType = UNSET


@dataclass
class StudiedSystem:
    name: str
    version: str
    human: bool
    outputs: list[int]
    segments: int


@dataclass
class SwapTest:
    # Places in `against`.
    better: int
    worse: int
    p: float | None


@dataclass
class SourceComparison:
    # For each of `against`.
    figures: list[MetricFigures]
    system_tests: list[SwapTest]
    segment_tests: list[SwapTest]


@dataclass
class StudyData:
    people: SourceScores
    against: list[SourceScores]
    systems: list[StudiedSystem]
    # Of published scores. A campaign's own ranking is in its report.
    ranking: Ranking | None
    without_humans: SourceComparison
    with_humans: SourceComparison | None
