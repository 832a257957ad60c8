"""A campaign's judgements as files."""

from django.http import StreamingHttpResponse
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers

from annotations.api.base import ManagerView, api_url, managed
from annotations.models.campaigns import Campaign
from annotations.results.exports.registry import EXPORTS, export, exports_of
from annotations.results.exports.request import ExportRequest
from annotations.web.downloads import streamed


class ExportSerializer(serializers.Serializer[None]):
    name = serializers.CharField()
    url = serializers.URLField()
    summary = serializers.CharField()
    one_output = serializers.BooleanField(help_text="It needs `output` where the campaign has several.")


class ExportsSerializer(serializers.Serializer[None]):
    next = serializers.URLField(allow_null=True)
    results = ExportSerializer(many=True)


class SelectionSerializer(serializers.Serializer[None]):
    output = serializers.IntegerField(
        required=False, min_value=1, source="output_id", help_text="Only this output."
    )
    rater = serializers.IntegerField(
        required=False, min_value=1, source="rater_id", help_text="Only this rater's work."
    )
    pseudonyms = serializers.BooleanField(
        default=False, help_text="Call the raters rater1, rater2 and so on."
    )


class Exports(ManagerView):
    @managed(Campaign, answer=ExportsSerializer, operation_id="campaigns_export_list")
    def get(self, campaign: Campaign) -> dict[str, object]:
        """The files that a campaign can be exported as."""
        rows = [
            vars(one) | {"url": api_url(self.request, "campaign-export-file", campaign.pk, one.name)}
            for one in exports_of(campaign)
        ]
        return {"next": None, "results": rows}


class ExportFile(ManagerView):
    @managed(
        Campaign,
        query=SelectionSerializer,
        parameters=[OpenApiParameter("name", location="path", enum=[one.name for one in EXPORTS])],
        media_types=["*/*"],
    )
    def get(self, campaign: Campaign, name: str) -> StreamingHttpResponse:
        """Export a campaign. The file is streamed."""
        return streamed(export(ExportRequest(campaign, **self.query()), name))
