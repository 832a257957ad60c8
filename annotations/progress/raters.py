"""How far a campaign and each of its raters have come, and when they will be done."""

from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from statistics import median
from typing import Any

from django.db.models import Count, Q, Sum
from django.utils import timezone

from annotations.models.campaigns import Campaign
from annotations.models.judgements import WORK_KINDS
from annotations.models.notes import NoteType
from annotations.progress.tallies import SUMMED, Row, tally_of
from annotations.selectors.reports import is_current

# Fewer items than this say nothing about a pace.
FEWEST_FOR_A_PACE = 5
# A rater at this many times the raters' median speed is pointed out.
TOO_FAST = 3
FARTHEST_END = 10 * 365 * 24 * 3600


@dataclass
class Effort:
    """Items judged for the first time, their source words, and the active seconds of every save."""

    items: int = 0
    words: int = 0
    # Of the items whose time is known.
    timed_words: int = 0
    seconds: float = 0
    # A timestamp.
    began: float | None = None

    @classmethod
    def of(cls, rows: Iterable[Row], kinds: Container[str] | None = None) -> "Effort":
        rows = [row for row in rows if kinds is None or row["kind"] in kinds]
        items, words, timed_words, seconds = (sum(row[name] for row in rows) for name in SUMMED)
        return cls(items, words, timed_words, seconds, min((row["began"] for row in rows), default=None))

    @property
    def hours(self) -> float:
        return self.seconds / 3600

    @property
    def words_per_hour(self) -> float | None:
        return self.timed_words / self.hours if self.timed_words else None


@dataclass
class Progress:
    # Judged for this campaign. An item filled with a judgement made for another is `reused`.
    judged: int = 0
    reused: int = 0
    to_do: int = 0
    words_to_do: int = 0
    checks: int = 0
    failed_checks: int = 0
    test_items: int = 0
    test_right: int = 0
    # Items skipped, and comments and questions.
    flags: int = 0
    comments: int = 0
    # Without practice, test and checks.
    work: Effort = field(default_factory=Effort)
    # Of every save and skip.
    active_seconds: float = 0
    too_fast: bool = False
    expected_end: datetime | None = None

    @property
    def dealt(self) -> int:
        return self.judged + self.to_do

    @property
    def words_per_hour(self) -> float | None:
        return self.work.words_per_hour

    @property
    def hours_to_do(self) -> float | None:
        """Of active time."""
        return self.words_to_do / self.words_per_hour if self.words_per_hour else None


@dataclass
class CampaignProgress:
    total: Progress
    # By rater id. It gives empty figures for a rater who has none.
    raters: defaultdict[int, Progress]
    # Items that no rater holds.
    in_pool: int
    # Whether anything has been counted yet, and whether the count covers every save.
    counted: bool
    current: bool
    # Why the last count failed.
    error: str


def campaign_progress(campaign: Campaign) -> CampaignProgress:
    tally = tally_of(campaign)
    notes = campaign.notes.values("rater").annotate(
        flags=Count("item", filter=Q(type=NoteType.SKIP), distinct=True),
        comments=Count("pk", filter=Q(type__in=[NoteType.COMMENT, NoteType.QUESTION])),
        active_seconds=Sum("seconds"),
    )
    counts: list[Row] = [*tally.items, *map(dict, notes)]
    counts_by, effort_by = by_rater(counts), by_rater(tally.effort)
    raters = defaultdict(
        Progress, {pk: _progress(counts_by[pk], effort_by[pk]) for pk in {*counts_by, *effort_by}}
    )
    in_pool = raters.pop(None, Progress()).to_do
    total = _progress(counts, tally.effort)
    # The pace of all together is reached only if nobody's own share takes longer.
    ends = (one.expected_end for one in [total, *raters.values()])
    total.expected_end = max(filter(None, ends), default=None)
    _point_out_haste(list(raters.values()))
    return CampaignProgress(
        total, raters, in_pool, tally.revision > 0, is_current(campaign, tally.revision), tally.error
    )


def by_rater(rows: Iterable[Row]) -> defaultdict[Any, list[Row]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row["rater"]].append(row)
    return grouped


def _progress(counts: list[Row], effort: list[Row]) -> Progress:
    progress = Progress(work=Effort.of(effort, WORK_KINDS), active_seconds=Effort.of(effort).seconds)
    for row in counts:
        for name in row.keys() - {"rater"}:
            figure = "reused" if name == "reuses" else name
            setattr(progress, figure, getattr(progress, figure) + row[name])
    progress.expected_end = _expected_end(progress.work, progress.words_to_do)
    return progress


def _expected_end(work: Effort, words_to_do: int) -> datetime | None:
    """At the pace since the first save, nights and breaks included."""
    if not (words_to_do and work.words and work.began and work.items >= FEWEST_FOR_A_PACE):
        return None
    now = timezone.now().timestamp()
    wait = words_to_do * (now - work.began) / work.words
    wait = max(wait, 3600 * words_to_do / work.words_per_hour if work.words_per_hour else 0)
    return datetime.fromtimestamp(now + wait, UTC) if wait < FARTHEST_END else None


def _point_out_haste(raters: list[Progress]) -> None:
    paced = [(r, r.words_per_hour) for r in raters if r.words_per_hour and r.work.items >= FEWEST_FOR_A_PACE]
    if paced:
        usual = median(speed for _, speed in paced)
        for rater, speed in paced:
            rater.too_fast = speed > TOO_FAST * usual
