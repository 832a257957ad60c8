"""Imports of judgements, uploads of anything, and their previews."""

from dataclasses import replace
from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import ManagerView, Serializer, UrlField
from annotations.formats.limits import MAX_LABEL_CHARACTERS, MAX_NAME_CHARACTERS
from annotations.formats.records import Role
from annotations.languages import MAX_TAG_LENGTH
from annotations.models.corpus import SystemKind
from annotations.models.people import Project
from annotations.models.uploads import Upload
from annotations.protocols import PROTOCOLS
from annotations.web import access
from annotations.workflow.uploads import receiving
from annotations.workflow.uploads.choices import JUDGEMENTS, OUTPUT, TEST_SET, UploadChoices, test_sets_of

# The fields that carry files, and what a file in each holds.
FILE_FIELDS = {
    "file": None,
    "source": Role.SOURCE,
    "documents": Role.DOCUMENT,
    "reference": Role.REFERENCE,
    "translation": Role.OUTPUT,
    "post_edit": Role.POST_EDIT,
}


def multipart(serializer: Serializer) -> dict[str, Serializer]:
    return {"multipart/form-data": serializer}


class ColumnChoiceSerializer(serializers.Serializer[None]):
    role = serializers.ChoiceField([role.value for role in Role], required=False)
    name = serializers.CharField(max_length=MAX_NAME_CHARACTERS, required=False, allow_blank=True)
    version = serializers.CharField(max_length=MAX_LABEL_CHARACTERS, required=False, allow_blank=True)


class ReadingSerializer(serializers.Serializer[None]):
    preview = serializers.BooleanField(
        default=False, help_text="Say what would be stored, and store nothing yet."
    )
    as_text = serializers.BooleanField(
        required=False, help_text="Read a segment a line, though the file looks like a table or JSON."
    )
    header = serializers.BooleanField(
        required=False,
        allow_null=True,
        help_text="Whether a table starts with a header. It is needed where the names could be a segment.",
    )
    judge_all = serializers.BooleanField(
        required=False, help_text="Set nothing aside that a CAT tool locked or took from a memory."
    )


class FilesSerializer(ReadingSerializer):
    file = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        min_length=1,
        help_text="One file or several, or an archive.",
    )


class LanguagesSerializer(serializers.Serializer[None]):
    name = serializers.CharField(
        max_length=MAX_NAME_CHARACTERS, required=False, help_text="By default the file's."
    )
    source_language = serializers.CharField(
        max_length=MAX_TAG_LENGTH, required=False, help_text="Unless the file says."
    )
    target_language = serializers.CharField(
        max_length=MAX_TAG_LENGTH, required=False, help_text="Unless the file says."
    )


class JudgementChoicesSerializer(LanguagesSerializer):
    test_set = serializers.IntegerField(
        required=False, allow_null=True, help_text="A stored one that the files belong to."
    )
    protocol = serializers.ChoiceField(
        list(PROTOCOLS), required=False, help_text="By default, what they hold decides."
    )
    scheme = serializers.IntegerField(required=False, help_text="For MQM; by default the 2021 scheme.")
    automatic = serializers.BooleanField(required=False, help_text="A program made the judgements.")


class NewUploadSerializer(FilesSerializer, JudgementChoicesSerializer):
    pass


class NewImportSerializer(NewUploadSerializer):
    file = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        required=False,
        help_text="One file or several, or an archive.",
    )
    source = serializers.FileField(
        required=False, help_text="With `translation` and `post_edit`, in place of `file`."
    )  # type: ignore[assignment]
    translation = serializers.FileField(required=False)
    post_edit = serializers.FileField(required=False)
    documents = serializers.FileField(required=False)


class RevisionSerializer(ReadingSerializer, JudgementChoicesSerializer):
    columns = serializers.DictField(
        child=ColumnChoiceSerializer(), required=False, help_text="By the `key` that the preview gives each."
    )


class ColumnSerializer(serializers.Serializer[None]):
    key = serializers.CharField()
    file = serializers.CharField()
    format = serializers.CharField()
    role = serializers.ChoiceField([role.value for role in Role])
    name = serializers.CharField(allow_blank=True)
    version = serializers.CharField(allow_blank=True)
    rows = serializers.IntegerField()
    first_rows = serializers.ListField(child=serializers.CharField(allow_blank=True, allow_null=True))


class SetAsideSerializer(serializers.Serializer[None]):
    reason = serializers.CharField()
    segments = serializers.IntegerField()


