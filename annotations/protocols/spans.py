"""The checks on marked spans that MQM and ESA share. Offsets count code points, end exclusive."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from annotations.protocols.base import Body, clean_text
from scoring.errors import InputError

MAX_SPANS = 200
MAX_REMARK = 2000


def clean_spans(
    data: Mapping[str, Any], source: str, translation: str, label: Callable[[Mapping[str, Any], Body], Body]
) -> list[Body]:
    """`label` takes an error as sent and its checked place, and gives its category and severity."""
    errors = data.get("errors")
    if not isinstance(errors, list) or not all(isinstance(error, dict) for error in errors):
        raise InputError("Send errors as a list of spans; an empty list means no errors.", field="errors")
    if len(errors) > MAX_SPANS:
        raise InputError(f"A segment can have at most {MAX_SPANS} errors.", field="errors")
    cleaned = []
    for number, error in enumerate(errors, 1):
        try:
            place = _place(error, source, translation)
            cleaned.append(place | label(error, place) | _remarks(error))
        except InputError as fault:
            raise InputError(f"Error {number}: {fault}", field="errors") from None
    return cleaned


def clean_severity(error: Mapping[str, Any], severities: Sequence[str]) -> str:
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
