"""Test sets, their segments, and outputs."""

from typing import Any

from django.db.models import Count, QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import ManagerView, UrlField
from annotations.api.uploads import FilesSerializer, UploadSerializer, choices_named, multipart, receive
from annotations.formats.limits import MAX_LABEL_CHARACTERS
from annotations.models.corpus import Line, Output, Segment, SystemKind, TestSet
from annotations.models.people import Project
from annotations.web import access
from annotations.workflow.uploads import housekeeping
from annotations.workflow.uploads.choices import OUTPUT, TEST_SET, test_sets_of
from annotations.workflow.uploads.ingest import Stored


class TestSetSerializer(serializers.ModelSerializer[TestSet]):
    url = UrlField("test-set")
    segments = serializers.IntegerField(source="size", help_text="Those kept only as context included.")
    outputs: Any = serializers.PrimaryKeyRelatedField(many=True, read_only=True)

    class Meta:
        model = TestSet
        fields = [
            "id",
            "url",
            "project",
            "name",
            "source_language",
            "target_language",
            "segments",
            "outputs",
            "created_at",
        ]


class NewTestSetSerializer(FilesSerializer, choices_named("name source_language target_language")):  # type: ignore[misc]
    documents = serializers.FileField(
        required=False, help_text="A document id a line, after a domain if any."
    )
    reference = serializers.FileField(required=False, help_text="A human translation, a line a segment.")


class SegmentSerializer(serializers.ModelSerializer[Segment]):
    document = serializers.CharField(source="document.name")
    domain = serializers.CharField(source="document.domain", allow_blank=True)

    class Meta:
        model = Segment
        fields = [
            "id",
            "position",
            "document",
            "document_id",
            "domain",
            "external_id",
            "source",
            "tags",
            "words",
            "set_aside",
        ]


class OutputSerializer(serializers.ModelSerializer[Output]):
    url = UrlField("output")
    system = serializers.CharField(source="system.name")
    system_id = serializers.IntegerField(source="system.pk", read_only=True)
    version = serializers.CharField(source="version.name", max_length=MAX_LABEL_CHARACTERS)
    kind = serializers.ChoiceField(SystemKind.choices, source="system.kind")

    class Meta:
        model = Output
        fields = ["id", "url", "test_set", "system", "system_id", "version", "kind", "created_at"]


class OutputFilter(filters.FilterSet):
    system__name = filters.CharFilter("version__system__name")
    system__kind = filters.ChoiceFilter("version__system__kind", choices=SystemKind.choices)
    version = filters.CharFilter("version__name")


class NewOutputSerializer(FilesSerializer, choices_named("system version kind")):  # type: ignore[misc]
    pass


class OutputChangeSerializer(serializers.Serializer[None]):
    kind = serializers.ChoiceField(SystemKind.choices, help_text="Of its system, in the whole project.")


class LineSerializer(serializers.ModelSerializer[Line]):
    position = serializers.IntegerField(source="segment.position")
    translation = serializers.CharField(source="translation.text", allow_blank=True)
    tags = serializers.JSONField(source="translation.tags")

    class Meta:
        model = Line
        fields = ["segment", "position", "translation", "tags", "set_aside"]


LISTED = TestSet.objects.filter(hidden=False)
OUTPUTS = Output.objects.filter(test_set__hidden=False).select_related("test_set")
VIA = "test_set__project"


def _sized(test_sets: QuerySet[TestSet]) -> QuerySet[TestSet]:
    return test_sets.annotate(size=Count("segments")).prefetch_related("outputs")


class TestSets(ManagerView):
    queryset = TestSet.objects.none()
    filterset_fields = ["name", "source_language", "target_language"]
    upload_methods = ["GET"]

    @extend_schema(responses=TestSetSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """A project's test sets."""
        return self.page(TestSetSerializer, _sized(test_sets_of(access.viewed(request, Project, pk))))

    @extend_schema(
        request=multipart(NewTestSetSerializer), responses={201: TestSetSerializer, 202: UploadSerializer}
    )
    def post(self, request: Request, pk: int) -> Response:
        """Upload a test set, with any outputs and references that its files hold. A preview answers 202."""
        upload = receive(self, access.managed(request, Project, pk), NewTestSetSerializer, expect=TEST_SET)
        if not upload.stored:
            return self.answer(UploadSerializer, upload, 202)
        return self.answer(TestSetSerializer, _sized(LISTED).get(pk=Stored(**upload.stored).test_set), 201)


class OneTestSet(ManagerView):
    upload_methods = ["GET"]

    @extend_schema(responses=TestSetSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A test set."""
        return self.answer(TestSetSerializer, access.viewed(request, _sized(LISTED), pk))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Delete a test set that no campaign uses, with its outputs and scores."""
        housekeeping.delete_test_set(access.managed(request, LISTED, pk))
        return Response(status=204)


class TestSetSegments(ManagerView):
    queryset = Segment.objects.none()
    filterset_fields = ["document__name", "document__domain", "external_id"]
    ordering = ["position"]

    @extend_schema(responses=SegmentSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """A test set's segments, in order."""
        return self.page(
            SegmentSerializer, access.viewed(request, LISTED, pk).segments.select_related("document")
        )


class Outputs(ManagerView):
    queryset = Output.objects.none()
    filterset_class = OutputFilter
    upload_methods = ["GET", "POST"]

    @extend_schema(responses=OutputSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """A test set's outputs and references."""
        return self.page(OutputSerializer, OUTPUTS.filter(test_set=access.viewed(request, LISTED, pk)))

    @extend_schema(
        request=multipart(NewOutputSerializer), responses={201: OutputSerializer, 202: UploadSerializer}
    )
    def post(self, request: Request, pk: int) -> Response:
        """Upload an output or a reference. The same text again gives the first. A preview answers 202."""
        test_set = access.managed(request, LISTED, pk)
        upload = receive(self, test_set.project, NewOutputSerializer, expect=OUTPUT, test_set=test_set.pk)
        if not upload.stored:
            return self.answer(UploadSerializer, upload, 202)
        return self.answer(OutputSerializer, OUTPUTS.get(pk=Stored(**upload.stored).outputs[0]), 201)


class OneOutput(ManagerView):
    upload_methods = ["GET"]

    @extend_schema(responses=OutputSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """An output."""
        return self.answer(OutputSerializer, access.viewed(request, OUTPUTS, pk, VIA))

    @extend_schema(request=OutputChangeSerializer, responses=OutputSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Say that an output's system is a machine or a human. Its text never changes."""
        output = access.managed(request, OUTPUTS, pk, VIA)
        changes = self.valid(OutputChangeSerializer, partial=True)
        housekeeping.set_kind(output.system, changes.get("kind", output.system.kind))
        return self.answer(OutputSerializer, output)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Delete an output that no campaign uses."""
        housekeeping.delete_output(access.managed(request, OUTPUTS, pk, VIA))
        return Response(status=204)


class Lines(ManagerView):
    queryset = Line.objects.none()
    ordering = ["segment_id"]

    @extend_schema(responses=LineSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """An output's translations, in order. A gap has none."""
        output = access.viewed(request, OUTPUTS, pk, VIA)
        return self.page(LineSerializer, output.lines.select_related("segment", "translation"))
