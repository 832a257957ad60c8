"""Words and hours: what each rater is to be paid for."""

from datetime import UTC, date, datetime, time

from django.db.models import Q

from annotations.models.campaigns import Campaign, Participant
from annotations.models.judgements import Kind
from annotations.models.notes import NoteType
from annotations.models.quality import Crowd
from annotations.progress.raters import Effort, by_rater
from annotations.progress.tallies import Row, count_effort, count_skips, effort_so_far
from annotations.results.figures.tables import Column, Table
from annotations.selectors.rater_status import completion_code
from scoring.errors import InputError

PARTS: dict[str, list[str]] = {
    "Work": [Kind.WORK],
    "Review": [Kind.REVIEW],
    "From nothing": [Kind.SCRATCH],
    "Practice, test and checks": [Kind.PRACTICE, Kind.TEST, Kind.CHECK],
    "Skipped": [NoteType.SKIP],
}


def pay_table(campaign: Campaign, since: date | None = None, until: date | None = None) -> Table:
    """Everyone who saved anything here, whether or not their work still counts."""
    effort = _effort_between(campaign, since, until)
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
            for kinds in parts.values():
                row += _words_and_hours(Effort.of(own, kinds))
            rows.append(row)
    note = "Source words and active time. A judgement counts once, however often it is reused or corrected."
    return Table("words-and-hours", "Words and hours", columns, rows, note)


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


def _effort_between(campaign: Campaign, since: date | None, until: date | None) -> list[Row]:
    """Both days count, by UTC."""
    if since and until and since > until:
        raise InputError("The last day is before the first.", field="until")
    first = datetime.combine(since or date.min, time.min, UTC)
    last = datetime.combine(until or date.max, time.max, UTC)
    within = Q(created_at__range=(first, last))
    saves = count_effort(campaign.judgements.filter(within)) if since or until else effort_so_far(campaign)
    return saves + count_skips(campaign.notes.filter(within))
