"""Error span annotation: minor and major spans without categories, then 0 to 100."""

from collections.abc import Mapping
from typing import Any

from annotations.models.schemes import Scheme
from annotations.protocols.base import Body, Protocol, clean_score
from annotations.protocols.spans import clean_severity, clean_spans

SEVERITIES = ["minor", "major"]

GUIDELINES = """\
First mark the errors in each translation, then rate the whole of it from 0 to 100.

- Major: the meaning is changed, or the text is hard to understand.
- Minor: the style, grammar or choice of words could be better, but the meaning is safe.
- Where something is missing, mark the gap in the translation or the words in the source.

A translation with no errors needs only its score."""


class ErrorSpanAnnotation(Protocol):
    name = "esa"
    label = "ESA"
    summary = "Raters mark minor and major errors, then give 0 to 100."
    guidelines = GUIDELINES
    measure = "score"
    score_name = "ESA"
    unit = "points, 0 to 100"
    scale: tuple[int, int] = (0, 100)
    marks_spans = True

    def clean(self, data: Mapping[str, Any], *, source: str, translation: str, scheme: Scheme | None) -> Body:
        # The category is empty, so that an error has the same fields in every protocol.
        errors = clean_spans(
            data,
            source,
            translation,
            lambda error, place: {"category": "", "severity": clean_severity(error, SEVERITIES)},
        )
        return {"errors": errors, "score": clean_score(data, self.scale)}

    def editor_settings(self, scheme: Scheme | None) -> dict[str, Any]:
        return {
            "severities": SEVERITIES,
            "anchors": ["No meaning survives", "Some meaning", "Most meaning", "Perfect"],
        }
