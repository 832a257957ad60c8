"""When a campaign's report is computed again, and what happens when that fails."""

import time
from datetime import timedelta
from typing import Any

from django.db.models import F
from django.utils import timezone

from annotations.db import DATABASE_TROUBLE
from annotations.jobs.locks import exclusively
from annotations.jobs.runner import describe_fault
from annotations.models.jobs import Refresh
from annotations.results.compute import refresh
from annotations.selectors.reports import stale_campaigns
from annotations.workflow.rechecks import run_rechecks

# Under a stream of saves a refresh rests nine times as long as it worked, and so takes a tenth of a core.
REST_PER_SECOND = 9
SHORTEST_REST = 1
LONGEST_REST = 60
# A refresh that was begun this often without an end is probably what kills its worker.
SUSPECT_ATTEMPTS = 5
CUT_OFF = "Computing the report was cut off each time it was tried. Check the server's memory and disk."


def run_refresh(campaign_id: int, turn: int) -> None:
    """Does nothing where this turn has been taken, or is being taken elsewhere."""
    with exclusively(f"refresh-{campaign_id}") as won:
        if not won or not stale_campaigns().filter(pk=campaign_id).exists():
            return
        state, _ = Refresh.objects.get_or_create(campaign_id=campaign_id)
        if state.turn != turn:
            return
        if state.attempts >= SUSPECT_ATTEMPTS and not state.error:
            _end_turn(campaign_id, rest=LONGEST_REST, error=CUT_OFF, attempts=SUSPECT_ATTEMPTS - 1)
            return
        Refresh.objects.filter(pk=campaign_id).update(attempts=F("attempts") + 1)
        _attempt(campaign_id, state.attempts)


def _attempt(campaign_id: int, failures: int) -> None:
    started = time.monotonic()
    try:
        run_rechecks(campaign_id)
        refresh.refresh_report(campaign_id)
    except DATABASE_TROUBLE:
        raise  # No fault of the campaign's: the sweep offers it again.
    except Exception as error:
        _end_turn(campaign_id, rest=2 ** min(failures, 10), error=describe_fault(error))
    else:
        _end_turn(campaign_id, rest=(time.monotonic() - started) * REST_PER_SECOND, error="", attempts=0)


def _end_turn(campaign_id: int, *, rest: float, **state: Any) -> None:
    rest_until = timezone.now() + timedelta(seconds=min(max(rest, SHORTEST_REST), LONGEST_REST))
    Refresh.objects.filter(pk=campaign_id).update(turn=F("turn") + 1, rest_until=rest_until, **state)
