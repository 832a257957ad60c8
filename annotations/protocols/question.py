"""A question owns one part of a judgement: its check, its grading and its tool in the editor."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from annotations.formats.records import Body
from annotations.models.schemes import Scheme


class Question(ABC):
    # Its part of a judgement's body.
    field: Literal["post_edit", "errors", "score"]
    # Of the score that its answers give.
    unit: str
    lower_is_better: bool
    # The upper edges of the bins in which raters' scores are compared; None where they are not binned.
    agreement_bins: Sequence[float] | None = None
    # The settings of the scoring profile that bear on it.
    profile_settings: tuple[str, ...] = ()
    uses_scheme = False
    # Whoever has answered it for one translation of a source is led by that on the next.
    shapes_next_answer = False
    # It can be answered for an empty translation, which times translating from nothing.
    can_start_empty = False
    # An imported answer that came without its document fits its text in any document.
    imports_fit_any_context = False

    @abstractmethod
    def clean(self, data: Mapping[str, Any], source: str, translation: str, scheme: Scheme | None) -> Body:
        """Its part of what a rater sent, or `InputError` where that breaks a rule of entry."""

    @abstractmethod
    def agrees(self, translation: str, expected: Body, given: Body, tolerance: float) -> bool:
        """Whether a rater's answer meets a known one. `tolerance` is a share of 1."""

    def editor_settings(self, scheme: Scheme | None) -> dict[str, object]:
        """What its tool in the editor needs to know."""
        return {}
