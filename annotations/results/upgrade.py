"""Open a report that was stored under an earlier version of the schema. Its row is left as it is."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

from annotations.results.schema import VERSION, ReportData, ReportDetails

# The JSON of an earlier version has no records to describe it.
Json = Any


def _data_from_1(data: Json) -> None:
    data["versions"] = data.pop("contenders")
    for version in data["versions"]:
        version["system_id"] = version.pop("system")
    data["agreement"].setdefault("ter", None)
    names = ("insertions", "deletions", "substitutions", "shifts", "shifted_tokens", "edits", "tokens")
    for variant in data.get("edits", {}).get("variants", ()):
        variant["counts"] = {pk: dict(zip(names, row, strict=True)) for pk, row in variant["counts"].items()}


def _details_from_1(details: Json) -> None:
    if frequent := details.get("frequent"):
        frequent["sampled"], frequent["edited"] = frequent.pop("from"), frequent.pop("of")


# By the version that each step starts from.
STEPS: dict[int, dict[type, Callable[[Json], None]]] = {
    1: {ReportData: _data_from_1, ReportDetails: _details_from_1}
}


def upgraded(stored: Json, record: type, version: int) -> Json:
    """The JSON of a report's `ReportData` or `ReportDetails`, as the present version would store it."""
    for earlier in range(version, VERSION):
        STEPS[earlier][record](stored := deepcopy(stored))
    return stored
