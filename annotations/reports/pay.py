"""Words and hours: what each rater is owed for, and whether post-editing is cheaper than translating."""

from datetime import UTC, date, datetime, time
from statistics import fmean
from typing import NamedTuple

from annotations.models.campaigns import Campaign, Participant
from annotations.models.judgements import Kind
from annotations.models.quality import Crowd
from annotations.reports.progress import Effort, by_rater
from annotations.reports.tables import Column, Table
from annotations.reports.tallies import Row, count_effort, effort_so_far
from annotations.workflow.standing import completion_code
from scoring.errors import InputError

PARTS = {
    "Work": [Kind.WORK],
    "Review": [Kind.REVIEW],
    "From nothing": [Kind.SCRATCH],
    "Practice, test and checks": [Kind.PRACTICE, Kind.TEST, Kind.CHECK],
}


class Speeds(NamedTuple):
    rater: int
    name: str
    edited: Effort
    scratch: Effort

    @property
    def time_saved(self) -> float:
        edited, scratch = (way.seconds / way.timed_words for way in (self.edited, self.scratch))
        return 1 - edited / scratch


def effort_between(campaign: Campaign, since: date | None = None, until: date | None = None) -> list[Row]:
    """Both days count, by UTC."""
    if not since and not until:
        return effort_so_far(campaign)
    if since and until and since > until:
        raise InputError("The last day is before the first.", field="until")
    period = (
        datetime.combine(since or date.min, time.min, UTC),
        datetime.combine(until or date.max, time.max, UTC),
    )
    return count_effort(campaign.judgements.filter(created_at__range=period))


def pay_table(campaign: Campaign, effort: list[Row]) -> Table:
    """Everyone who saved anything here, whether or not their work still counts."""
    parts = {name: kinds for name, kinds in PARTS.items() if any(row["kind"] in kinds for row in effort)}
    parts = parts if len(parts) > 1 else {}
    crowd = Crowd.objects.filter(campaign=campaign).first()
    columns = [Column("Rater"), Column("Group"), Column("Status")]
    columns += [Column("Worker id"), Column("Completion code")] if crowd else []
    columns += [Column("Items", 0), Column("Words", 0), Column("Hours", 2)]
    columns += [
        column
        for name in parts
        for column in (Column("Words", 0, group=name), Column("Hours", 2, group=name))
    ]
    worked = by_rater(effort)
    rows = []
    for participant in campaign.participants.select_related("rater").order_by("pk"):
        rater = participant.rater
        if own := worked.get(rater.pk):
            row: list[object] = [rater.name, rater.group, status(participant)]
            if crowd:
                row += [rater.worker_id, completion_code(crowd, rater) if rater.worker_id else ""]
            row += [Effort.of(own).items, *_words_and_hours(Effort.of(own))]
            rows.append(
                row + [cell for kinds in parts.values() for cell in _words_and_hours(Effort.of(own, kinds))]
            )
    note = "Source words and active time. A judgement counts once, however often it is reused or corrected."
    return Table("words-and-hours", "Words and hours", columns, rows, note)


def against_translating(campaign: Campaign, effort: list[Row]) -> list[Speeds]:
    """Only raters who did both are compared, as people differ more than the two ways of working do."""
    worked = by_rater(effort)
    translators = {row["rater"] for row in effort if row["kind"] == Kind.SCRATCH}
    counting = campaign.participants.filter(rater__in=translators, left_out=False).order_by("pk")
    speeds = (
        Speeds(pk, name, Effort.of(worked[pk], [Kind.WORK]), Effort.of(worked[pk], [Kind.SCRATCH]))
        for pk, name in counting.values_list("rater", "rater__name")
    )
    return [one for one in speeds if one.edited.words_per_hour and one.scratch.words_per_hour]


def scratch_table(campaign: Campaign, effort: list[Row]) -> Table:
    speeds = against_translating(campaign, effort)
    rows: list[list[object]] = [
        [
            s.name,
            s.edited.words,
            s.edited.words_per_hour,
            s.scratch.words,
            s.scratch.words_per_hour,
            s.time_saved,
        ]
        for s in speeds
    ]
    if len(speeds) > 1:
        rows.append(["Mean of the raters", "", "", "", "", fmean(one.time_saved for one in speeds)])
    ways = ("Post-editing", "From nothing")
    measures = [Column(label, 0, group=way) for way in ways for label in ("Words", "Words an hour")]
    return Table(
        "post-editing-or-translating",
        "Post-editing against translating from nothing",
        [Column("Rater"), *measures, Column("Time saved", 0, percent=True)],
        rows,
        "The time that post-editing saves on a word. The two ways were timed on different documents.",
    )


def status(participant: Participant) -> str:
    """Empty for a rater who is simply at work."""
    if participant.left_out:
        return "left out"
    if participant.stage == "failed":
        return "failed the test"
    if participant.removed:
        return "removed"
    return {"practice": "in practice", "test": "in the test"}.get(participant.stage, "")


def _words_and_hours(effort: Effort) -> list[float | None]:
    return [effort.words, round(effort.hours, 3) if effort.seconds or not effort.items else None]
