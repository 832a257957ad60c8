"""Direct assessment: 0 to 100, against the source or against a reference alone."""

from collections.abc import Mapping
from typing import Any

from annotations.models.schemes import Scheme
from annotations.protocols.base import Body, Protocol, clean_score

GUIDELINES = """\
Rate from 0 to 100 how well each translation carries the meaning of the text beside it.

- 0 means that none of the meaning is there, and 100 that all of it is.
- Use the whole scale, and use it the same way from first to last.
- Read each translation in its document."""


class DirectAssessment(Protocol):
    name = "da"
    label = "Direct assessment"
    summary = "Raters give each translation 0 to 100."
    guidelines = GUIDELINES
    measure = "score"
    score_name = "DA"
    unit = "points, 0 to 100"
    scale: tuple[int, int] = (0, 100)
    shows = ("source", "reference", "both")

    def clean(self, data: Mapping[str, Any], *, source: str, translation: str, scheme: Scheme | None) -> Body:
        return {"score": clean_score(data, self.scale)}

    def editor_settings(self, scheme: Scheme | None) -> dict[str, Any]:
        return {"anchors": ["None of the meaning", "All of the meaning"]}
