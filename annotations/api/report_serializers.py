"""The shapes of a report and of a scoring profile. What is undefined is null."""

from typing import Any

from rest_framework import serializers
from rest_framework.serializers import (
    BooleanField,
    CharField,
    FloatField,
    IntegerField,
    ListField,
    Serializer,
)

from annotations.models.reports import Report
from scoring.ter.settings import TOKENIZERS


def figure(meaning: str = "") -> FloatField:
    return FloatField(allow_null=True, help_text=meaning or None)


class ReportQuerySerializer(Serializer):
    report = IntegerField(required=False, help_text="The id of a final report. By default the latest report.")
    group = CharField(default="", allow_blank=True, help_text="Only the judgements of this group's raters.")


class RankingQuerySerializer(ReportQuerySerializer):
    view = CharField(
        default="", allow_blank=True, help_text="One of the report's `views`. By default the raw scores."
    )


class DifferenceSerializer(Serializer):
    difference = FloatField(help_text="On the segments that both have; never negative.")
    p = FloatField()
    mixed_raters = BooleanField(help_text="The two were judged by different mixes of raters.")
    corrected_p = figure("With mixed raters: p after z-scoring by rater.")
    significant = BooleanField(help_text="p < 0.05, and with mixed raters the corrected p too.")
    more_segments = IntegerField(allow_null=True, help_text="About how many more would show this difference.")


class SystemPairSerializer(DifferenceSerializer):
    better = IntegerField(help_text="An index into `systems`.")
    worse = IntegerField()


class PreviousVersionSerializer(DifferenceSerializer):
    version = CharField()
    change = serializers.ChoiceField(["better", "worse", "unclear"], help_text="Of the newer version.")


class ReferenceScoresSerializer(Serializer):
    bleu = figure()
    chrf = figure()
    segments = IntegerField()


class ReferenceMetricsSerializer(Serializer):
    whole = ReferenceScoresSerializer(help_text="On the whole test set.")
    sample = ReferenceScoresSerializer()
    signatures = serializers.DictField(child=CharField())


class TestSetScoreSerializer(Serializer):
    test_set = IntegerField()
    name = CharField()
    output = IntegerField()
    score = figure()
    segments = IntegerField()
    metrics = ReferenceMetricsSerializer(
        allow_null=True,
        help_text="BLEU and chrF. Null without a reference, and while they are being computed.",
    )


class EditCountsSerializer(Serializer):
    """Summed after averaging each segment over its editors."""

    insertions = FloatField()
    deletions = FloatField()
    substitutions = FloatField()
    shifts = FloatField()
    shifted_tokens = FloatField()
    edits = FloatField()
    tokens = FloatField()
    weighted_hter = figure()
    unedited = figure("The share of segments that needed no edit.")


class SystemScoreSerializer(Serializer):
    name = CharField()
    version = CharField()
    kind = CharField(help_text="`machine` or `human`.")
    score = figure("Over its own judged segments, pooled over test sets.")
    low = figure("The 95% interval.")
    high = figure()
    segments = IntegerField(help_text="How many are judged.")
    complete = BooleanField(help_text="Every slot of its sample is filled.")
    rank = IntegerField(allow_null=True)
    cluster = IntegerField(allow_null=True)
    shared_score = figure("On the segments that all ranked systems share, which decides the order.")
    z_score = figure("Z-scored by rater.")
    reused = figure("The share of its judgements.")
    prefilled = figure()
    reviewed = figure()
    test_sets = TestSetScoreSerializer(many=True, default=list)
    mean = figure("The unweighted mean over its test sets.")
    previous = PreviousVersionSerializer(
        allow_null=True,
        help_text="Against the last complete version before it; null until this one is complete.",
    )
    per_1000_words = figure("For MQM: the penalty per 1,000 source words.")
    per_100_characters = figure("For MQM: the penalty per 100 source characters.")
    passed = BooleanField(
        allow_null=True, help_text="For MQM with a pass mark, or failure on critical errors."
    )
    edits = EditCountsSerializer(allow_null=True, help_text="For post-editing.")


