"""Start campaigns, add outputs to them, and follow their progress."""

from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import ManagerView
from annotations.api.campaign_serializers import (
    CampaignChangeSerializer,
    CampaignSerializer,
    CostSerializer,
    EntrySerializer,
    NewEntrySerializer,
    SetupSerializer,
)
from annotations.models.campaigns import Campaign, CampaignOutput
from annotations.models.people import Project
from annotations.progress.workload import with_progress
from annotations.web import access
from annotations.workflow import campaigns, curation
from annotations.workflow.planning.sampling import SampleDesign


class Campaigns(ManagerView):
    queryset = Campaign.objects.none()
    filterset_fields = ["name", "protocol", "state", "imported"]
    upload_methods = ["GET"]

    @extend_schema(responses=CampaignSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """A project's campaigns."""
        return self.page(CampaignSerializer, access.viewed(request, Project, pk).campaigns.all())

    @extend_schema(request=SetupSerializer, responses={201: CampaignSerializer, 200: CostSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Start a campaign, or with `preview` say what it would cost."""
        project = access.managed(request, Project, pk)
        data = self.valid(SetupSerializer)
        preview = data.pop("preview")
        setup = _setup(project, data)
        if preview:
            return self.answer(CostSerializer, campaigns.preview_campaign(project, setup))
        return self.answer(CampaignSerializer, campaigns.start_campaign(project, setup, by=self.user), 201)


def _setup(project: Project, data: dict[str, Any]) -> campaigns.CampaignSetup:
    data["outputs"] = access.chosen(campaigns.outputs_of(project), data["outputs"], "outputs")
    data["raters"] = access.chosen(project.raters.all(), data["raters"], "raters")
    if "scheme" in data:
        [data["scheme"]] = access.chosen(project.schemes.all(), [data["scheme"]], "scheme")
    if "reference" in data:
        [data["reference"]] = access.chosen(project.systems.all(), [data["reference"]], "reference")
    return campaigns.CampaignSetup(design=SampleDesign(**data.pop("sample", {})), **data)


class OneCampaign(ManagerView):
    upload_methods = ["GET"]

    @extend_schema(responses=CampaignSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A campaign's settings and progress."""
        return self.answer(CampaignSerializer, access.viewed(request, Campaign, pk))

    @extend_schema(request=CampaignChangeSerializer, responses=CampaignSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Rename, pause, close or reopen a campaign, or allow the reuse of an import."""
        campaign = access.managed(request, Campaign, pk)
        verbs: dict[str, Any] = {
            "name": campaigns.rename,
            "state": campaigns.set_state,
            "reusable": curation.allow_reuse,
        }
        changes = self.valid(CampaignChangeSerializer, partial=True)
        with transaction.atomic():
            for name, value in changes.items():
                if value != getattr(campaign, name):
                    verbs[name](campaign, value, by=self.user)
        return self.answer(CampaignSerializer, campaign)


class Entries(ManagerView):
    queryset = CampaignOutput.objects.none()
    upload_methods = ["GET", "POST"]

    @extend_schema(responses=EntrySerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """A campaign's outputs, in the order in which they were added."""
        campaign = access.viewed(request, Campaign, pk)
        entries = self.paginate_queryset(campaign.campaign_outputs.select_related("output__version__system"))
        listed = with_progress(campaign, list(entries or ()))
        return self.get_paginated_response(
            EntrySerializer(listed, many=True, context=self.get_serializer_context()).data
        )

    @extend_schema(request=NewEntrySerializer, responses={201: EntrySerializer, 200: CostSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Add a later version or another system, or with `preview` say what it would cost."""
        campaign = access.managed(request, Campaign, pk)
        data = self.valid(NewEntrySerializer)
        [output] = access.chosen(campaigns.outputs_of(campaign.project), [data["output"]], "output")
        if data["preview"]:
            return self.answer(CostSerializer, campaigns.preview_output(campaign, output))
        entry = campaigns.add_output(campaign, output, by=self.user)
        return self.answer(EntrySerializer, with_progress(campaign, [entry])[0], 201)


class OneEntry(ManagerView):
    upload_methods = ["GET"]

    @extend_schema(responses=EntrySerializer)
    def get(self, request: Request, pk: int, output: int) -> Response:
        """One output of a campaign: its progress, what it cost, and its provisional HTER."""
        campaign = access.viewed(request, Campaign, pk)
        entry = get_object_or_404(campaign.campaign_outputs, output__pk=output)
        return self.answer(EntrySerializer, with_progress(campaign, [entry])[0])
