"""A campaign's judgements as files."""

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import ManagerView, api_url
from annotations.models.campaigns import Campaign
from annotations.results.exports.registry import EXPORTS, export, exports_of
from annotations.results.exports.request import ExportRequest
from annotations.web import access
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
    @extend_schema(operation_id="campaigns_export_list", responses=ExportsSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The files that a campaign can be exported as."""
        offered = exports_of(access.managed(request, Campaign, pk))
        rows = [
            vars(one) | {"url": api_url(request, "campaign-export-file", pk, one.name)} for one in offered
        ]
        return self.answer(ExportsSerializer, {"next": None, "results": rows})


class ExportFile(ManagerView):
    @extend_schema(
        parameters=[
            SelectionSerializer,
            OpenApiParameter("name", location="path", enum=[one.name for one in EXPORTS]),
        ],
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, pk: int, name: str) -> StreamingHttpResponse:
        """Export a campaign. The file is streamed."""
        campaign = access.managed(request, Campaign, pk)
        return streamed(export(ExportRequest(campaign, **self.query(SelectionSerializer)), name))
