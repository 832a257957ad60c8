"""A project's raters and their links."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from annotations.api.auth import may_write
from annotations.api.base import ManagerView, UrlField, managed
from annotations.models.people import Project, Rater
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


class MadeRatersSerializer(serializers.Serializer[Any]):
    results = RaterSerializer(many=True)


class ProjectRaters(ManagerView):
    filterset_fields = ["name", "group", "worker_id"]

    @managed(Project, page=RaterSerializer)
    def get(self, project: Project) -> QuerySet[Rater]:
        """List a project's raters."""
        return project.raters.all()

    @managed(Project, body=RaterSerializer, answer=RaterSerializer, status=201)
    def post(self, project: Project) -> Rater:
        """Add a rater."""
        data = self.body()
        [rater] = raters.add_raters(project, [data["name"]], data.get("group", ""))
        return rater


class RatersInBulk(ManagerView):
    @managed(Project, body=serializer_for(NewRaters), answer=MadeRatersSerializer, status=201)
    def post(self, project: Project) -> dict[str, object]:
        """Add many raters."""
        made = raters.add_raters(project, **self.body())
        return {"results": made}


class OneRater(ManagerView):
    @managed(Rater, answer=RaterSerializer)
    def get(self, rater: Rater) -> Rater:
        """Get a rater."""
        return rater

    @managed(Rater, body=RaterSerializer, answer=RaterSerializer)
    def patch(self, rater: Rater) -> Rater:
        """Change a rater's name or group."""
        data: dict[str, Any] = {"name": rater.name, "group": rater.group}
        raters.change_rater(rater, **data | self.body(partial=True), by=self.user)
        return rater


class RaterLink(ManagerView):
    @managed(Rater, answer=RaterSerializer)
    def post(self, rater: Rater) -> Rater:
        """Give a rater a new link and token."""
        raters.renew_link(rater, by=self.user)
        return rater

    @managed(Rater)
    def delete(self, rater: Rater) -> None:
        """Revoke a rater's link and token."""
        raters.revoke_link(rater, by=self.user)


class AnonymousRater(ManagerView):
    @managed(Rater, answer=RaterSerializer)
    def post(self, rater: Rater) -> Rater:
        """Forget a rater's name, worker id and link."""
        raters.make_anonymous(rater, by=self.user)
        return rater
