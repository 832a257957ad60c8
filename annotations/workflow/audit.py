"""The record of who changed what. Changes to a campaign are recorded by `revisions.changing`."""

import re
from collections.abc import Iterable

from annotations.db import rows_with
from annotations.models.accounts import AuditEntry
from annotations.models.people import Project, User

# An entry names raters by number, so that it keeps no name of one who is later made anonymous.
RATERS = re.compile(r"(?<=\brater )#\d{1,18}\b|(?<=\braters )#\d{1,18}(?:, #\d{1,18})*\b")
NUMBER = re.compile(r"#(\d+)")


def record(project: Project, action: str, *, by: User | None) -> None:
    project.audit_entries.create(user=by, action=action)


def with_names(project: Project, entries: Iterable[AuditEntry]) -> list[AuditEntry]:
    """For display: each `action` with the raters' present names."""
    entries = list(entries)
    numbers = {
        int(number) for entry in entries for number in NUMBER.findall(" ".join(RATERS.findall(entry.action)))
    }
    names = {
        f"#{pk}": name for pk, name in rows_with(project.raters.values_list("pk", "name"), "pk", numbers)
    }
    for entry in entries:
        entry.action = RATERS.sub(
            lambda listed: ", ".join(names.get(number, number) for number in listed[0].split(", ")),
            entry.action,
        )
    return entries
