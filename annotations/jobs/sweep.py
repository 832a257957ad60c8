"""Finds in the database the work that is due. Nothing that writes has to tell a broker."""

import time

from django.utils import timezone

from annotations.models.jobs import Job, JobState
from annotations.selectors.reports import stale_campaigns

# Seconds without a write after which a campaign is refreshed without waiting out its rest.
QUIET = 0.4


class DueRefreshes:
    """Each call gives the arguments for `run_refresh`. It remembers when it first saw each revision."""

    def __init__(self) -> None:
        self.first_seen: dict[tuple[int, int], float] = {}

    def __call__(self) -> list[tuple[int, ...]]:
        stale = stale_campaigns().values_list(
            "pk", "revision", "refresh__turn", "refresh__rest_until", "refresh__error"
        )
        now, clock = timezone.now(), time.monotonic()
        self.first_seen = {row[:2]: self.first_seen.get(row[:2], clock) for row in stale}
        due: list[tuple[int, ...]] = []
        for pk, revision, turn, rest_until, error in stale:
            quiet = clock - self.first_seen[pk, revision] >= QUIET
            if rest_until is None or rest_until <= now or (quiet and not error):
                due.append((pk, turn or 0))
        return due


def due_jobs() -> list[tuple[int, ...]]:
    """The arguments for `run_job`, oldest first. Jobs in hand are among them, in case their worker died."""
    return list(Job.objects.filter(state=JobState.WORKING).order_by("pk").values_list("pk"))
