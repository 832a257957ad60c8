from django.urls import path

from annotations.api import reports
from annotations.views import results, scoring

pages = [
    path("campaigns/<int:pk>/", results.results, name="campaign"),
    path("campaigns/<int:pk>/analysis/", results.analysis, name="campaign-analysis"),
    path("campaigns/<int:pk>/agreement/", results.agreement, name="campaign-agreement"),
    path("campaigns/<int:pk>/report.html", results.report_document, name="campaign-report-file"),
    path("campaigns/<int:pk>/weight-stability/", results.study_weights, name="campaign-stability"),
    path("campaigns/<int:pk>/scoring/", scoring.scoring, name="campaign-scoring"),
]

api = [
    path("campaigns/<int:pk>/report/", reports.CampaignReport.as_view(), name="campaign-report"),
    path("campaigns/<int:pk>/reports/", reports.Reports.as_view(), name="campaign-reports"),
    path("campaigns/<int:pk>/report.html", reports.ReportDocument.as_view(), name="campaign-report-file"),
    path("campaigns/<int:pk>/report/figures/", reports.Figures.as_view(), name="campaign-figures"),
    path(
        "campaigns/<int:pk>/report/figures/<str:name>", reports.FigureFile.as_view(), name="campaign-figure"
    ),
    path(
        "campaigns/<int:pk>/weight-stability/", reports.WeightStability.as_view(), name="campaign-stability"
    ),
    path("campaigns/<int:pk>/scoring/", reports.Scoring.as_view(), name="campaign-scoring"),
    path(
        "campaigns/<int:pk>/scoring/preview/",
        reports.ScoringPreview.as_view(),
        name="campaign-scoring-preview",
    ),
]
