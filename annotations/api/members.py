"""A project's members, invitations and audit log, and its deletion."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import ManagerView, UrlField
from annotations.models.accounts import AuditEntry, Invitation
from annotations.models.campaigns import Campaign
from annotations.models.people import Membership, Project
from annotations.web import access
from annotations.workflow import audit
from annotations.workflow.people import deletion, members


class MemberSerializer(serializers.ModelSerializer[Membership]):
    url = UrlField("member")
    name = serializers.CharField(source="user.username", read_only=True)

    class Meta:
        model = Membership
        fields = ["id", "url", "name", "role"]


class InvitationSerializer(serializers.ModelSerializer[Invitation]):
    url = UrlField("invitation")

    class Meta:
        model = Invitation
        fields = ["id", "url", "role", "expires_at"]
        read_only_fields = ["expires_at"]


class NewInvitationSerializer(InvitationSerializer):
    """The link comes only here, so that a token that can merely read lets nobody in."""

    link = serializers.SerializerMethodField()

    class Meta(InvitationSerializer.Meta):
        fields = [*InvitationSerializer.Meta.fields, "link"]

    def get_link(self, invitation: Invitation) -> str:
        return self.context["request"].build_absolute_uri(invitation.get_absolute_url())


class AuditEntrySerializer(serializers.ModelSerializer[AuditEntry]):
    user = serializers.CharField(allow_null=True)

    class Meta:
        model = AuditEntry
        fields = ["id", "created_at", "user", "campaign", "action"]


class DeletionSerializer(serializers.Serializer):
    name = serializers.CharField(help_text="The project's name, as confirmation.")


class Members(ManagerView):
    queryset = Membership.objects.none()
    filterset_fields = ["role"]

    @extend_schema(responses=MemberSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """A project's managers and viewers."""
        return self.page(
            MemberSerializer, access.managed(request, Project, pk).memberships.select_related("user")
        )


class OneMember(ManagerView):
    @extend_schema(responses=MemberSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A member."""
        return self.answer(MemberSerializer, access.managed(request, Membership, pk))

    @extend_schema(request=MemberSerializer, responses=MemberSerializer)
    def put(self, request: Request, pk: int) -> Response:
        """Change a member's role. The last manager cannot step down."""
        membership = access.managed(request, Membership, pk)
        members.set_role(membership, self.valid(MemberSerializer)["role"], by=self.user)
        return self.answer(MemberSerializer, membership)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Remove a member from the project."""
        members.remove_member(access.managed(request, Membership, pk), by=self.user)
        return Response(status=204)


class Invitations(ManagerView):
    queryset = Invitation.objects.none()

    @extend_schema(responses=InvitationSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The invitations that can still be used."""
        project = access.managed(request, Project, pk)
        return self.page(InvitationSerializer, members.open_invitations().filter(project=project))

    @extend_schema(request=InvitationSerializer, responses={201: NewInvitationSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Make a link that lets one colleague join, within 14 days."""
        project = access.managed(request, Project, pk)
        invitation = members.invite(project, self.valid(InvitationSerializer)["role"], by=self.user)
        return self.answer(NewInvitationSerializer, invitation, 201)


class OneInvitation(ManagerView):
    @extend_schema(responses=InvitationSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """An invitation."""
        return self.answer(InvitationSerializer, access.managed(request, Invitation, pk))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Withdraw an invitation."""
        members.withdraw(access.managed(request, Invitation, pk), by=self.user)
        return Response(status=204)


class History(ManagerView):
    queryset = AuditEntry.objects.none()
    ordering = ["-id"]
    owner: Any = Project

    @extend_schema(responses=AuditEntrySerializer(many=True))
    def get(self, request: Any, pk: int) -> Response:
        """Who changed what and when, the latest first."""
        entries = access.managed(request, self.owner, pk).audit_entries.select_related("user")
        return self.page(AuditEntrySerializer, entries, lambda rows: audit.with_names(request.project, rows))


class CampaignHistory(History):
    owner = Campaign


class Deletion(ManagerView):
    @extend_schema(request=DeletionSerializer, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Delete a project with all its texts and judgements, for good."""
        project = access.managed(request, Project, pk)
        deletion.delete_project(project, self.valid(DeletionSerializer)["name"], by=self.user)
        return Response(status=204)
