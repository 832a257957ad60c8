"""The manager's side of raters' notes, and what a campaign tells its raters."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django_filters import rest_framework as filters
from rest_framework import serializers

from annotations.api.base import ManagerView, UrlField, managed
from annotations.models.campaigns import Campaign
from annotations.models.notes import GuidelineNote, Note, NoteType
from annotations.selectors.guidelines import shown_guidelines
from annotations.selectors.rater.payloads import Term
from annotations.web.records import serializer_for
from annotations.workflow import guidelines, notes
from annotations.workflow.guidelines import MOST_TERMS


class InboxNoteSerializer(serializers.ModelSerializer[Note]):
    url = UrlField("note")
    kind = serializers.CharField(source="item.kind", help_text="The item's.")
    source = serializers.CharField(source="item.translation.segment.source")  # type: ignore[assignment]
    translation = serializers.CharField(source="item.translation.text")

    class Meta:
        model = Note
        fields = [
            *("id", "url", "type", "rater", "text", "answer", "handled", "created_at"),
            *("item", "kind", "source", "translation"),
        ]


class InboxFilter(filters.FilterSet):
    type = filters.ChoiceFilter(choices=NoteType.choices)
    rater = filters.NumberFilter("rater_id")
    waiting = filters.BooleanFilter(method="by_waiting", help_text="Whether it waits for the manager.")

    def by_waiting(self, listed: Any, name: str, waiting: bool) -> QuerySet[Note]:
        return listed.waiting() if waiting else listed.exclude(pk__in=listed.waiting())


class ReplySerializer(serializers.Serializer[Any]):
    answer = serializers.CharField(default="", allow_blank=True, help_text="Empty marks the note as read.")
    put_back = serializers.BooleanField(default=False, help_text="Open a skipped item again.")


class TextSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()


class ReturnSerializer(TextSerializer):
    item = serializers.IntegerField()


class GuidelineNoteSerializer(serializers.ModelSerializer[GuidelineNote]):
    url = UrlField("guideline-note")

    class Meta:
        model = GuidelineNote
        fields = ["id", "url", "text", "created_at"]


class CampaignGuidelinesSerializer(serializers.Serializer[Any]):
    guidelines = serializers.CharField(allow_blank=True, help_text="Send it empty for the default.")
    glossary = serializer_for(Term)(many=True, max_length=MOST_TERMS)
    notes = GuidelineNoteSerializer(many=True, read_only=True)


class Inbox(ManagerView):
    filterset_class = InboxFilter

    @managed(Campaign, page=InboxNoteSerializer)
    def get(self, campaign: Campaign) -> QuerySet[Note]:
        """Raters' comments, questions and skips, and the comments on returned items."""
        return campaign.notes.select_related("item__translation__segment")


class OneNote(ManagerView):
    @managed(Note, answer=InboxNoteSerializer)
    def get(self, note: Note) -> Note:
        """One note."""
        return note

    @managed(Note, body=ReplySerializer, answer=InboxNoteSerializer)
    def patch(self, note: Note) -> Note:
        """Answer a note, which takes it out of the inbox."""
        data = self.body()
        if data["put_back"]:
            notes.put_back(note, data["answer"], by=self.user)
        else:
            notes.answer_note(note, data["answer"])
        return note


class ReturnItem(ManagerView):
    @managed(Campaign, body=ReturnSerializer, answer=InboxNoteSerializer, status=201)
    def post(self, campaign: Campaign) -> Note:
        """Return a judged item to its rater with a comment."""
        return notes.return_item(**self.body(item=campaign.items.all()), by=self.user)


class Guidelines(ManagerView):
    @managed(Campaign, answer=CampaignGuidelinesSerializer)
    def get(self, campaign: Campaign) -> dict[str, object]:
        """The guidelines that raters see, their dated notes and the glossary."""
        return self._told(campaign)

    @managed(Campaign, body=CampaignGuidelinesSerializer, answer=CampaignGuidelinesSerializer)
    def patch(self, campaign: Campaign) -> dict[str, object]:
        """Replace the guidelines or the glossary."""
        data = self.body(partial=True)
        with transaction.atomic():
            if "guidelines" in data:
                guidelines.set_guidelines(campaign, data["guidelines"], by=self.user)
            if "glossary" in data:
                guidelines.set_glossary(campaign, data["glossary"], by=self.user)
        return self._told(campaign)

    def _told(self, campaign: Campaign) -> dict[str, object]:
        return {
            "guidelines": shown_guidelines(campaign),
            "glossary": campaign.glossary,
            "notes": campaign.guideline_notes.order_by("pk"),
        }


class GuidelineNotes(ManagerView):
    @managed(Campaign, body=TextSerializer, answer=GuidelineNoteSerializer, status=201)
    def post(self, campaign: Campaign) -> GuidelineNote:
        """Add a dated note to the guidelines."""
        return guidelines.add_guideline_note(campaign, self.body()["text"], by=self.user)


class OneGuidelineNote(ManagerView):
    @managed(GuidelineNote, answer=GuidelineNoteSerializer)
    def get(self, note: GuidelineNote) -> GuidelineNote:
        """One dated note on the guidelines."""
        return note

    @managed(GuidelineNote)
    def delete(self, note: GuidelineNote) -> None:
        """Remove a note from the guidelines."""
        guidelines.remove_guideline_note(note, by=self.user)
