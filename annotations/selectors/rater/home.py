"""What waits for a rater, for their home page."""

from typing import Any

from django.db.models import Case, Q, When

from annotations.languages import display_name
from annotations.masks import mask
from annotations.models.notes import NoteType
from annotations.models.people import Rater
from annotations.protocols import PROTOCOLS
from annotations.selectors.rater.tasks import task_url
from annotations.selectors.rater.work import Work, campaigns_of

# The editor's arrows reach every document; the page lists those around the rater's place.
DOCUMENTS_LISTED = 200
MESSAGES_LISTED = 20


def overview(rater: Rater) -> list[dict[str, Any]]:
    """One entry for each campaign: those with work first, then the newest."""
    cards = [_card(Work(campaign, rater)) for campaign in campaigns_of(rater).order_by("-pk")]
    return sorted(cards, key=lambda card: not card["can_work"])


def _card(work: Work) -> dict[str, Any]:
    counts = work.counts
    total, waiting = (sum(row[name] for row in counts) for name in ("items", "open"))
    place = next((number for number, row in enumerate(counts) if row["open"]), len(counts))
    first = max(0, min(place - DOCUMENTS_LISTED // 2, len(counts) - DOCUMENTS_LISTED))
    return {
        "campaign": work.campaign,
        "protocol": PROTOCOLS[work.campaign.protocol].label,
        "languages": [
            display_name(work.campaign.source_language),
            display_name(work.campaign.target_language),
        ],
        "status": work.status,
        "total": total,
        "open": waiting,
        "done": total - waiting,
        "can_work": bool(waiting) or work.status.may_take,
        "next": task_url(counts[place]["task"], work.rater.pk) if waiting else None,
        "documents": [
            row | {"number": number, "url": task_url(row["task"], work.rater.pk)}
            for number, row in enumerate(counts[first : first + DOCUMENTS_LISTED], first + 1)
        ],
        "messages": _messages(work) if counts else [],
        "notes": list(work.campaign.guideline_notes.order_by("-pk")) if work.status.kinds else [],
    }


def _messages(work: Work) -> list[dict[str, Any]]:
    """Items that are still returned, and the latest answers."""
    notes = work.rater.notes.filter(item__in=work.items, campaign=work.campaign).select_related("item")
    from_manager = Q(type=NoteType.RETURN, item__in=work.items.returned()) | ~Q(answer="")
    return [
        {"note": note, "url": f"{task_url(note.item.task_id or 0, work.rater.pk)}#{mask(note.item_id)}"}
        for note in notes.filter(from_manager).order_by(
            Case(When(type=NoteType.RETURN, then=0), default=1), "-pk"
        )[:MESSAGES_LISTED]
    ]
