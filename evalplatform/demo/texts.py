"""The sample's texts, and the judgements that its scripted raters make of them."""

import re
import tomllib
from importlib.resources import files
from random import Random
from typing import Any

from annotations.formats.records import Body, ErrorSpan

ERROR = re.compile(r"\{([^|]*)\|([^|]*)\|([^|]*)\|([^|]*)\}")
# How often a scripted rater overlooks a minor error or takes a major one for minor, so that they disagree.
LENIENCY = 0.25


def documents() -> list[dict[str, Any]]:
    return tomllib.loads(files(__package__).joinpath("sample.toml").read_text("utf-8"))["document"]


def translation(marked: str) -> str:
    return ERROR.sub(r"\1", marked)


def post_edit(marked: str, random: Random) -> Body:
    def mend(error: re.Match[str]) -> str:
        return error[1] if error[4] == "minor" and random.random() < LENIENCY else error[2]

    return {"post_edit": ERROR.sub(mend, marked)}


def rating(marked: str, random: Random) -> Body:
    errors = []
    for error in ERROR.finditer(marked):
        lenient = random.random() < LENIENCY
        if not (lenient and error[4] == "minor"):
            start = len(translation(marked[: error.start()]))
            end, severity = start + len(error[1]), "minor" if lenient else error[4]
            errors.append(
                ErrorSpan(side="target", start=start, end=end, category=error[3], severity=severity)
            )
    return {"errors": errors}
