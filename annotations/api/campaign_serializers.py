"""The shapes of campaigns and their outputs in the API."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotations.api.base import UrlField, api_url
from annotations.models.campaigns import Assignment, Campaign, CampaignOutput, CampaignState, Reuse, Shows
from annotations.protocols import PROTOCOLS
from annotations.results.compute.estimate import has_estimates
from annotations.workflow.campaigns import MAX_RATERS_PER_ITEM
from annotations.workflow.planning.sampling import Unit


def id_list(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.IntegerField(), max_length=10_000, **options)


class DesignSerializer(serializers.Serializer[Any]):
    unit = serializers.ChoiceField(Unit.values, required=False)
    size = serializers.IntegerField(
        min_value=1, required=False, allow_null=True, help_text="Segments or documents from each test set."
    )
    min_words = serializers.IntegerField(min_value=0, required=False, allow_null=True)
    max_words = serializers.IntegerField(min_value=1, required=False, allow_null=True)
    by_domain = serializers.BooleanField(required=False)
    seed = serializers.IntegerField(required=False)
    overlap = serializers.FloatField(
        min_value=0, max_value=1, required=False, help_text="The share of documents that get one rater more."
    )
    scratch_share = serializers.FloatField(
        min_value=0,
        max_value=1,
        required=False,
        help_text="Further documents, this share of the sample's words, are translated from nothing.",
    )


class SetupSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=200)
    protocol = serializers.ChoiceField(list(PROTOCOLS))
    outputs = id_list(allow_empty=False)
    raters = id_list(default=list)
    raters_per_item = serializers.IntegerField(min_value=1, max_value=MAX_RATERS_PER_ITEM, required=False)
    reuse = serializers.ChoiceField(
        Reuse.values, required=False, help_text="By default `text` for post-editing, else `off`."
    )
    scheme = serializers.IntegerField(required=False, help_text="By default the 2021 MQM scheme.")
    shows = serializers.ChoiceField(Shows.values, required=False)
    reference = serializers.IntegerField(required=False, help_text="The id of the human system to show.")
    side_by_side = serializers.BooleanField(required=False)
    assignment = serializers.ChoiceField(Assignment.values, required=False)
    sample = DesignSerializer(required=False)
    guidelines = serializers.CharField(max_length=20_000, required=False, allow_blank=True)
    preview = serializers.BooleanField(default=False, help_text="Answer with the cost, and store nothing.")


class ProgressSerializer(serializers.Serializer[Any]):
    items = serializers.IntegerField()
    done = serializers.IntegerField(help_text="Reused ones included.")
    reused = serializers.IntegerField()
    to_do = serializers.IntegerField(help_text="Without items that wait on an identical text.")


class CostSerializer(serializers.Serializer[Any]):
    items = serializers.IntegerField()
    words = serializers.IntegerField()
    reused = serializers.IntegerField()
    reused_words = serializers.IntegerField()
    shared = serializers.IntegerField(help_text="Items that wait on an identical text that is to do.")
    shared_words = serializers.IntegerField()
    to_do = serializers.IntegerField()
    to_do_words = serializers.IntegerField()
    hours = serializers.FloatField()
    hours_saved = serializers.FloatField()
    words_per_hour = serializers.FloatField()
    measured = serializers.BooleanField(help_text="Whether that speed is the project's own.")


class CampaignSerializer(serializers.ModelSerializer[Campaign]):
    url = UrlField("campaign")
    progress = ProgressSerializer()
    sample = DesignSerializer(source="design")

    class Meta:
        model = Campaign
        fields = [
            *["id", "url", "project", "name", "protocol", "state", "progress", "source_language"],
            *["target_language", "scheme", "shows", "side_by_side", "reuse", "raters_per_item"],
            *["assignment", "sample", "imported", "reusable", "created_at"],
        ]


class CampaignChangeSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=200)
    state = serializers.ChoiceField(CampaignState.values)
    reusable = serializers.BooleanField(help_text="For an import: it followed this project's guidelines.")


class EstimateSerializer(serializers.Serializer[Any]):
    """Provisional HTER. It tends to be too high, and enters no ranking."""

    hter = serializers.FloatField(allow_null=True)
    segments = serializers.IntegerField()
    exact = serializers.IntegerField(help_text="Segments whose own post-edit was reused.")
    estimated = serializers.IntegerField(help_text="Segments scored against a post-edit of another text.")
    signature = serializers.CharField()


class EntrySerializer(serializers.ModelSerializer[CampaignOutput]):
    """An output in a campaign. `cost` is what it needed when it was added."""

    id = serializers.IntegerField(source="output_id")
    url = serializers.SerializerMethodField()
    state = serializers.SerializerMethodField()
    system = serializers.CharField(source="output.system.name")
    version = serializers.CharField(source="output.version.name")
    test_set = serializers.IntegerField(source="output.test_set_id")
    progress = ProgressSerializer()
    cost = serializers.SerializerMethodField()
    estimate = EstimateSerializer(allow_null=True)

    class Meta:
        model = CampaignOutput
        fields = [
            "id",
            "url",
            "state",
            "output",
            "system",
            "version",
            "test_set",
            "progress",
            "cost",
            "estimate",
        ]

    def get_url(self, entry: CampaignOutput) -> str:
        return api_url(self.context["request"], "campaign-output", entry.campaign_id, entry.output_id)

    @extend_schema_field(serializers.ChoiceField(["working", "ready"]))
    def get_state(self, entry: CampaignOutput) -> str:
        """`working` until the provisional HTER is there. The items are open at once."""
        return "working" if entry.estimate is None and has_estimates(entry.campaign) else "ready"

    @extend_schema_field(CostSerializer(allow_null=True))
    def get_cost(self, entry: CampaignOutput) -> dict[str, Any] | None:
        return entry.cost or None


class NewEntrySerializer(serializers.Serializer[Any]):
    output = serializers.IntegerField()
    preview = serializers.BooleanField(default=False, help_text="Answer with the cost, and store nothing.")
