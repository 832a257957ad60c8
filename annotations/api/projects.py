from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied

from annotations.api.base import ManagerView, UrlField, endpoint, managed, viewed
from annotations.models.people import Project
from annotations.web import access
from annotations.workflow.people.members import create_project, rename_project


class ProjectSerializer(serializers.ModelSerializer[Project]):
    url = UrlField("project")

    class Meta:
        model = Project
        fields = ["id", "url", "name", "created_at"]


class Projects(ManagerView):
    filterset_fields = ["name"]
    upload_methods = ["GET"]

    @endpoint(page=ProjectSerializer)
    def get(self) -> QuerySet[Project]:
        """The caller's projects."""
        return access.projects(self.request)

    @endpoint(body=ProjectSerializer, answer=ProjectSerializer, status=201)
    def post(self) -> Project:
        """Make a project, with the caller as its manager."""
        if getattr(self.request.auth, "project_id", None):
            raise PermissionDenied("This token is limited to one project.")
        return create_project(self.body()["name"], by=self.user)


class OneProject(ManagerView):
    upload_methods = ["GET"]

    @viewed(Project, answer=ProjectSerializer)
    def get(self, project: Project) -> Project:
        """A project."""
        return project

    @managed(Project, body=ProjectSerializer, answer=ProjectSerializer)
    def patch(self, project: Project) -> Project:
        """Rename a project."""
        if name := self.body(partial=True).get("name"):
            rename_project(project, name, by=self.user)
        return project
