"""The manager's side of raters' notes, and what a campaign tells its raters."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import ManagerView, UrlField
from annotations.models.campaigns import Campaign
from annotations.models.notes import GuidelineNote, Note, NoteType
from annotations.selectors.guidelines import shown_guidelines
from annotations.selectors.rater.payloads import Term
from annotations.web import access
from annotations.web.records import serializer_for
from annotations.workflow import guidelines, notes
from annotations.workflow.guidelines import MOST_TERMS

VIA = "campaign__project"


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
    queryset = Note.objects.none()
    filterset_class = InboxFilter

    @extend_schema(responses=InboxNoteSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """Raters' comments, questions and skips, and the comments on returned items."""
        listed = access.managed(request, Campaign, pk).notes.select_related("item__translation__segment")
        return self.page(InboxNoteSerializer, listed)


class OneNote(ManagerView):
    @extend_schema(responses=InboxNoteSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """One note."""
        return self.answer(InboxNoteSerializer, access.managed(request, Note, pk, via=VIA))

    @extend_schema(request=ReplySerializer, responses=InboxNoteSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Answer a note, which takes it out of the inbox."""
        note = access.managed(request, Note, pk, via=VIA)
        data = self.valid(ReplySerializer)
        if data["put_back"]:
            notes.put_back(note, data["answer"], by=self.user)
        else:
            notes.answer_note(note, data["answer"])
        return self.answer(InboxNoteSerializer, note)


class ReturnItem(ManagerView):
    @extend_schema(request=ReturnSerializer, responses={201: InboxNoteSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Return a judged item to its rater with a comment."""
        campaign = access.managed(request, Campaign, pk)
        note = notes.return_item(**self.valid(ReturnSerializer, item=campaign.items.all()), by=self.user)
        return self.answer(InboxNoteSerializer, note, 201)


class Guidelines(ManagerView):
    @extend_schema(responses=CampaignGuidelinesSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The guidelines that raters see, their dated notes and the glossary."""
        return self._told(access.managed(request, Campaign, pk))

    @extend_schema(request=CampaignGuidelinesSerializer, responses=CampaignGuidelinesSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Replace the guidelines or the glossary."""
        campaign = access.managed(request, Campaign, pk)
        data = self.valid(CampaignGuidelinesSerializer, partial=True)
        with transaction.atomic():
            if "guidelines" in data:
                guidelines.set_guidelines(campaign, data["guidelines"], by=self.user)
            if "glossary" in data:
                guidelines.set_glossary(campaign, data["glossary"], by=self.user)
        return self._told(campaign)

    def _told(self, campaign: Campaign) -> Response:
        told = {
            "guidelines": shown_guidelines(campaign),
            "glossary": campaign.glossary,
            "notes": campaign.guideline_notes.order_by("pk"),
        }
        return self.answer(CampaignGuidelinesSerializer, told)


class GuidelineNotes(ManagerView):
    @extend_schema(request=TextSerializer, responses={201: GuidelineNoteSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Add a dated note to the guidelines."""
        campaign = access.managed(request, Campaign, pk)
        note = guidelines.add_guideline_note(campaign, self.valid(TextSerializer)["text"], by=self.user)
        return self.answer(GuidelineNoteSerializer, note, 201)


class OneGuidelineNote(ManagerView):
    @extend_schema(responses=GuidelineNoteSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """One dated note on the guidelines."""
        return self.answer(GuidelineNoteSerializer, access.managed(request, GuidelineNote, pk, via=VIA))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Remove a note from the guidelines."""
        guidelines.remove_guideline_note(access.managed(request, GuidelineNote, pk, via=VIA), by=self.user)
        return Response(status=204)
