"""What the API takes and gives about reports and scoring."""

from typing import Any

from rest_framework import serializers

from annotations.models.reports import Report
from annotations.results.present.summary import ReportSummary
from annotations.results.questions.error_spans.weights import Reweighed
from annotations.results.stored import ReportChoice
from annotations.selectors.profile import ScoringProfile
from annotations.web.records import serializer_for

CampaignReportSerializer = serializer_for(ReportSummary, "CampaignReport")
ReportQuerySerializer = serializer_for(ReportChoice, only="report group")
RankingQuerySerializer = serializer_for(ReportChoice)


class StoredReportSerializer(serializers.ModelSerializer):
    computed_at = serializers.DateTimeField(source="created_at")

    class Meta:
        model = Report
        fields = ["id", "final", "computed_at"]


class FigureSerializer(serializers.Serializer):
    key = serializers.CharField()
    title = serializers.CharField()
    note = serializers.CharField()
    files = serializers.DictField(
        child=serializers.URLField(), help_text="By extension: `csv`, `tex` or `svg`."
    )


class FigureListSerializer(serializers.Serializer):
    next = serializers.URLField(allow_null=True)
    results = FigureSerializer(many=True)


class ScoringProfileSerializer(serializer_for(ScoringProfile)):  # type: ignore[misc]
    def validate(self, attrs: Any) -> Any:
        """A misspelt setting would otherwise leave the scores as they were, without a word."""
        if unknown := sorted(set(self.initial_data) - set(self.fields)):
            raise serializers.ValidationError({unknown[0]: "There is no such setting."})
        return attrs


WeightsSerializer = serializer_for(ScoringProfile, "Weights", only="weights", required=True)


class EffectSerializer(serializers.Serializer):
    systems = serializer_for(Reweighed)(many=True)
