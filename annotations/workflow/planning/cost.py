"""What a campaign or a further output asks of people."""

from collections.abc import Iterable
from dataclasses import dataclass

from annotations.models.campaigns import Campaign
from annotations.models.judgements import Judgement, Kind
from annotations.workflow.planning.wants import Want

# Mayor et al. post-edited at this speed.
PAPER_WORDS_PER_HOUR = 350
RECENT_JUDGEMENTS = 5_000


@dataclass
class Cost:
    """Items and their source words. A `shared` item waits on an identical text that is to do."""

    words_per_hour: float
    # Whether that speed is the project's own.
    measured: bool
    items: int = 0
    words: int = 0
    reused: int = 0
    reused_words: int = 0
    shared: int = 0
    shared_words: int = 0
    to_do: int = 0
    to_do_words: int = 0
    hours: float = 0
    hours_saved: float = 0


def measured_speed(campaign: Campaign) -> float | None:
    """Source words an hour over the project's latest timed work in this protocol."""
    alike = Campaign.objects.filter(project=campaign.project_id, protocol=campaign.protocol, imported=False)
    timed = Judgement.objects.filter(campaign__in=list(alike.values_list("pk", flat=True)), kind=Kind.WORK)
    # Chosen apart from the join, which PostgreSQL might otherwise make for every judgement.
    latest = timed.filter(seconds__gt=0).order_by("-pk").values("pk")[:RECENT_JUDGEMENTS]
    rows = list(
        Judgement.objects.filter(pk__in=latest).values_list(
            "seconds", "translation__segment__words", "replaces"
        )
    )
    words = sum(words for _, words, replaces in rows if replaces is None)
    return 3600 * words / sum(seconds or 0 for seconds, _, _ in rows) if words else None


def cost_of(matched: Iterable[Want], speed: float | None) -> Cost:
    """The cost of items that `reuse.match` has seen."""
    cost = Cost(words_per_hour=speed or PAPER_WORDS_PER_HOUR, measured=speed is not None)
    for want in matched:
        if not want.live:
            continue
        cost.items += 1
        cost.words += want.words
        if want.reused:
            cost.reused += 1
            cost.reused_words += want.words
        elif want.rivals:
            cost.to_do += 1
            cost.to_do_words += want.words
        else:
            cost.shared += 1
            cost.shared_words += want.words
    cost.hours = cost.to_do_words / cost.words_per_hour
    cost.hours_saved = (cost.words - cost.to_do_words) / cost.words_per_hour
    return cost