class AgreementSerializer(Serializer):
    alpha = figure("Krippendorff's, interval, on segment scores.")
    alpha_z_scored = figure()
    pearson = figure("The mean over pairs of raters.")
    kendall = figure()
    span_f1 = figure()
    raw = figure("Raw agreement on binned MQM scores, or on SQM's values.")
    kappa = figure()
    ter = figure("Between two editors' post-edits.")
    items = IntegerField(default=0, help_text="Translations with two independent judgements or more.")


class CampaignReportSerializer(Serializer):
    id = IntegerField(allow_null=True, help_text="Null until the first report has been computed.")
    campaign = IntegerField()
    current = BooleanField(help_text="Whether it covers every save.")
    error = CharField(allow_null=True, help_text="Why the last attempt to compute a report failed.")
    final = BooleanField(default=False, help_text="Computed while the campaign was closed, and kept.")
    computed_at = serializers.DateTimeField(allow_null=True)
    measure = CharField(help_text="HTER, MQM, SQM, DA or ESA.")
    lower_is_better = BooleanField()
    signature = CharField(allow_null=True)
    verdict = CharField(allow_null=True)
    notes = ListField(child=CharField(), default=list)
    systems = SystemScoreSerializer(many=True, help_text="The best first, and incomplete ones last.")
    pairs = SystemPairSerializer(many=True, default=list)
    shared_segments = IntegerField(default=0)
    taken_out = IntegerField(default=0, help_text="Segments that a manager took out for all outputs.")
    agreement = AgreementSerializer()
    groups = ListField(child=CharField(), default=list, help_text="The values that `group` can take.")
    views = ListField(child=CharField(), default=list, help_text="The values that `view` can take.")


class StoredReportSerializer(serializers.ModelSerializer):
    computed_at = serializers.DateTimeField(source="created_at")

    class Meta:
        model = Report
        fields = ["id", "final", "computed_at"]


class FigureSerializer(Serializer):
    key = CharField()
    title = CharField()
    note = CharField()
    files = serializers.DictField(
        child=serializers.URLField(), help_text="By extension: `csv`, `tex` or `svg`."
    )


class FigureListSerializer(Serializer):
    next = serializers.URLField(allow_null=True)
    results = FigureSerializer(many=True)


class ScoringProfileSerializer(Serializer):
    """A campaign has only the settings of its protocol."""

    weights = serializers.JSONField(
        required=False,
        help_text="MQM: `default`, `wmt21`, `core`, or rules `{category, severity, weight}` in order.",
    )
    pass_mark = FloatField(
        required=False, allow_null=True, min_value=0, help_text="MQM: the most points per 1,000 source words."
    )
    fail_on_critical = BooleanField(required=False)
    tokenizer = serializers.ChoiceField(TOKENIZERS, required=False)
    ignore_case = BooleanField(required=False)
    costs = serializers.DictField(
        child=FloatField(),
        required=False,
        help_text="Weighted HTER: insertion, deletion, substitution, shift, case, stem, synonym.",
    )
    synonyms = ListField(
        child=ListField(child=CharField()), required=False, help_text="Groups, shared by the whole project."
    )
    references = ListField(
        child=IntegerField(), required=False, help_text="Human systems for BLEU and chrF; empty for all."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """A misspelt setting would otherwise leave the scores as they were, without a word."""
        if unknown := sorted(set(self.initial_data) - set(self.fields)):
            raise serializers.ValidationError({unknown[0]: "There is no such setting."})
        return attrs


class WeightsSerializer(Serializer):
    weights = serializers.JSONField(help_text="As in the scoring profile.")


class ReweighedSerializer(Serializer):
    name = CharField()
    version = CharField()
    score = figure()
    rank = IntegerField(allow_null=True)
    new_score = figure()
    new_rank = IntegerField(allow_null=True)


class EffectSerializer(Serializer):
    systems = ReweighedSerializer(many=True)
