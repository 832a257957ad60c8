"""A project's MQM schemes."""

from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import ManagerView, UrlField
from annotations.models.people import Project
from annotations.models.schemes import Category, Scheme
from annotations.web import access
from annotations.web.records import serializer_for
from annotations.workflow import schemes

SchemeChangeSerializer: Any = serializer_for(schemes.SchemeChange)


class NewSchemeSerializer(SchemeChangeSerializer):
    copy_of = serializers.IntegerField(required=False, help_text="By default the 2021 scheme.")


class SchemeSerializer(serializers.ModelSerializer):
    url = UrlField("scheme")
    categories = serializer_for(Category, "SchemeCategory")(many=True)
    severities = serializers.SerializerMethodField()
    frozen = serializers.BooleanField(help_text="Only its name and guidelines can still change.")

    class Meta:
        model = Scheme
        fields = [
            *["id", "url", "name", "preset", "frozen", "categories", "severities", "max_errors"],
            *["guidelines", "clarified_at"],
        ]

    @extend_schema_field(serializer_for(schemes.Severity)(many=True))
    def get_severities(self, scheme: Scheme) -> list[schemes.Severity]:
        return schemes.weighted_severities(scheme)


class Schemes(ManagerView):
    queryset = Scheme.objects.none()

    @extend_schema(responses=SchemeSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The presets and the project's own schemes."""
        listed = schemes.project_schemes(access.viewed(request, Project, pk))
        return self.page(SchemeSerializer, listed.prefetch_related("campaigns"))

    @extend_schema(request=NewSchemeSerializer, responses={201: SchemeSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Copy a scheme, with any changes."""
        project = access.managed(request, Project, pk)
        changes = self.valid(NewSchemeSerializer, copy_of=project.schemes.all())
        original = changes.pop("copy_of", None) or schemes.preset_scheme(project)
        return self.answer(SchemeSerializer, schemes.copy_scheme(original, changes, by=self.user), 201)


class OneScheme(ManagerView):
    @extend_schema(responses=SchemeSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A scheme's categories, severities and guidelines."""
        return self.answer(SchemeSerializer, access.viewed(request, Scheme, pk))

    @extend_schema(request=SchemeChangeSerializer, responses=SchemeSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Change a scheme. A preset, or one that a campaign uses, takes only a new name and guidelines."""
        scheme = access.managed(request, Scheme, pk)
        schemes.change_scheme(scheme, self.valid(SchemeChangeSerializer), by=self.user)
        return self.answer(SchemeSerializer, scheme)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Delete a copy that no campaign uses."""
        schemes.delete_scheme(access.managed(request, Scheme, pk), by=self.user)
        return Response(status=204)
