"""The question that asks for a number."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from annotations.formats.records import Body
from annotations.models.schemes import Scheme
from annotations.protocols.question import Question
from scoring.errors import InputError


@dataclass
class Scale(Question):
    low: int
    high: int
    # Labels that are spread evenly over the scale; an empty one leaves a gap.
    anchors: list[str]
    # Only whole numbers are allowed, and each has a key.
    in_steps: bool = False

    field = "score"
    lower_is_better = False

    def __post_init__(self) -> None:
        self.unit = f"points, {self.low} to {self.high}"
        self.agreement_bins = range(self.low, self.high) if self.in_steps else None

    def clean(self, data: Mapping[str, Any], source: str, translation: str, scheme: Scheme | None) -> Body:
        score, low, high = data.get("score"), self.low, self.high
        if isinstance(score, bool) or not isinstance(score, int | float) or not low <= score <= high:
            raise InputError(f"The score must be a number from {low} to {high}.", field="score")
        if score == int(score):
            return {"score": int(score)}
        if self.in_steps:
            raise InputError(f"The score must be a whole number from {low} to {high}.", field="score")
        return {"score": score}

    def agrees(self, translation: str, expected: Body, given: Body, tolerance: float) -> bool:
        return abs(given["score"] - expected["score"]) / (self.high - self.low) <= tolerance

    def editor_settings(self, scheme: Scheme | None) -> dict[str, object]:
        return {"scale": (self.low, self.high), "anchors": self.anchors}
