"""What each rater is to be paid for."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from typing import Annotated

from django.db.models import Q, Sum
from msgspec import Meta

from annotations.models.campaigns import Campaign, Participant
from annotations.models.notes import NoteType
from annotations.models.quality import Tally
from annotations.progress.effort import RaterEffort, count_effort
from annotations.progress.tallies import effort_so_far
from scoring.errors import InputError


@dataclass(frozen=True)
class Period:
    since: Annotated[
        date | None, Meta(title="First day", description="The first day that counts, by UTC.")
    ] = None
    until: Annotated[date | None, Meta(title="Last day", description="The last day that counts.")] = None


def paid_effort(campaign: Campaign, period: Period) -> list[RaterEffort]:
    """Every save, whether or not it still counts, and under the kind `skip` the time on skipped items."""
    since, until = period.since or date.min, period.until or date.max
    if since > until:
        raise InputError("The last day is before the first.", field="until")
    within = Q(
        created_at__range=(datetime.combine(since, time.min, UTC), datetime.combine(until, time.max, UTC))
    )
    if period == Period():
        saves = effort_so_far(campaign, Tally.of(campaign))
    else:
        saves = count_effort(campaign.judgements.filter(within))
    skips = campaign.notes.filter(within, seconds__gt=0).values("rater").annotate(seconds=Sum("seconds"))
    return saves + [RaterEffort(kind=NoteType.SKIP, **row) for row in skips]


def status(participant: Participant) -> str:
    """Empty for a rater who is simply at work."""
    if participant.left_out:
        return "left out"
    if participant.stage == "failed":
        return "failed the test"
    if participant.removed:
        return "removed"
    return {"practice": "in practice", "test": "in the test"}.get(participant.stage, "")
