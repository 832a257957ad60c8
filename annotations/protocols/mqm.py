"""MQM, after Freitag et al.: error spans with a category and a severity from a scheme."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from annotations.models.schemes import Category, Scheme
from annotations.protocols.base import Body, Protocol
from annotations.protocols.spans import clean_severity, clean_spans
from scoring.errors import InputError

GUIDELINES = """\
Read the document, then mark every error in each translation. Judge it as a reader of the document would.

- Mark as few words as show the error, and mark separate errors separately.
- Choose the most exact category. Where two fit, choose the one that makes the error more severe.
- Major: the meaning is changed, or a reader would be misled or confused.
- Minor: a reader would notice it, but the meaning is safe.
- Neutral: a remark or a matter of taste. It does not lower the score.
- Mark an omission in the source, on the words that were left out.

If a translation has no error, confirm it as it is."""


class Mqm(Protocol):
    name = "mqm"
    label = "MQM"
    summary = "Annotators mark errors with a category and a severity."
    guidelines = GUIDELINES
    measure = "errors"
    score_name = "MQM"
    unit = "penalty per segment"
    marks_spans = True
    has_scheme = True

    def clean(self, data: Mapping[str, Any], *, source: str, translation: str, scheme: Scheme | None) -> Body:
        assert scheme is not None
        chosen: list[Category] = []

        def label(error: Mapping[str, Any], place: Body) -> Body:
            category = scheme.category(error.get("category"))
            _check_place(category, place, translation)
            chosen.append(category)
            return {"category": category.name, "severity": _severity(error, category, scheme)}

        errors = clean_spans(data, source, translation, label)
        _check_together(chosen, scheme)
        return {"errors": errors}

    def editor_settings(self, scheme: Scheme | None) -> dict[str, Any]:
        assert scheme is not None
        return {
            "categories": [asdict(category) | {"counts": category.counts} for category in scheme.choices],
            "severities": scheme.severities,
            "max_errors": scheme.max_errors,
        }


def _check_place(category: Category, place: Body, translation: str) -> None:
    if place["side"] != category.side:
        raise InputError(f"{category.name} is marked in the {category.side}.")
    if category.whole and (place["start"], place["end"]) != (0, len(translation)):
        raise InputError(f"{category.name} covers the whole translation, from 0 to {len(translation)}.")


def _severity(error: Mapping[str, Any], category: Category, scheme: Scheme) -> str:
    if not category.severity:
        return clean_severity(error, scheme.severities)
    if error.get("severity") not in (None, "", category.severity):
        clean_severity(error, scheme.severities)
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
