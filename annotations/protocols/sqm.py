"""The scalar quality metric of Freitag et al.: 0 to 6."""

from collections.abc import Mapping
from typing import Any

from annotations.models.schemes import Scheme
from annotations.protocols.base import Body, Protocol, clean_score

ANCHORS = {
    0: "Almost no meaning survives",
    2: "Some meaning survives; hard to follow",
    4: "Most meaning survives; small grammar faults",
    6: "Faithful and grammatical",
}

GUIDELINES = """\
Rate each translation from 0 to 6, for its meaning first and then its grammar. Read it in its document.

- 0: almost none of the meaning survives, so grammar does not matter.
- 2: some meaning survives, but important parts are lost or the text is hard to follow.
- 4: most of the meaning survives, with small faults of grammar or context.
- 6: the meaning is all there, it fits the context, and the grammar is right.

Use 1, 3 and 5 for what lies between."""


class Sqm(Protocol):
    name = "sqm"
    label = "SQM"
    summary = "Raters give each translation 0 to 6, with one key."
    guidelines = GUIDELINES
    measure = "score"
    score_name = "SQM"
    unit = "points, 0 to 6"
    scale: tuple[int, int] = (0, 6)

    def clean(self, data: Mapping[str, Any], *, source: str, translation: str, scheme: Scheme | None) -> Body:
        return {"score": clean_score(data, self.scale, whole=True)}

    def editor_settings(self, scheme: Scheme | None) -> dict[str, Any]:
        return {"anchors": [ANCHORS.get(value, "") for value in range(self.scale[1] + 1)]}
