"""A project's raters and their links."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import access
from annotations.api.base import ManagerView, UrlField
from annotations.models.accounts import ApiToken
from annotations.models.people import Project, Rater
from annotations.workflow import raters


def may_see_links(request: Request) -> bool:
    """A link can save judgements, so a token that may only read is not shown one."""
    return not isinstance(request.auth, ApiToken) or request.auth.scope == ApiToken.Scope.FULL


class RaterSerializer(serializers.ModelSerializer):
    url = UrlField("rater")
    link = serializers.SerializerMethodField(help_text="For a browser. Null where there is none.")
    token = serializers.SerializerMethodField(help_text="For the API. Null where there is none.")

    class Meta:
        model = Rater
        fields = ["id", "url", "name", "group", "worker_id", "link", "token"]
        read_only_fields = ["worker_id"]

    def get_link(self, rater: Rater) -> str | None:
        request = self.context["request"]
        return raters.rater_link(request, rater) if may_see_links(request) else None

    def get_token(self, rater: Rater) -> str | None:
        return rater.token if may_see_links(self.context["request"]) else None


class NewRatersSerializer(serializers.Serializer):
    names = serializers.ListField(child=serializers.CharField(), default=list, max_length=raters.MOST_AT_ONCE)
    count = serializers.IntegerField(
        default=0, min_value=0, max_value=raters.MOST_AT_ONCE, help_text="Further raters, named by number."
    )
    group = serializers.CharField(default="", allow_blank=True, max_length=100)


class MadeRatersSerializer(serializers.Serializer):
    results = RaterSerializer(many=True)


class ProjectRaters(ManagerView):
    queryset = Rater.objects.none()
    filterset_fields = ["name", "group", "worker_id"]

    @extend_schema(summary="List a project's raters", responses=RaterSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        return self.page(RaterSerializer, access.managed(request, Project, pk).raters.all())

    @extend_schema(summary="Add a rater", request=RaterSerializer, responses={201: RaterSerializer})
    def post(self, request: Request, pk: int) -> Response:
        project = access.managed(request, Project, pk)
        data = self.valid(RaterSerializer)
        [rater] = raters.add_raters(project, [data["name"]], data.get("group", ""))
        return self.answer(RaterSerializer, rater, 201)


class RatersInBulk(ManagerView):
    @extend_schema(
        summary="Add many raters", request=NewRatersSerializer, responses={201: MadeRatersSerializer}
    )
    def post(self, request: Request, pk: int) -> Response:
        project = access.managed(request, Project, pk)
        made = raters.add_raters(project, **self.valid(NewRatersSerializer))
        return self.answer(MadeRatersSerializer, {"results": made}, 201)


class OneRater(ManagerView):
    @extend_schema(summary="Get a rater", responses=RaterSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return self.answer(RaterSerializer, access.managed(request, Rater, pk))

    @extend_schema(
        summary="Change a rater's name or group", request=RaterSerializer, responses=RaterSerializer
    )
    def patch(self, request: Request, pk: int) -> Response:
        rater = access.managed(request, Rater, pk)
        data: dict[str, Any] = {"name": rater.name, "group": rater.group}
        raters.change_rater(rater, **data | self.valid(RaterSerializer, partial=True), by=self.user)
        return self.answer(RaterSerializer, rater)


class RaterLink(ManagerView):
    @extend_schema(summary="Give a rater a new link and token", request=None, responses=RaterSerializer)
    def post(self, request: Request, pk: int) -> Response:
        rater = access.managed(request, Rater, pk)
        raters.renew_link(rater, by=self.user)
        return self.answer(RaterSerializer, rater)

    @extend_schema(summary="Revoke a rater's link and token", responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        raters.revoke_link(access.managed(request, Rater, pk), by=self.user)
        return Response(status=204)


class AnonymousRater(ManagerView):
    @extend_schema(
        summary="Forget a rater's name, worker id and link", request=None, responses=RaterSerializer
    )
    def post(self, request: Request, pk: int) -> Response:
        rater = access.managed(request, Rater, pk)
        raters.make_anonymous(rater, by=self.user)
        return self.answer(RaterSerializer, rater)
