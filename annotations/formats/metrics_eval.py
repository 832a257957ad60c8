"""The folders of mt-metrics-eval: sources, documents, references, outputs and scores by language pair."""

import re
from dataclasses import replace

from annotations.formats.records import File, Role
from annotations.languages import known_tag, same_language
from scoring.errors import InputError

_SOURCE = re.compile(r"(?P<root>(?:.*/)?)sources/(?P<pair>(\w+)-(\w+))\.txt")


def select(files: list[File], source_language: str, target_language: str) -> tuple[list[File], list[str]]:
    """The files of one language pair with their roles, and notes. Any other upload is left as it is."""
    found = [match for file in files if (match := _SOURCE.fullmatch(file.name))]
    if not found:
        return files, []
    wanted = [
        match
        for match in found
        if len(found) == 1 or (_fits(match[3], source_language) and _fits(match[4], target_language))
    ]
    if len(wanted) != 1:
        listed = ", ".join(match["root"] + match["pair"] for match in found[:30])
        raise InputError(
            f"The archive holds several test sets: {listed}. "
            "Give the languages of the one to take, or pack it alone.",
            field="source_language",
        )
    root, pair = wanted[0]["root"], re.escape(wanted[0]["pair"])
    layout: list[tuple[str, Role | None]] = [
        (rf"sources/({pair})\.txt", Role.SOURCE),
        (rf"documents/({pair})\.docs", Role.DOCUMENT),
        (rf"references/{pair}\.(.+)\.txt", Role.REFERENCE),
        (rf"system-outputs/{pair}/(.+)\.txt", Role.OUTPUT),
        (rf"(?:human-scores/{pair}\.|metric-scores/{pair}/)(.+)\.(?:seg|sys)\.score", None),
    ]
    chosen: dict[str, File] = {}
    for pattern, role in layout:
        for file in files:
            if match := re.fullmatch(re.escape(root) + pattern, file.name):
                # A reference is among the system outputs too.
                key = match[1] if role in (Role.REFERENCE, Role.OUTPUT) else file.name
                chosen.setdefault(
                    key, replace(file, role=role, system=match[1] if role else "", as_text=bool(role))
                )
    notes = [f"Of the archive's {len(found)} test sets, {root}{wanted[0]['pair']} is taken."]
    return list(chosen.values()), notes if len(found) > 1 else []


def _fits(stated: str, wanted: str) -> bool:
    tag = known_tag(stated)
    return not wanted or bool(tag and same_language(tag, wanted))
