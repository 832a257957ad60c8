"""A campaign's raters: their progress, who does what, words and hours, and the crowd's link."""

from typing import Any

from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.auth import may_write
from annotations.api.base import ManagerView, api_url, id_list
from annotations.api.raters import RaterSerializer
from annotations.models.campaigns import Campaign, Participant
from annotations.models.quality import Crowd
from annotations.progress.pay import Period
from annotations.progress.raters import SHOWN_FIGURES, CampaignProgress, Progress, campaign_progress
from annotations.results.present.pay import pay_table
from annotations.web import access
from annotations.web.downloads import figure_file
from annotations.web.inputs import Move
from annotations.web.records import serializer_for
from annotations.workflow import staffing
from annotations.workflow.people import crowd as crowds
from annotations.workflow.quality_control import stages

RaterProgressSerializer = serializer_for(Progress, "RaterProgress", only=SHOWN_FIGURES, required=True)
OverallProgressSerializer = serializer_for(
    CampaignProgress, "OverallProgress", only="total in_pool current error", required=True
)
MoveSerializer = serializer_for(Move)
PeriodSerializer = serializer_for(Period)


class ParticipantSerializer(serializers.ModelSerializer[Participant]):
    id = serializers.IntegerField(source="rater_id", read_only=True, help_text="The rater's.")
    url = serializers.SerializerMethodField()
    rater = RaterSerializer(read_only=True)
    progress = serializers.SerializerMethodField()
    current = serializers.SerializerMethodField(help_text="Whether `progress` covers every save.")
    _progress: CampaignProgress | None = None

    class Meta:
        model = Participant
        fields = ["id", "url", "rater", "removed", "left_out", "stage", "progress", "current"]
        read_only_fields = ["stage"]

    def get_url(self, participant: Participant) -> str:
        return api_url(self.context["request"], "participant", participant.campaign_id, participant.rater_id)

    @extend_schema_field(RaterProgressSerializer)
    def get_progress(self, participant: Participant) -> Any:
        return RaterProgressSerializer(self._counted(participant).raters[participant.rater_id]).data

    def get_current(self, participant: Participant) -> bool:
        return self._counted(participant).current

    def _counted(self, participant: Participant) -> CampaignProgress:
        """Once for a whole list, whose rows share this serializer."""
        self._progress = self._progress or campaign_progress(participant.campaign)
        return self._progress


class EnrolSerializer(serializers.Serializer[Any]):
    raters = id_list(allow_empty=False)


class EnrolledSerializer(serializers.Serializer[Any]):
    results = ParticipantSerializer(many=True)


class MovedSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField(help_text="Items moved.")


class CrowdSerializer(serializers.ModelSerializer[Crowd]):
    link = serializers.SerializerMethodField(help_text="Null while it is closed.")
    workers = serializers.SerializerMethodField()

    class Meta:
        model = Crowd
        fields = ["link", "workers", "max_workers", "documents_each", "completion_code", "group"]

    def get_link(self, crowd: Crowd) -> str | None:
        request = self.context["request"]
        return crowds.crowd_link(request, crowd) if may_write(request) else None

    def get_workers(self, crowd: Crowd) -> int:
        return crowds.workers(crowd.campaign)


def _participant(campaign: Campaign, rater_pk: int) -> Participant:
    return get_object_or_404(campaign.participants.select_related("rater"), rater_id=rater_pk)


