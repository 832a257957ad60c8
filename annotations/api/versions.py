from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import ManagerView
from annotations.models.corpus import System
from annotations.results.present.versions import VersionInCampaign, versions_of
from annotations.web import access
from annotations.web.records import serializer_for

_FIGURES = "score low high previous change words_needed words_saved hours_needed hours_saved"


class VersionSerializer(serializer_for(VersionInCampaign, only=f"version outputs {_FIGURES}", required=True)):  # type: ignore[misc]
    campaign = serializers.IntegerField(source="campaign.pk")
    protocol = serializers.CharField(source="campaign.protocol")


class SystemHistorySerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    versions = VersionSerializer(many=True)


class SystemHistory(ManagerView):
    @extend_schema(responses=SystemHistorySerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A system's score in each version and campaign, with the work needed and saved."""
        system = access.viewed(request, System, pk)
        return self.answer(SystemHistorySerializer, {"name": system.name, "versions": versions_of(system)})
