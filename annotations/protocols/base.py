"""What every protocol tells the rest of the program, and the checks that several share."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, Literal

from annotations.models.schemes import Scheme
from scoring.errors import InputError
from scoring.text import clean

Body = dict[str, Any]

# NUL and halves of surrogate pairs, which JSON can carry and a database cannot.
UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Protocol(ABC):
    """A way to judge a translation. Its editor is `static/js/rate/protocols/<name>.js`.

    Its body is made of `post_edit`, `errors` and `score`, which reports, exports and the API understand.
    """

    name: str
    label: str
    summary: str
    guidelines: str

    # Where a segment's score comes from: the edits that lead to the body's `post_edit`, the weights of
    # its `errors`, or its `score` as it is.
    measure: Literal["edits", "errors", "score"]
    score_name: str
    unit: str
    # The lowest and highest `score`, where the body has one.
    scale: tuple[int, int] | None = None
    # The body has `errors`.
    marks_spans = False
    has_scheme = False

    default_reuse = "off"
    # What a campaign may show beside the translation.
    shows: tuple[str, ...] = ("source", "both")

    @property
    def edits_text(self) -> bool:
        return self.measure == "edits"

    @property
    def lower_is_better(self) -> bool:
        return self.measure != "score"

    @abstractmethod
    def clean(self, data: Mapping[str, Any], *, source: str, translation: str, scheme: Scheme | None) -> Body:
        """The body to store for what a rater sent, or `InputError` where it breaks a rule of entry."""

    def own_part(self, body: Body) -> Body:
        """An imported body can hold more than the protocol's fields, such as another tool's checks."""
        has = {"post_edit": self.edits_text, "errors": self.marks_spans, "score": self.scale}
        return {name: value for name, value in body.items() if has.get(name)}

    def editor_settings(self, scheme: Scheme | None) -> dict[str, Any]:
        """What its editor needs to know."""
        return {}


def clean_text(value: Any, what: str, *, field: str, limit: int) -> str:
    if not isinstance(value, str):
        raise InputError(f"{what} must be given as text.", field=field)
    if len(value) > limit:
        raise InputError(f"{what} has {len(value):,} characters. The limit is {limit:,}.", field=field)
    if found := UNSTORABLE.search(value):
        raise InputError(f"{what} holds U+{ord(found[0]):04X}, which is no text. Remove it.", field=field)
    return clean(value)


def clean_score(data: Mapping[str, Any], scale: tuple[int, int], *, whole: bool = False) -> float:
    score = data.get("score")
    low, high = scale
    if isinstance(score, bool) or not isinstance(score, int | float) or not low <= score <= high:
        raise InputError(f"The score must be a number from {low} to {high}.", field="score")
    if score == int(score):
        return int(score)
    if whole:
        raise InputError(f"The score must be a whole number from {low} to {high}.", field="score")
    return score
