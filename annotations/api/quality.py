"""Known answers, and the rules by which they are assigned and graded."""

from typing import Any

from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema, extend_schema_serializer
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import ManagerView, UrlField
from annotations.models.campaigns import Campaign
from annotations.models.judgements import Kind
from annotations.models.quality import KNOWN_KINDS, KnownAnswer, Rules
from annotations.models.work import Item
from annotations.progress.workload import with_outcomes
from annotations.web import access
from annotations.workflow.quality_control import (
    generated_checks,
    grades,
    known_answers,
    typed_answers,
)


class KnownAnswerSerializer(serializers.ModelSerializer[KnownAnswer]):
    url = UrlField("known-answer")
    source = serializers.CharField(source="translation.segment.source")  # type: ignore[assignment]
    translation = serializers.CharField(source="translation.text")
    tried = serializers.IntegerField()
    passed = serializers.IntegerField()

    class Meta:
        model = KnownAnswer
        fields = [
            "id",
            "url",
            "kind",
            "source",
            "reference",
            "translation",
            "answer",
            "explanation",
            "tried",
            "passed",
        ]


class MadeAnswersSerializer(serializers.Serializer[Any]):
    results = KnownAnswerSerializer(many=True, help_text="Without those that the campaign had already.")


class KindSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(list(KNOWN_KINDS.items()))


class NewAnswerSerializer(KindSerializer):
    source = serializers.CharField()  # type: ignore[assignment]
    translation = serializers.CharField()
    reference = serializers.CharField(default="", allow_blank=True)
    answer = serializers.DictField(help_text="`post_edit`, `errors` or `score`, as in a judgement.")
    explanation = serializers.CharField(default="", allow_blank=True)


class PromotionSerializer(KindSerializer):
    item = serializers.IntegerField(help_text="A judged item of this campaign, or of another like it.")
    explanation = serializers.CharField(default="", allow_blank=True)


class AnswerTableSerializer(KindSerializer):
    file = serializers.FileField()


@extend_schema_serializer(component_name="Planting")
class CheckCountSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField(min_value=1, max_value=known_answers.MOST[Kind.CHECK])


class RulesSerializer(serializers.ModelSerializer[Rules]):
    class Meta:
        model = Rules
        fields = ["pass_mark", "tolerance", "check_rate"]


class GradedSerializer(serializers.ModelSerializer[Item]):
    known_answer = serializers.IntegerField(source="known_id")
    given = serializers.DictField(source="judgement.body")

    class Meta:
        model = Item
        fields = ["id", "kind", "rater", "known_answer", "given", "passed"]


class GradeFilter(filters.FilterSet):
    kind = filters.ChoiceFilter(choices=list(KNOWN_KINDS.items()))
    rater = filters.NumberFilter("rater_id")
    passed = filters.BooleanFilter()


class AddsAnswers(ManagerView):
    def add(self, campaign: Campaign, examples: list[known_answers.Example]) -> Response:
        made = known_answers.add_known_answers(campaign, examples, by=self.user)
        return self.answer(MadeAnswersSerializer, {"results": made}, 201)

    def add_one(self, campaign: Campaign, example: known_answers.Example) -> Response:
        known_answers.add_known_answers(campaign, [example], by=self.user)
        stored = campaign.known_answers.in_use().get(
            kind=example.kind,
            translation__text=example.translation,
            translation__segment__source=example.source,
        )
        return self.answer(KnownAnswerSerializer, with_outcomes(campaign, [stored])[0], 201)


class KnownAnswers(AddsAnswers):
    queryset = KnownAnswer.objects.none()
    filterset_fields = ["kind"]

    @extend_schema(responses=KnownAnswerSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """A campaign's practice items, test items and attention checks."""
        campaign = access.managed(request, Campaign, pk)
        page = self.paginate_queryset(self.filter_queryset(campaign.known_answers.in_use())) or []
        rows = KnownAnswerSerializer(with_outcomes(campaign, page), many=True, context={"request": request})
        return self.get_paginated_response(rows.data)

    @extend_schema(request=NewAnswerSerializer, responses={201: KnownAnswerSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Add a known answer with texts of its own."""
        campaign = access.managed(request, Campaign, pk)
        return self.add_one(campaign, known_answers.example(campaign, **self.valid(NewAnswerSerializer)))


class Promotion(AddsAnswers):
    @extend_schema(request=PromotionSerializer, responses={201: KnownAnswerSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Use an item's judgement as a known answer."""
        campaign = access.managed(request, Campaign, pk)
        data = self.valid(PromotionSerializer)
        items = Item.objects.filter(campaign__project=campaign.project_id)
        [item] = access.chosen(items, [data.pop("item")], "item")
        return self.add_one(campaign, known_answers.promoted(campaign, item, **data))


class AnswerTable(AddsAnswers):
    parser_classes = [MultiPartParser]

    @extend_schema(request=AnswerTableSerializer, responses={201: MadeAnswersSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Add known answers from a CSV, TSV or workbook. `kind` is for the rows that name none."""
        campaign = access.managed(request, Campaign, pk)
        data = self.valid(AnswerTableSerializer)
        return self.add(campaign, typed_answers.from_table(campaign, data["file"], data["kind"]))


class GeneratedChecks(AddsAnswers):
    @extend_schema(request=CheckCountSerializer, responses={201: MadeAnswersSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Make attention checks by spoiling some of the campaign's own translations."""
        campaign = access.managed(request, Campaign, pk)
        return self.add(
            campaign, generated_checks.generate_checks(campaign, self.valid(CheckCountSerializer)["count"])
        )


class OneKnownAnswer(ManagerView):
    @extend_schema(responses=KnownAnswerSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """One known answer, with how raters did on it."""
        answer = access.managed(request, KnownAnswer.objects.in_use(), pk, via="campaign__project")
        return self.answer(KnownAnswerSerializer, with_outcomes(answer.campaign, [answer])[0])

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Withdraw a known answer, so that it counts for and against nobody."""
        answer = access.managed(request, KnownAnswer.objects.in_use(), pk, via="campaign__project")
        known_answers.withdraw(answer, by=self.user)
        return Response(status=204)


class Grades(ManagerView):
    queryset = Item.objects.none()
    filterset_class = GradeFilter

    @extend_schema(responses=GradedSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """What raters answered to practice items, test items and checks."""
        graded = grades.graded(access.managed(request, Campaign, pk))
        return self.page(GradedSerializer, graded.select_related("judgement"))


class CampaignRules(ManagerView):
    @extend_schema(responses=RulesSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The pass mark, the tolerance and the rate of checks."""
        return self.answer(RulesSerializer, Rules.of(access.managed(request, Campaign, pk)))

    @extend_schema(request=RulesSerializer, responses=RulesSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Change the rules. Whoever has passed or failed the test stays so."""
        rules = Rules.of(access.managed(request, Campaign, pk))
        vars(rules).update(self.valid(RulesSerializer, partial=True))
        grades.change_rules(rules, by=self.user)
        return self.answer(RulesSerializer, rules)
