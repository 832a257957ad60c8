"""The parts of the API's answers that `push` reads. With `--json` it prints them whole."""

from typing import TypedDict


class OfferAnswer(TypedDict):
    campaign: int
    name: str
    items: int
    words: int
    ticked: bool


class CostAnswer(TypedDict):
    to_do: int
    to_do_words: int
    hours: float


class EstimateAnswer(TypedDict):
    hter: float | None
    exact: int
    estimated: int


class AddedOutput(TypedDict):
    output: int
    state: str
    system: str
    version: str
    test_set: int
    # Counts of `items`, and of those `reused` and `to_do`.
    progress: dict[str, int]
    cost: CostAnswer | None
    estimate: EstimateAnswer | None


class ComparisonAnswer(TypedDict):
    version: str
    change: str
    difference: float
    p: float
    mixed_raters: bool


class PushResult(TypedDict):
    """A system's row of the report, with the report's `measure` and `signature`."""

    measure: str
    signature: str
    score: float | None
    low: float | None
    high: float | None
    segments: int
    complete: bool
    test_sets: list[dict[str, object]]
    previous: ComparisonAnswer | None


class ReportAnswer(TypedDict):
    current: bool
    final: bool
    error: str | None
    measure: str
    signature: str
    systems: list[PushResult]
