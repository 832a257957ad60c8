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
    CampaignOutputSerializer,
    CampaignSerializer,
    CostSerializer,
    OutputToAddSerializer,
    SetupSerializer,
)
from annotations.models.campaigns import Campaign, CampaignOutput
from annotations.models.people import Project
from annotations.progress.workload import with_progress
from annotations.web import access
from annotations.workflow import campaigns, curation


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
        data = self.valid(
            SetupSerializer,
            outputs=campaigns.outputs_of(project),
            raters=project.raters.all(),
            scheme=project.schemes.all(),
            reference=project.systems.all(),
            reuse_from=project.campaigns.all(),
        )
        preview = data.pop("preview")
        setup = campaigns.CampaignSetup(**data)
        if preview:
            return self.answer(CostSerializer, campaigns.preview_campaign(project, setup))
        return self.answer(CampaignSerializer, campaigns.start_campaign(project, setup, by=self.user), 201)


class OneCampaign(ManagerView):
    upload_methods = ["GET"]

    @extend_schema(responses=CampaignSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A campaign's settings and progress."""
        return self.answer(CampaignSerializer, access.viewed(request, Campaign, pk))

    @extend_schema(request=CampaignChangeSerializer, responses=CampaignSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Rename, pause, close or reopen a campaign, or allow or stop the reuse of its work."""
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


class CampaignOutputs(ManagerView):
    queryset = CampaignOutput.objects.none()
    upload_methods = ["GET", "POST"]

    @extend_schema(responses=CampaignOutputSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """A campaign's outputs, in the order in which they were added."""
        campaign = access.viewed(request, Campaign, pk)
        listed = campaign.campaign_outputs.select_related("output__version__system")
        return self.page(CampaignOutputSerializer, listed, lambda rows: with_progress(campaign, rows))

    @extend_schema(
        request=OutputToAddSerializer, responses={201: CampaignOutputSerializer, 200: CostSerializer}
    )
    def post(self, request: Request, pk: int) -> Response:
        """Add a later version or another system, or with `preview` say what it would cost.

        Adding it again changes nothing, except that work newly named in `reuse_from` fills open items.
        """
        campaign = access.managed(request, Campaign, pk)
        project = campaign.project
        data = self.valid(
            OutputToAddSerializer, output=campaigns.outputs_of(project), reuse_from=project.campaigns.all()
        )
        if data.pop("preview"):
            return self.answer(CostSerializer, campaigns.preview_output(campaign, **data))
        added = campaigns.add_output(campaign, **data, by=self.user)
        return self.answer(CampaignOutputSerializer, with_progress(campaign, [added])[0], 201)


class OneCampaignOutput(ManagerView):
    upload_methods = ["GET"]

    @extend_schema(responses=CampaignOutputSerializer)
    def get(self, request: Request, pk: int, output: int) -> Response:
        """One output of a campaign: its progress, what it cost, and its provisional HTER."""
        campaign = access.viewed(request, Campaign, pk)
        added = get_object_or_404(campaign.campaign_outputs, output__pk=output)
        return self.answer(CampaignOutputSerializer, with_progress(campaign, [added])[0])
