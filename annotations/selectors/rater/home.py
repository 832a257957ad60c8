"""What waits for a rater, for their home page."""

from typing import NamedTuple

from django.db.models import Case, Q, When

from annotations.languages import display_name
from annotations.masks import mask
from annotations.models.notes import Note, NoteType
from annotations.models.people import Rater
from annotations.protocols import PROTOCOLS
from annotations.selectors.rater.payloads import TaskCounts
from annotations.selectors.rater.tasks import task_url
from annotations.selectors.rater.work import RaterInCampaign, campaigns_of

# The editor's arrows reach every document; the page lists those around the rater's place.
DOCUMENTS_LISTED = 200
MESSAGES_LISTED = 20


class ListedDocument(NamedTuple):
    number: int
    url: str
    counts: TaskCounts


class CampaignCard:
    def __init__(self, work: RaterInCampaign) -> None:
        campaign, counts = work.campaign, list(work.counts.values())
        self.campaign, self.status = campaign, work.status
        self.protocol = PROTOCOLS[campaign.protocol].label
        self.languages = [display_name(campaign.source_language), display_name(campaign.target_language)]
        self.total = sum(task["items"] for task in counts)
        self.done = self.total - sum(task["open"] for task in counts)
        self.can_work = self.done < self.total or work.status.may_take
        reached = next((index for index, task in enumerate(counts) if task["open"]), len(counts))
        first = max(0, min(reached - DOCUMENTS_LISTED // 2, len(counts) - DOCUMENTS_LISTED))
        self.documents = [
            ListedDocument(number, task_url(pk, work.rater.pk), work.counts[pk])
            for number, pk in enumerate(list(work.counts)[first : first + DOCUMENTS_LISTED], first + 1)
        ]
        self.next = next((document.url for document in self.documents if document.counts["open"]), None)
        self.messages = _messages(work) if counts else []
        self.notes = list(campaign.guideline_notes.order_by("-pk")) if work.status.kinds else []


def overview(rater: Rater) -> list[CampaignCard]:
    """The campaigns with work first, then the newest."""
    cards = [
        CampaignCard(RaterInCampaign(campaign, rater)) for campaign in campaigns_of(rater).order_by("-pk")
    ]
    return sorted(cards, key=lambda card: not card.can_work)


def _messages(work: RaterInCampaign) -> list[tuple[Note, str]]:
    """Items that are still returned, and the latest answers, each with the link to its segment."""
    notes = work.rater.notes.filter(item__in=work.items, campaign=work.campaign).select_related("item")
    from_manager = Q(type=NoteType.RETURN, item__in=work.items.returned()) | ~Q(answer="")
    returned_first = notes.filter(from_manager).order_by(
        Case(When(type=NoteType.RETURN, then=0), default=1), "-pk"
    )
    return [
        (note, f"{task_url(note.item.task_id or 0, work.rater.pk)}#{mask(note.item_id)}")
        for note in returned_first[:MESSAGES_LISTED]
    ]
