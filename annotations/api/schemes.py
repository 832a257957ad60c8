"""A project's MQM schemes."""

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import ManagerView, UrlField
from annotations.models.people import Project
from annotations.models.schemes import MOST_CATEGORIES, MOST_SEVERITIES, Scheme
from annotations.protocols.error_spans import MAX_SPANS
from annotations.web import access
from annotations.workflow import schemes
from scoring.mqm import MAX_WEIGHT


class SchemeCategorySerializer(serializers.Serializer):
    name = serializers.CharField(max_length=200, help_text="`Group/Category`, or one name.")
    key = serializers.CharField(
        default="", allow_blank=True, max_length=1, help_text="Its key in the editor."
    )
    description = serializers.CharField(default="", allow_blank=True, max_length=300)
    side = serializers.ChoiceField(["source", "target"], default="target")
    severity = serializers.CharField(default="", allow_blank=True, help_text="Where raters pick none.")
    whole = serializers.BooleanField(default=False, help_text="It covers the translation and stands alone.")


class SeveritySerializer(serializers.Serializer):
    name = serializers.CharField(max_length=20)
    weight = serializers.FloatField(min_value=0, max_value=MAX_WEIGHT)


class SchemeChangeSerializer(serializers.Serializer):
    name = serializers.CharField(required=False, max_length=200)
    guidelines = serializers.CharField(required=False, allow_blank=True)
    max_errors = serializers.IntegerField(required=False, allow_null=True, min_value=1, max_value=MAX_SPANS)
    categories = serializers.ListField(
        child=SchemeCategorySerializer(), required=False, max_length=MOST_CATEGORIES
    )
    severities = serializers.ListField(child=SeveritySerializer(), required=False, max_length=MOST_SEVERITIES)


class NewSchemeSerializer(SchemeChangeSerializer):
    copy_of = serializers.IntegerField(required=False, help_text="By default the 2021 scheme.")


class SchemeSerializer(serializers.ModelSerializer):
    url = UrlField("scheme")
    categories = SchemeCategorySerializer(many=True)
    severities = serializers.SerializerMethodField()
    frozen = serializers.BooleanField(help_text="Only its name and guidelines can still change.")

    class Meta:
        model = Scheme
        fields = [
            *["id", "url", "name", "preset", "frozen", "categories", "severities", "max_errors"],
            *["guidelines", "clarified_at"],
        ]

    @extend_schema_field(SeveritySerializer(many=True))
    def get_severities(self, scheme: Scheme) -> list[dict[str, object]]:
        return schemes.weighted_severities(scheme)


class Schemes(ManagerView):
    queryset = Scheme.objects.none()

    @extend_schema(responses=SchemeSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The presets and the project's own schemes."""
        project = access.viewed(request, Project, pk)
        listed = [scheme.pk for scheme in schemes.project_schemes(project)]
        return self.page(SchemeSerializer, Scheme.objects.filter(pk__in=listed).prefetch_related("campaigns"))

    @extend_schema(request=NewSchemeSerializer, responses={201: SchemeSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Copy a scheme, with any changes."""
        project = access.managed(request, Project, pk)
        changes = self.valid(NewSchemeSerializer)
        if "copy_of" in changes:
            [original] = access.chosen(project.schemes.all(), [changes["copy_of"]], "copy_of")
        else:
            original = schemes.preset_scheme(project)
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
