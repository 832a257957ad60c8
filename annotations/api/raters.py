"""A project's raters and their links."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.auth import may_write
from annotations.api.base import ManagerView, UrlField
from annotations.models.people import Project, Rater
from annotations.web import access
from annotations.web.inputs import NewRaters
from annotations.web.records import serializer_for
from annotations.workflow.people import raters


class RaterSerializer(serializers.ModelSerializer[Rater]):
    url = UrlField("rater")
    link = serializers.SerializerMethodField(help_text="For a browser. Null where there is none.")
    token = serializers.SerializerMethodField(help_text="For the API. Null where there is none.")

    class Meta:
        model = Rater
        fields = ["id", "url", "name", "group", "worker_id", "link", "token"]
        read_only_fields = ["worker_id"]

    def get_link(self, rater: Rater) -> str | None:
        request = self.context["request"]
        return raters.rater_link(request, rater) if may_write(request) else None

    def get_token(self, rater: Rater) -> str | None:
        return rater.token if may_write(self.context["request"]) else None


NewRatersSerializer = serializer_for(NewRaters)


class MadeRatersSerializer(serializers.Serializer[Any]):
    results = RaterSerializer(many=True)


class ProjectRaters(ManagerView):
    queryset = Rater.objects.none()
    filterset_fields = ["name", "group", "worker_id"]

    @extend_schema(responses=RaterSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """List a project's raters."""
        return self.page(RaterSerializer, access.managed(request, Project, pk).raters.all())

    @extend_schema(request=RaterSerializer, responses={201: RaterSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Add a rater."""
        project = access.managed(request, Project, pk)
        data = self.valid(RaterSerializer)
        [rater] = raters.add_raters(project, [data["name"]], data.get("group", ""))
        return self.answer(RaterSerializer, rater, 201)


class RatersInBulk(ManagerView):
    @extend_schema(request=NewRatersSerializer, responses={201: MadeRatersSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Add many raters."""
        project = access.managed(request, Project, pk)
        made = raters.add_raters(project, **self.valid(NewRatersSerializer))
        return self.answer(MadeRatersSerializer, {"results": made}, 201)


class OneRater(ManagerView):
    @extend_schema(responses=RaterSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Get a rater."""
        return self.answer(RaterSerializer, access.managed(request, Rater, pk))

    @extend_schema(request=RaterSerializer, responses=RaterSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Change a rater's name or group."""
        rater = access.managed(request, Rater, pk)
        data: dict[str, Any] = {"name": rater.name, "group": rater.group}
        raters.change_rater(rater, **data | self.valid(RaterSerializer, partial=True), by=self.user)
        return self.answer(RaterSerializer, rater)


class RaterLink(ManagerView):
    @extend_schema(request=None, responses=RaterSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Give a rater a new link and token."""
        rater = access.managed(request, Rater, pk)
        raters.renew_link(rater, by=self.user)
        return self.answer(RaterSerializer, rater)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Revoke a rater's link and token."""
        raters.revoke_link(access.managed(request, Rater, pk), by=self.user)
        return Response(status=204)


class AnonymousRater(ManagerView):
    @extend_schema(request=None, responses=RaterSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Forget a rater's name, worker id and link."""
        rater = access.managed(request, Rater, pk)
        raters.make_anonymous(rater, by=self.user)
        return self.answer(RaterSerializer, rater)
