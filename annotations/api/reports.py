"""A campaign's report, its tables and charts as files, and its scoring profile."""

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api import report_serializers as shapes
from annotations.api.base import ManagerView, api_url
from annotations.api.jobs import JobSerializer
from annotations.models.campaigns import Campaign
from annotations.models.reports import Report
from annotations.protocols import PROTOCOLS
from annotations.results.compute.stability import request_stability
from annotations.results.present.document import existing, report_file
from annotations.results.present.sections import all_sections, figures_of
from annotations.results.present.summary import summary
from annotations.results.questions.error_spans.weights import reweighed
from annotations.results.stored import StoredReport, marked_errors, read_report
from annotations.selectors.profile import Profile
from annotations.web import access
from annotations.web.downloads import attachment, figure_file
from annotations.workflow.rescoring import check_profile, set_profile


class ReportView(ManagerView):
    def read(self, campaign: Campaign) -> StoredReport | None:
        query = self.query(shapes.ReportQuerySerializer)
        return read_report(campaign, query.get("report"), query["group"])

    def stored(self, pk: int) -> StoredReport:
        return existing(self.read(access.viewed(self.request, Campaign, pk)))


class CampaignReport(ReportView):
    upload_methods = ["GET"]

    @extend_schema(
        summary="Scores, ranking and agreement",
        parameters=[shapes.RankingQuerySerializer],
        responses=shapes.CampaignReportSerializer,
    )
    def get(self, request: Request, pk: int) -> Response:
        campaign = access.viewed(request, Campaign, pk)
        found = summary(campaign, self.read(campaign), request.query_params.get("view", ""))
        return self.answer(shapes.CampaignReportSerializer, found)


class Reports(ManagerView):
    queryset = Report.objects.none()

    @extend_schema(
        summary="The running and the final reports", responses=shapes.StoredReportSerializer(many=True)
    )
    def get(self, request: Request, pk: int) -> Response:
        reports = access.viewed(request, Campaign, pk).reports.only("campaign", "final", "created_at")
        return self.page(shapes.StoredReportSerializer, reports)


class ReportDocument(ReportView):
    @extend_schema(
        summary="The whole report as one HTML file",
        operation_id="campaigns_report_document",
        parameters=[shapes.ReportQuerySerializer],
        responses={(200, "text/html"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, pk: int) -> HttpResponse:
        return attachment(*report_file(self.stored(pk)))


class Figures(ReportView):
    @extend_schema(
        summary="The report's tables and charts",
        operation_id="campaigns_report_figures_list",
        parameters=[shapes.ReportQuerySerializer],
        responses=shapes.FigureListSerializer,
    )
    def get(self, request: Request, pk: int) -> Response:
        query = request.query_params.urlencode()
        start, end = api_url(request, "campaign-figures", pk), query and f"?{query}"
        figures = [
            vars(one) | {"files": {ending: f"{start}{one.key}.{ending}{end}" for ending in one.formats}}
            for one in figures_of(all_sections(self.stored(pk)))
        ]
        return self.answer(shapes.FigureListSerializer, {"results": figures})


class FigureFile(ReportView):
    @extend_schema(
        summary="A table as CSV or LaTeX, or a chart as SVG",
        parameters=[shapes.ReportQuerySerializer],
        responses={
            (200, kind): OpenApiTypes.BINARY for kind in ("text/csv", "application/x-tex", "image/svg+xml")
        },
    )
    def get(self, request: Request, pk: int, name: str) -> HttpResponse:
        return figure_file(figures_of(all_sections(self.stored(pk))), name)


class WeightStability(ManagerView):
    @extend_schema(summary="Run the study of the Major weight", request=None, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        return self.answer(
            JobSerializer, request_stability(access.managed(request, Campaign, pk), by=self.user), 202
        )


class Scoring(ManagerView):
    @extend_schema(summary="The scoring profile", responses=shapes.ScoringProfileSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return Response(_profile(access.viewed(request, Campaign, pk)))

    @extend_schema(
        summary="Change the scoring profile, which only rescores",
        request=shapes.ScoringProfileSerializer,
        responses=shapes.ScoringProfileSerializer,
    )
    def patch(self, request: Request, pk: int) -> Response:
        campaign = access.managed(request, Campaign, pk)
        set_profile(
            campaign,
            self.valid(shapes.ScoringProfileSerializer, partial=True),
            marked_errors(campaign),
            by=self.user,
        )
        return Response(_profile(campaign))


class ScoringPreview(ManagerView):
    @extend_schema(
        summary="The effect of other weights, with nothing stored",
        request=shapes.WeightsSerializer,
        responses=shapes.EffectSerializer,
    )
    def post(self, request: Request, pk: int) -> Response:
        campaign = access.managed(request, Campaign, pk)
        weights = check_profile(
            campaign, self.valid(shapes.WeightsSerializer), marked_errors(campaign)
        ).weights
        return self.answer(shapes.EffectSerializer, {"systems": reweighed(read_report(campaign), weights)})


def _profile(campaign: Campaign) -> dict[str, object]:
    settings = {**Profile.of(campaign).to_json(), "synonyms": campaign.project.synonyms}
    return {name: settings[name] for name in PROTOCOLS[campaign.protocol].profile_settings}
