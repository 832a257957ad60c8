"""The shapes of campaigns and their outputs in the API."""

from typing import Any

from drf_spectacular.utils import extend_schema_field, extend_schema_serializer
from rest_framework import serializers

from annotations.api.base import UrlField, api_url
from annotations.models.campaigns import Campaign, CampaignOutput, CampaignState
from annotations.results.compute.estimate import has_estimates
from annotations.web.records import serializer_for
from annotations.workflow.campaigns import CampaignSetup, OutputToAdd
from annotations.workflow.planning.cost import Cost
from annotations.workflow.planning.sampling import SampleDesign

DesignSerializer = serializer_for(SampleDesign, "Design", required=False)
CostSerializer = serializer_for(Cost, required=True)


class CostOnlySerializer(serializers.Serializer[Any]):
    preview = serializers.BooleanField(default=False, help_text="Answer with the cost, and store nothing.")


class SetupSerializer(serializer_for(CampaignSetup), CostOnlySerializer):  # type: ignore[misc]
    sample = DesignSerializer(source="design", required=False)
    design = new_raters = None


@extend_schema_serializer(component_name="NewEntry")
class OutputToAddSerializer(serializer_for(OutputToAdd), CostOnlySerializer):  # type: ignore[misc]
    pass


class ProgressSerializer(serializers.Serializer[Any]):
    items = serializers.IntegerField()
    done = serializers.IntegerField(help_text="Reused ones included.")
    reused = serializers.IntegerField()
    to_do = serializers.IntegerField(help_text="Without items that wait on an identical text.")


class CampaignSerializer(serializers.ModelSerializer[Campaign]):
    url = UrlField("campaign")
    progress = ProgressSerializer()
    sample = DesignSerializer(source="design")
    reuse_from = serializers.ListField(child=serializers.IntegerField(), help_text="Ids of campaigns.")

    class Meta:
        model = Campaign
        fields = [
            *["id", "url", "project", "name", "protocol", "state", "progress", "source_language"],
            *["target_language", "scheme", "shows", "side_by_side", "reuse", "raters_per_item"],
            *["assignment", "sample", "imported", "reusable", "reuse_from", "created_at"],
        ]


class CampaignChangeSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=200)
    state = serializers.ChoiceField(CampaignState.values)
    reusable = serializers.BooleanField(
        help_text="Whether other campaigns may reuse its work; they keep what they have taken. "
        "For an import, true says that it followed this project's guidelines."
    )


class EstimateSerializer(serializers.Serializer[Any]):
    """Provisional HTER. It tends to be too high, and enters no ranking."""

    hter = serializers.FloatField(allow_null=True)
    segments = serializers.IntegerField()
    exact = serializers.IntegerField(help_text="Segments whose own post-edit was reused.")
    estimated = serializers.IntegerField(help_text="Segments scored against a post-edit of another text.")
    signature = serializers.CharField()


@extend_schema_serializer(component_name="Entry")
class CampaignOutputSerializer(serializers.ModelSerializer[CampaignOutput]):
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
            *["id", "url", "state", "output", "system", "version", "test_set"],
            *["progress", "cost", "estimate"],
        ]

    def get_url(self, added: CampaignOutput) -> str:
        return api_url(self.context["request"], "campaign-output", added.campaign_id, added.output_id)

    @extend_schema_field(serializers.ChoiceField(["working", "ready"]))
    def get_state(self, added: CampaignOutput) -> str:
        """`working` until the provisional HTER is there. The items are open at once."""
        return "working" if added.estimate is None and has_estimates(added.campaign) else "ready"

    @extend_schema_field(CostSerializer(allow_null=True))
    def get_cost(self, added: CampaignOutput) -> Any:
        return CostSerializer(Cost(**added.cost)).data if added.cost else None
