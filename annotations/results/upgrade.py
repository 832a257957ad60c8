"""Open a report that was stored under an earlier version of the schema. Its row is left as it is."""

from typing import Any

from annotations.results.schema import ReportDetails

# The JSON of an earlier version has no records to describe it.
Json = Any


def upgraded(stored: Json, record: type, version: int) -> Json:
    """The JSON of a report's `ReportData` or `ReportDetails`, as the present version would store it."""
    if version < 2:
        stored = _details_from_1(stored) if record is ReportDetails else _data_from_1(stored)
    return stored


def _data_from_1(data: Json) -> Json:
    versions = [one | {"system_id": one["system"]} for one in data["contenders"]]
    data = data | {"versions": versions, "agreement": {"ter": None} | data["agreement"]}
    if edits := data.get("edits"):
        data["edits"] = edits | {"variants": list(map(_with_named_counts, edits["variants"]))}
    return data


def _with_named_counts(variant: Json) -> Json:
    names = ("insertions", "deletions", "substitutions", "shifts", "shifted_tokens", "edits", "tokens")
    return variant | {
        "counts": {pk: dict(zip(names, row, strict=True)) for pk, row in variant["counts"].items()}
    }


def _details_from_1(details: Json) -> Json:
    if frequent := details.get("frequent"):
        return details | {"frequent": frequent | {"sampled": frequent["from"], "edited": frequent["of"]}}
    return details
