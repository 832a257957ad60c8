"""Uploaded scores, and studies of metrics against people."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import ManagerView, UrlField
from annotations.formats.records import File
from annotations.models.corpus import TestSet
from annotations.models.jobs import JobState
from annotations.models.people import Project
from annotations.models.scores import ScoreSet, Study, SystemScores
from annotations.results.studies import running
from annotations.results.studies.figures import TESTS
from annotations.results.studies.sources import sources_of
from annotations.web import access
from annotations.workflow.uploads import scores

VIA = "test_set__project"


class SystemScoresSerializer(serializers.ModelSerializer[SystemScores]):
    class Meta:
        model = SystemScores
        fields = ["system", "version", "output", "rated", "mean", "score"]


class ScoreSetSerializer(serializers.ModelSerializer[ScoreSet]):
    url = UrlField("score-set")

    class Meta:
        model = ScoreSet
        fields = ["id", "url", "test_set", "name", "human", "lower_is_better"]
        read_only_fields = ["test_set", "name"]
        validators: list[Any] = []


class ScoreSetDetailSerializer(ScoreSetSerializer):
    systems = SystemScoresSerializer(many=True, read_only=True, help_text="With the signs of the file.")

    class Meta(ScoreSetSerializer.Meta):
        fields = [*ScoreSetSerializer.Meta.fields, "systems"]


class ScoreUploadSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(help_text="A system and a score on each line.")
    name = serializers.CharField(max_length=scores.MAX_NAME, default="", help_text="By default the file's.")
    human = serializers.BooleanField(
        allow_null=True, default=None, help_text="By default as its name suggests."
    )
    lower_is_better = serializers.BooleanField(default=False)


class ScoreSourceSerializer(serializers.Serializer[Any]):
    key = serializers.CharField(help_text="What a study names it by.")
    name = serializers.CharField()
    human = serializers.BooleanField()
    test_sets = serializers.PrimaryKeyRelatedField(
        many=True, read_only=True, pk_field=serializers.IntegerField()
    )  # type: ignore[var-annotated]


class ScoreSourcesSerializer(serializers.Serializer[Any]):
    next = serializers.URLField(allow_null=True)
    results = ScoreSourceSerializer(many=True)


class StudyRequestSerializer(serializers.Serializer[Any]):
    people = serializers.CharField(max_length=150, help_text="The key of a source of human scores.")
    against = serializers.ListField(
        child=serializers.CharField(max_length=150),
        max_length=running.MAX_COMPARED,
        required=False,
        help_text="Keys of sources; by default all on the same test set.",
    )
    test = serializers.ChoiceField(
        list(TESTS), default="pearson", help_text="The figure that pairs are tested on."
    )


class StudySerializer(serializers.ModelSerializer[Study]):
    url = UrlField("study")
    against = serializers.ListField(child=serializers.CharField())
    test = serializers.ChoiceField(list(TESTS))
    state = serializers.ChoiceField(JobState.choices, source="job.state")
    progress = serializers.FloatField(source="job.progress")
    error = serializers.CharField(source="job.error")

    class Meta:
        model = Study
        fields = ["id", "url", "name", "people", "against", "test", "state", "progress", "error"]


class StudyDetailSerializer(StudySerializer):
    current = serializers.SerializerMethodField(help_text="Whether it covers the scores as they are now.")
    result = serializers.DictField(
        source="data",
        allow_null=True,
        help_text="`without_humans.figures` has the figures of each of `against`, in its order.",
    )

    class Meta(StudySerializer.Meta):
        fields = [*StudySerializer.Meta.fields, "current", "result"]

    def get_current(self, study: Study) -> bool:
        return study.data is not None and not running.is_stale(study, sources_of(study.project))


class ScoreSets(ManagerView):
    queryset = ScoreSet.objects.none()
    filterset_fields = ["name", "human"]

    @extend_schema(responses=ScoreSetSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The scores uploaded for a test set."""
        return self.page(ScoreSetSerializer, access.viewed(request, TestSet, pk).score_sets.all())

    @extend_schema(
        request={"multipart/form-data": ScoreUploadSerializer}, responses={201: ScoreSetDetailSerializer}
    )
    def post(self, request: Request, pk: int) -> Response:
        """Upload a metric's scores, or published human ones, by segment or by system."""
        test_set = access.managed(request, TestSet.objects.filter(hidden=False), pk)
        data = self.valid(ScoreUploadSerializer)
        file = data.pop("file")
        (stored,) = scores.upload_scores(test_set, [File(file.name, file.read())], **data, by=self.user)
        return self.answer(ScoreSetDetailSerializer, stored, 201)


class OneScoreSet(ManagerView):
    @extend_schema(responses=ScoreSetDetailSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Uploaded scores, with each system's mean."""
        return self.answer(ScoreSetDetailSerializer, access.viewed(request, ScoreSet, pk, VIA))

    @extend_schema(request=ScoreSetSerializer, responses=ScoreSetDetailSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Say whether people gave the scores, and whether lower is better."""
        score_set = access.managed(request, ScoreSet, pk, VIA)
        scores.change_score_set(score_set, **self.valid(ScoreSetSerializer, partial=True))
        return self.answer(ScoreSetDetailSerializer, score_set)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Delete uploaded scores. Studies that used them keep their figures."""
        scores.delete_score_set(access.managed(request, ScoreSet, pk, VIA), by=self.user)
        return Response(status=204)


class ScoreSources(ManagerView):
    @extend_schema(responses=ScoreSourcesSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """What a study can use: campaigns, their groups of raters, uploaded scores, BLEU and chrF."""
        sources = sources_of(access.viewed(request, Project, pk))
        return self.answer(ScoreSourcesSerializer, {"next": None, "results": list(sources.values())})


class Studies(ManagerView):
    queryset = Study.objects.none()
    filterset_fields = ["people"]

    @extend_schema(responses=StudySerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The project's studies of metrics against people."""
        found = access.viewed(request, Project, pk).studies.select_related("job").defer("data")
        return self.page(StudySerializer, found)

    @extend_schema(request=StudyRequestSerializer, responses={201: StudyDetailSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Start a study. The same request again gives the same study, brought up to date."""
        project = access.managed(request, Project, pk)
        study = running.start_study(project, **self.valid(StudyRequestSerializer), by=self.user)
        return self.answer(StudyDetailSerializer, study, 201)


class OneStudy(ManagerView):
    @extend_schema(responses=StudyDetailSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A study, with its figures once it is ready."""
        study = access.viewed(request, Study.objects.select_related("job", "project"), pk)
        return self.answer(StudyDetailSerializer, study)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Delete a study. The scores stay."""
        access.managed(request, Study, pk).delete()
        return Response(status=204)