class PreviewSerializer(serializers.Serializer[None]):
    """The counts are left out where the upload has an `error`."""

    columns = ColumnSerializer(many=True)
    score_files = serializers.ListField(child=serializers.CharField())
    warnings = serializers.ListField(child=serializers.CharField())
    name = serializers.CharField(required=False)
    source_language = serializers.CharField(required=False, allow_blank=True)
    target_language = serializers.CharField(required=False, allow_blank=True)
    segments = serializers.IntegerField(required=False)
    documents = serializers.IntegerField(required=False)
    words = serializers.IntegerField(required=False)
    outputs = serializers.IntegerField(required=False)
    judgements = serializers.IntegerField(required=False)
    raters = serializers.IntegerField(required=False)
    protocol = serializers.CharField(required=False, allow_blank=True)
    set_aside = SetAsideSerializer(many=True, required=False)


class UploadSerializer(serializers.ModelSerializer[Upload]):
    url = UrlField("upload")
    state = serializers.ChoiceField(Upload.State.choices)
    error = serializers.CharField(allow_blank=True)
    progress = serializers.FloatField(source="job.progress", default=1)
    test_set = serializers.IntegerField(source="stored.test_set", allow_null=True)
    campaign = serializers.IntegerField(source="stored.campaign", allow_null=True)
    outputs = serializers.SerializerMethodField()
    preview = PreviewSerializer(allow_null=True)

    class Meta:
        model = Upload
        fields = [
            "id",
            "url",
            "state",
            "error",
            "progress",
            "test_set",
            "outputs",
            "campaign",
            "preview",
            "created_at",
        ]

    @extend_schema_field(serializers.ListField(child=serializers.IntegerField()))
    def get_outputs(self, upload: Upload) -> list[int]:
        return upload.stored["outputs"] if upload.stored else []


def receive(view: ManagerView, project: Project, serializer: Serializer, **fixed: Any) -> Upload:
    data = view.valid(serializer)
    files = []
    for name, role in FILE_FIELDS.items():
        sent = data.pop(name, [])
        sent = sent if isinstance(sent, list) else [sent]
        files += receiving.sent_files(sent, role or (_role_of_file(data | fixed) if len(sent) == 1 else None))
    preview = data.pop("preview")
    _check_ids(project, data)
    return receiving.receive(project, files, UploadChoices(**data, **fixed), by=view.user, preview=preview)


def _role_of_file(choices: dict[str, Any]) -> Role | None:
    """The call says what a lone text file holds, whatever it is named."""
    output = Role.REFERENCE if choices.get("kind") == SystemKind.HUMAN else Role.OUTPUT
    return {TEST_SET: Role.SOURCE, OUTPUT: output}.get(choices.get("expect", ""))


def _check_ids(project: Project, data: dict[str, Any]) -> None:
    if data.get("test_set") is not None:
        access.chosen(test_sets_of(project), [data["test_set"]], "test_set")
    if "scheme" in data:
        access.chosen(project.schemes.all(), [data["scheme"]], "scheme")


class Uploads(ManagerView):
    queryset = Upload.objects.none()

    @extend_schema(responses=UploadSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """A project's uploads and imports."""
        return self.page(UploadSerializer, access.managed(request, Project, pk).uploads.all())

    @extend_schema(request=multipart(NewUploadSerializer), responses={201: UploadSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Upload any files together, as the upload page does: a test set, outputs, judgements and scores."""
        return self.answer(
            UploadSerializer, receive(self, access.managed(request, Project, pk), NewUploadSerializer), 201
        )


class Imports(ManagerView):
    @extend_schema(request=multipart(NewImportSerializer), responses={201: UploadSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Import judgements made elsewhere as a campaign. While `state` is `working`, poll `url`."""
        upload = receive(self, access.managed(request, Project, pk), NewImportSerializer, expect=JUDGEMENTS)
        return self.answer(UploadSerializer, upload, 201)


class OneUpload(ManagerView):
    upload_methods = ["GET"]

    @extend_schema(responses=UploadSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """An upload: how far it is, its preview, or what it has stored."""
        return self.answer(UploadSerializer, access.managed(request, Upload, pk))

    @extend_schema(request=RevisionSerializer, responses=UploadSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Store a previewed upload, with any changes to how it is read. With `preview`, only show them."""
        upload = access.managed(request, Upload, pk)
        data = self.valid(RevisionSerializer)
        preview = data.pop("preview")
        _check_ids(upload.project, data)
        receiving.revise(
            upload, replace(UploadChoices(**upload.choices), **data), by=self.user, preview=preview
        )
        return self.answer(UploadSerializer, upload)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Throw away an upload that has not been stored."""
        receiving.discard(access.managed(request, Upload, pk))
        return Response(status=204)