class Participants(ManagerView):
    queryset = Participant.objects.none()
    filterset_fields = ["removed", "left_out", "stage"]

    @extend_schema(responses=ParticipantSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """A campaign's raters, each with their link and progress."""
        campaign = access.managed(request, Campaign, pk)
        return self.page(ParticipantSerializer, campaign.participants.select_related("rater"))

    @extend_schema(request=EnrolSerializer, responses={201: EnrolledSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Add raters of the project. Where work is assigned in advance, move some to them afterwards."""
        campaign = access.managed(request, Campaign, pk)
        raters = self.valid(EnrolSerializer, raters=campaign.project.raters.all())["raters"]
        staffing.add_raters(campaign, raters, by=self.user)
        added = campaign.participants.filter(rater__in=raters).select_related("rater").order_by("pk")
        return self.answer(EnrolledSerializer, {"results": added}, 201)


class OneParticipant(ManagerView):
    @extend_schema(responses=ParticipantSerializer)
    def get(self, request: Request, pk: int, rater_pk: int) -> Response:
        """One rater's stage and progress in a campaign."""
        return self.answer(
            ParticipantSerializer, _participant(access.managed(request, Campaign, pk), rater_pk)
        )

    @extend_schema(request=ParticipantSerializer, responses=ParticipantSerializer)
    def patch(self, request: Request, pk: int, rater_pk: int) -> Response:
        """Set `removed` to end a rater's work, or `left_out` to stop it counting. Both can be undone."""
        campaign = access.managed(request, Campaign, pk)
        participant = _participant(campaign, rater_pk)
        data = self.valid(ParticipantSerializer, partial=True)
        changes = {(name, value) for name, value in data.items() if value != getattr(participant, name)}
        with transaction.atomic():
            if ("removed", True) in changes:
                staffing.remove_rater(campaign, participant.rater, by=self.user)
            if ("left_out", False) in changes:
                staffing.bring_back(campaign, participant.rater, by=self.user)
            if ("removed", False) in changes:
                staffing.add_raters(campaign, [participant.rater], by=self.user)
            if ("left_out", True) in changes:
                staffing.leave_out(campaign, participant.rater, by=self.user)
        return self.answer(ParticipantSerializer, _participant(campaign, rater_pk))


class MoveWork(ManagerView):
    @extend_schema(request=MoveSerializer, responses=MovedSerializer)
    def post(self, request: Request, pk: int, rater_pk: int) -> Response:
        """Move a rater's unfinished work to another rater of the campaign."""
        campaign = access.managed(request, Campaign, pk)
        source = _participant(campaign, rater_pk).rater
        move = self.valid(MoveSerializer, target=campaign.project.raters.all())
        return Response({"count": staffing.move_work(campaign, source, **move, by=self.user)})


class Excuse(ManagerView):
    @extend_schema(request=None, responses=ParticipantSerializer)
    def post(self, request: Request, pk: int, rater_pk: int) -> Response:
        """Let a rater work without the practice and the test, or in spite of failing it."""
        campaign = access.managed(request, Campaign, pk)
        stages.excuse(campaign, _participant(campaign, rater_pk).rater, by=self.user)
        return self.answer(ParticipantSerializer, _participant(campaign, rater_pk))


class OverallProgress(ManagerView):
    @extend_schema(responses=OverallProgressSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A campaign's time, speed and expected end."""
        return self.answer(
            OverallProgressSerializer, campaign_progress(access.managed(request, Campaign, pk))
        )


class WordsAndHours(ManagerView):
    @extend_schema(parameters=[PeriodSerializer], responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request, pk: int) -> HttpResponse:
        """Each rater's words and hours, for paying them."""
        campaign = access.managed(request, Campaign, pk)
        table = pay_table(campaign, Period(**self.query(PeriodSerializer)))
        return figure_file([table], f"{table.key}.csv")


class CrowdLink(ManagerView):
    @extend_schema(responses=CrowdSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The open link for a crowd, and its terms."""
        return self.answer(CrowdSerializer, Crowd.of(access.managed(request, Campaign, pk)))

    @extend_schema(request=CrowdSerializer, responses=CrowdSerializer)
    def put(self, request: Request, pk: int) -> Response:
        """Open the link, or change its terms. The campaign's work must be in a pool."""
        crowd = Crowd.of(access.managed(request, Campaign, pk))
        vars(crowd).update(self.valid(CrowdSerializer))
        crowds.open_crowd(crowd, by=self.user)
        return self.answer(CrowdSerializer, crowd)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Close the link. Workers who are in can finish."""
        crowds.close_crowd(access.managed(request, Campaign, pk), by=self.user)
        return Response(status=204)
