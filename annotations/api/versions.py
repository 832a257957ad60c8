from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import ManagerView
from annotations.models.corpus import System
from annotations.results.present.versions import versions_of
from annotations.web import access


class VersionSerializer(serializers.Serializer[Any]):
    version = serializers.CharField()
    campaign = serializers.IntegerField(source="campaign.pk")
    protocol = serializers.CharField(source="campaign.protocol")
    outputs = serializers.ListField(child=serializers.IntegerField())
    score = serializers.FloatField(allow_null=True, help_text="Null until the version is complete.")
    low = serializers.FloatField(allow_null=True)
    high = serializers.FloatField(allow_null=True)
    previous = serializers.CharField(allow_null=True)
    change = serializers.ChoiceField(["better", "worse", "unclear"], allow_null=True)
    words_needed = serializers.IntegerField()
    words_saved = serializers.IntegerField()
    hours_needed = serializers.FloatField()
    hours_saved = serializers.FloatField()


class SystemHistorySerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    versions = VersionSerializer(many=True)


class SystemHistory(ManagerView):
    @extend_schema(responses=SystemHistorySerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A system's score in each version and campaign, with the work needed and saved."""
        system = access.viewed(request, System, pk)
        return self.answer(SystemHistorySerializer, {"name": system.name, "versions": versions_of(system)})
