from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import ManagerView, UrlField
from annotations.models.people import Project
from annotations.web import access
from annotations.workflow.people.members import create_project, rename_project


class ProjectSerializer(serializers.ModelSerializer[Project]):
    url = UrlField("project")

    class Meta:
        model = Project
        fields = ["id", "url", "name", "created_at"]


class Projects(ManagerView):
    queryset = Project.objects.none()
    filterset_fields = ["name"]
    upload_methods = ["GET"]

    @extend_schema(responses=ProjectSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The caller's projects."""
        return self.page(ProjectSerializer, access.projects(request))

    @extend_schema(request=ProjectSerializer, responses={201: ProjectSerializer})
    def post(self, request: Request) -> Response:
        """Make a project, with the caller as its manager."""
        if getattr(request.auth, "project_id", None):
            raise PermissionDenied("This token is limited to one project.")
        project = create_project(self.valid(ProjectSerializer)["name"], by=self.user)
        return self.answer(ProjectSerializer, project, 201)


class OneProject(ManagerView):
    upload_methods = ["GET"]

    @extend_schema(responses=ProjectSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A project."""
        return self.answer(ProjectSerializer, access.viewed(request, Project, pk))

    @extend_schema(request=ProjectSerializer, responses=ProjectSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Rename a project."""
        project = access.managed(request, Project, pk)
        if name := self.valid(ProjectSerializer, partial=True).get("name"):
            rename_project(project, name, by=self.user)
        return self.answer(ProjectSerializer, project)
