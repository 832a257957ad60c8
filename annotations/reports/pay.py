"""Words and hours: what each rater is owed for, and whether post-editing is cheaper than translating."""

from datetime import UTC, date, datetime, time
from statistics import fmean
from typing import Any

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


def scratch_table(campaign: Campaign, effort: list[Row]) -> Table | None:
    """Only raters who did both are compared, as people differ more than the two ways of working do."""
    pairs = {
        pk: (Effort.of(own, [Kind.WORK]), Effort.of(own, [Kind.SCRATCH]))
        for pk, own in by_rater(effort).items()
    }
    both = [pk for pk, pair in pairs.items() if all(one.words_per_hour for one in pair)]
    if not both:
        return None
    names = dict(
        campaign.participants.filter(rater__in=both, left_out=False).values_list("rater", "rater__name")
    )
    rows = [_comparison(name, *pairs[pk]) for pk, name in sorted(names.items())]
    columns = [
        Column("Rater"),
        *(
            Column(label, 0, group=way)
            for way in ("Post-editing", "From nothing")
            for label in ("Words", "Words an hour")
        ),
        Column("Time saved", 0, percent=True),
    ]
    if len(rows) > 1:
        rows.append(["Mean of the raters", "", "", "", "", fmean(row[-1] for row in rows)])
    note = "The time that post-editing saves on a word. The two ways were timed on different documents."
    return Table(
        "post-editing-or-translating", "Post-editing against translating from nothing", columns, rows, note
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


def _comparison(name: str, edited: Effort, scratch: Effort) -> list[Any]:
    saved = 1 - (edited.seconds / edited.timed_words) / (scratch.seconds / scratch.timed_words)
    return [name, edited.words, edited.words_per_hour, scratch.words, scratch.words_per_hour, saved]
