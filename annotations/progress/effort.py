"""Words and time, by rater and kind of work."""

from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, F, Max, Min, Q, QuerySet, Sum


@dataclass
class Effort:
    """Items judged for the first time, their source words, and the active seconds of every save."""

    items: int = 0
    words: int = 0
    seconds: float = 0
    # Of the work whose `total_seconds` is known. A speed is made of these alone.
    timed_words: int = 0
    timed_seconds: float = 0
    # The timestamp of the first save.
    began: float | None = None

    @property
    def hours(self) -> float:
        return self.seconds / 3600

    @property
    def words_per_hour(self) -> float | None:
        return 3600 * self.timed_words / self.timed_seconds if self.timed_words else None


@dataclass(kw_only=True)
class RaterEffort(Effort):
    rater: int
    kind: str
    # The id of the last judgement that it covers.
    newest: int = 0


def count_effort(judgements: QuerySet[Any]) -> list[RaterEffort]:
    """One for each rater and kind. A correction adds its seconds, and neither an item nor words."""
    first, words = Q(replaces=None), "translation__segment__words"
    first_with_time = Q(total_seconds__gt=0, total_seconds=F("seconds"))
    rows = (
        judgements.values("rater", "kind")
        .order_by()
        .annotate(
            items=Count("pk", filter=first),
            words=Sum(words, filter=first, default=0),
            timed_words=Sum(words, filter=first_with_time, default=0),
            timed_seconds=Sum("seconds", filter=Q(total_seconds__isnull=False), default=0),
            seconds=Sum("seconds", default=0),
            began=Min("created_at"),
            newest=Max("pk"),
        )
    )
    return [RaterEffort(**{**row, "began": row["began"].timestamp()}) for row in rows]


def total_effort(parts: Iterable[RaterEffort], kinds: Container[str] | None = None) -> Effort:
    parts = [part for part in parts if kinds is None or part.kind in kinds]
    return Effort(
        items=sum(part.items for part in parts),
        words=sum(part.words for part in parts),
        seconds=sum(part.seconds for part in parts),
        timed_words=sum(part.timed_words for part in parts),
        timed_seconds=sum(part.timed_seconds for part in parts),
        began=min((part.began for part in parts if part.began), default=None),
    )


def by_rater(parts: Iterable[RaterEffort]) -> defaultdict[int, list[RaterEffort]]:
    grouped = defaultdict(list)
    for part in parts:
        grouped[part.rater].append(part)
    return grouped
