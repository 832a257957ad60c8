"""The judgements behind a campaign's numbers."""

from typing import Any

from django import forms
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.utils.urls import replace_query_param

from annotations.api.base import ManagerView, viewed
from annotations.api.paging import Cursor
from annotations.models.campaigns import Campaign
from annotations.results.explorer.cards import cards_of
from annotations.results.explorer.matches import FilteredScore, Matches
from annotations.results.scores.scored_items import load_scored_items, scored_revision
from annotations.selectors.reports import is_current
from annotations.web.explorer_query import IdsField, QueryFields, QueryForm
from annotations.web.records import serializer_for
from scoring.errors import InputError

_TYPES = {forms.FloatField: float, forms.IntegerField: int, forms.BooleanField: bool, IdsField: int}


class JudgedSerializer(serializers.Serializer[Any]):
    item = serializers.IntegerField(source="item.pk")
    id = serializers.UUIDField(source="judgement.uuid")
    rater = serializers.IntegerField(source="judgement.rater_id")
    score = serializers.FloatField(allow_null=True)
    body = serializers.DictField(source="judgement.body")
    reused = serializers.BooleanField(source="item.reused")
    campaign = serializers.IntegerField(source="judgement.campaign_id", help_text="Where it was made.")
    before_review = serializers.DictField(source="reviewed.body", allow_null=True)


class JudgedTranslationSerializer(serializers.Serializer[Any]):
    system = serializers.CharField(source="side.label")
    outputs = serializers.ListField(source="side.output_ids", child=serializers.IntegerField())
    segment = serializers.IntegerField(source="segment.pk")
    document = serializers.IntegerField(source="segment.document_id")
    source = serializers.CharField(source="segment.source")  # type: ignore[assignment]
    translation = serializers.CharField(source="translation.text")
    score = serializers.FloatField(allow_null=True)
    judgements = JudgedSerializer(many=True)


class ExplorerPageSerializer(serializers.Serializer[Any]):
    next = serializers.URLField(allow_null=True)
    count = serializers.IntegerField(help_text="Of translations; with `versus`, of pairs of them.")
    current = serializers.BooleanField(help_text="Whether it covers every save.")
    systems = serializer_for(FilteredScore)(many=True)
    results = JudgedTranslationSerializer(many=True)


class PlaceSerializer(serializers.Serializer[Any]):
    cursor = serializers.IntegerField(
        min_value=0, max_value=10**9, default=0, help_text="As `next` gives it."
    )
    limit = serializers.IntegerField(min_value=1, max_value=Cursor.max_page_size, default=Cursor.page_size)


def _parameters() -> list[Any]:
    return [
        OpenApiParameter(
            name,
            _TYPES.get(type(field), str),
            description=str(field.help_text),
            many=isinstance(field, IdsField),
            enum=[value for value, _ in getattr(field, "choices", ()) if value] or None,
        )
        for name, field in QueryFields().fields.items()
    ]


class CampaignSegments(ManagerView):
    @viewed(Campaign, query=PlaceSerializer, parameters=_parameters(), answer=ExplorerPageSerializer)
    def get(self, campaign: Campaign) -> dict[str, object]:
        """Judged translations, with each system's score under the filter."""
        place = self.query()
        form = QueryForm(self.request.query_params, campaign)
        for name, messages in form.errors.items():
            raise InputError(f"{name}: {messages[0]}", field=name)

        page: dict[str, Any] = {"next": None, "count": 0, "systems": [], "results": []}
        current = is_current(campaign, scored_revision(campaign))
        if (items := load_scored_items(campaign)) is not None:
            matches = Matches(campaign, items, form.outputs, form.as_record())
            start = place["cursor"]
            stop = start + place["limit"]
            page = {
                "next": replace_query_param(self.request.build_absolute_uri(), "cursor", stop)
                if stop < len(matches)
                else None,
                "count": len(matches),
                "systems": matches.scores(),
                "results": cards_of(items, matches[start:stop]),
            }
        return page | {"current": current}
