from typing import Any

from rest_framework import serializers

from annotations.api.base import ManagerView, viewed
from annotations.models.corpus import System
from annotations.results.present.versions import VersionInCampaign, versions_of
from annotations.web.records import serializer_for

_FIGURES = "score low high previous change words_needed words_saved hours_needed hours_saved"


class VersionSerializer(serializer_for(VersionInCampaign, only=f"version outputs {_FIGURES}", required=True)):  # type: ignore[misc]
    campaign = serializers.IntegerField(source="campaign.pk")
    protocol = serializers.CharField(source="campaign.protocol")


class SystemHistorySerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    versions = VersionSerializer(many=True)


class SystemHistory(ManagerView):
    @viewed(System, answer=SystemHistorySerializer)
    def get(self, system: System) -> dict[str, object]:
        """A system's score in each version and campaign, with the work needed and saved."""
        return {"name": system.name, "versions": versions_of(system)}
