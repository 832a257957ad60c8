"""The question that asks where a translation is wrong. Offsets count code points, end exclusive."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from annotations.formats.records import Body
from annotations.models.schemes import Category, Scheme
from annotations.protocols.grading import TextRange, found_enough
from annotations.protocols.question import Question
from annotations.protocols.text import clean_text
from scoring.errors import InputError
from scoring.mqm import MQM_BINS

MAX_SPANS = 200
MAX_REMARK = 2000
SLACK_CHARACTERS = 20


@dataclass
class ErrorSpans(Question):
    # For errors without categories. Where it is empty, the campaign's scheme has categories and severities.
    severities: Sequence[str] = ()

    field = "errors"
    unit = "penalty per segment"
    lower_is_better = True
    agreement_bins = MQM_BINS

    def __post_init__(self) -> None:
        self.uses_scheme = not self.severities
        self.profile_settings = ("weights", "pass_mark", "fail_on_critical") if self.uses_scheme else ()

    def clean(self, data: Mapping[str, Any], source: str, translation: str, scheme: Scheme | None) -> Body:
        errors = data.get("errors")
        if not isinstance(errors, list) or not all(isinstance(error, dict) for error in errors):
            raise InputError("Send errors as a list of spans; an empty list means no errors.", field="errors")
        if len(errors) > MAX_SPANS:
            raise InputError(f"A segment can have at most {MAX_SPANS} errors.", field="errors")
        cleaned, categories = [], []
        for number, error in enumerate(errors, 1):
            try:
                place = _place(error, source, translation)
                if scheme:
                    categories.append(category := scheme.category(error.get("category")))
                    _check_place(category, place, translation)
                    label = {"category": category.name, "severity": _severity(error, category, scheme)}
                else:
                    label = {"category": "", "severity": _one_of(error, self.severities)}
                cleaned.append(place | label | _remarks(error))
            except InputError as fault:
                raise InputError(f"Error {number}: {fault}", field="errors") from None
        if scheme:
            _check_together(categories, scheme)
        return {"errors": cleaned}

    def agrees(self, translation: str, expected: Body, given: Body, tolerance: float) -> bool:
        """Minor errors must be found only where there is no graver one. A sound text gets no grave mark."""
        known, marked = expected["errors"], given["errors"]
        wanted = _places(known, "neutral", "minor") or _places(known, "neutral")
        if not wanted:
            return not _places(marked, "neutral", "minor")
        return found_enough(wanted, _places(marked, "neutral"), SLACK_CHARACTERS, tolerance)

    def editor_settings(self, scheme: Scheme | None) -> dict[str, object]:
        if scheme is None:
            return {"severities": self.severities}
        return {
            "categories": [asdict(category) | {"counts": category.counts} for category in scheme.choices],
            "severities": scheme.severities,
            "max_errors": scheme.max_errors,
        }


def _one_of(error: Mapping[str, Any], severities: Sequence[str]) -> str:
    given = error.get("severity")
    if isinstance(given, str) and given.lower() in severities:
        return given.lower()
    raise InputError(f"unknown severity {given!r:.60}. Use one of: {', '.join(severities)}.")


def _place(error: Mapping[str, Any], source: str, translation: str) -> Body:
    side, start, end = error.get("side", "target"), error.get("start"), error.get("end")
    if side not in ("source", "target"):
        raise InputError(f"unknown side {side!r:.60}. Use source or target.")
    if type(start) is not int or type(end) is not int:
        raise InputError("start and end must be whole numbers.")
    name, text = ("source", source) if side == "source" else ("translation", translation)
    if start > end:
        raise InputError(f"the span starts at {start}, after its end at {end}.")
    if start < 0 or end > len(text):
        raise InputError(
            f"the span {start} to {end} is outside the {name}, which runs from 0 to {len(text)}."
        )
    return {"side": side, "start": start, "end": end}


def _remarks(error: Mapping[str, Any]) -> Body:
    remarks = {
        name: clean_text(error.get(name) or "", f"the {name}", field="errors", limit=MAX_REMARK)
        for name in ("note", "suggestion")
    }
    return {name: text for name, text in remarks.items() if text}


def _check_place(category: Category, place: Body, translation: str) -> None:
    if place["side"] != category.side:
        raise InputError(f"{category.name} is marked in the {category.side}.")
    if category.whole and (place["start"], place["end"]) != (0, len(translation)):
        raise InputError(f"{category.name} covers the whole translation, from 0 to {len(translation)}.")


def _severity(error: Mapping[str, Any], category: Category, scheme: Scheme) -> str:
    if not category.severity:
        return _one_of(error, scheme.severities)
    if error.get("severity") not in (None, "", category.severity):
        _one_of(error, scheme.severities)
    return category.severity


def _check_together(categories: list[Category], scheme: Scheme) -> None:
    alone = next((category for category in categories if category.whole), None)
    if alone and len(categories) > 1:
        raise InputError(f"{alone.name} stands alone. Remove the other errors.", field="errors")
    counted = sum(category.counts for category in categories)
    if scheme.max_errors and counted > scheme.max_errors:
        raise InputError(
            f"This segment has {counted} errors. Keep the {scheme.max_errors} most severe.", field="errors"
        )


def _places(errors: Sequence[Body], *without: str) -> list[TextRange]:
    return [TextRange(e["side"], e["start"], e["end"]) for e in errors if e["severity"] not in without]
