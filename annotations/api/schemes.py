"""A project's MQM schemes."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotations.api.base import ManagerView, UrlField, managed, viewed
from annotations.models.people import Project
from annotations.models.schemes import Category, Scheme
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
    @viewed(Project, page=SchemeSerializer)
    def get(self, project: Project) -> QuerySet[Scheme]:
        """The presets and the project's own schemes."""
        listed = schemes.project_schemes(project)
        return listed.prefetch_related("campaigns")

    @managed(Project, body=NewSchemeSerializer, answer=SchemeSerializer, status=201)
    def post(self, project: Project) -> Scheme:
        """Copy a scheme, with any changes."""
        changes = self.body(copy_of=project.schemes.all())
        original = changes.pop("copy_of", None) or schemes.preset_scheme(project)
        return schemes.copy_scheme(original, changes, by=self.user)


class OneScheme(ManagerView):
    @viewed(Scheme, answer=SchemeSerializer)
    def get(self, scheme: Scheme) -> Scheme:
        """A scheme's categories, severities and guidelines."""
        return scheme

    @managed(Scheme, body=SchemeChangeSerializer, answer=SchemeSerializer)
    def patch(self, scheme: Scheme) -> Scheme:
        """Change a scheme. A preset, or one that a campaign uses, takes only a new name and guidelines."""
        schemes.change_scheme(scheme, self.body(), by=self.user)
        return scheme

    @managed(Scheme)
    def delete(self, scheme: Scheme) -> None:
        """Delete a copy that no campaign uses."""
        schemes.delete_scheme(scheme, by=self.user)
