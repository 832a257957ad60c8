"""What a rater sends and is sent."""

from typing import Any

from rest_framework import serializers

from annotations.models.judgements import Kind
from annotations.protocols.error_spans import MAX_REMARK, MAX_SPANS
from annotations.selectors.rater_status import MESSAGES
from annotations.workflow.notes import LONGEST_NOTE, RATER_TYPES

# A week of work on one segment can only be a client's mistake.
MAX_SECONDS = 7 * 24 * 3600
MAX_DRAFT = 100_000
SHOWN_KINDS = [kind for kind in Kind.values if kind != Kind.CHECK]


def text_field(**options: Any) -> serializers.CharField:
    return serializers.CharField(allow_blank=True, trim_whitespace=False, **options)


def tags_field() -> serializers.DictField:
    return serializers.DictField(
        child=text_field(), help_text="The label of each inline tag, by the character that stands for it."
    )


class SecondsField(serializers.FloatField):
    """Active time, kept to the millisecond so that no speed computed from it overflows."""

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=MAX_SECONDS, **options)

    def to_internal_value(self, data: Any) -> float:
        return round(super().to_internal_value(data), 3)


class MarkedErrorSerializer(serializers.Serializer):
    side = serializers.ChoiceField(["source", "target"], default="target")
    start = serializers.IntegerField(min_value=0, max_value=MAX_DRAFT, help_text="In code points.")
    end = serializers.IntegerField(min_value=0, max_value=MAX_DRAFT, help_text="Equal to `start` for a gap.")
    category = text_field(required=False, max_length=200)
    severity = text_field(required=False, max_length=50)
    note = text_field(required=False, max_length=MAX_REMARK)
    suggestion = text_field(required=False, max_length=MAX_REMARK)


class JudgementBodySerializer(serializers.Serializer):
    post_edit = text_field(required=False, max_length=MAX_DRAFT, help_text="Post-editing.")
    errors = serializers.ListField(  # type: ignore[assignment]
        child=MarkedErrorSerializer(), required=False, max_length=MAX_SPANS
    )
    score = serializers.FloatField(required=False, allow_null=True, help_text="SQM, DA and ESA.")


class SaveSerializer(serializers.Serializer):
    """All of a save but its body, which the campaign's protocol checks."""

    id = serializers.UUIDField(help_text="New for each save. Sending it again stores nothing new.")
    replaces = serializers.UUIDField(default=None, allow_null=True, help_text="The judgement to correct.")
    seconds = SecondsField(default=None, allow_null=True)
    prefilled_from = serializers.UUIDField(
        default=None, allow_null=True, help_text="The `earlier` post-edit that this one started from."
    )


class NewJudgementSerializer(SaveSerializer, JudgementBodySerializer):
    pass


class PracticeFeedbackSerializer(serializers.Serializer):
    passed = serializers.BooleanField(allow_null=True)
    answer = JudgementBodySerializer()
    explanation = text_field()


class SavedSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    body = JudgementBodySerializer(help_text="As it was stored.")
    feedback = PracticeFeedbackSerializer(allow_null=True, help_text="For a practice item.")


class OwnJudgementSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    body = JudgementBodySerializer()


class DraftBodySerializer(JudgementBodySerializer):
    prefilled_from = serializers.RegexField("^[0-9a-f-]{36}$", required=False)


class DraftSerializer(serializers.Serializer):
    body = DraftBodySerializer()
    seconds = SecondsField(default=0)
    at = serializers.IntegerField(
        default=0, min_value=0, max_value=2**53, help_text="Milliseconds since 1970."
    )
    replaces = serializers.UUIDField(default=None, allow_null=True, write_only=True)


class OwnNoteSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    type = serializers.CharField(help_text="`comment`, `question`, `skip`, or the manager's `return`.")
    answer = text_field()
    text = text_field()


class NewOwnNoteSerializer(serializers.Serializer):
    id = serializers.UUIDField(help_text="Sending it again stores nothing new.")
    type = serializers.ChoiceField([str(choice) for choice in RATER_TYPES])
    text = serializers.CharField(max_length=LONGEST_NOTE)
    seconds = SecondsField(default=0, help_text="With a skip, the active time on the item.")


class ItemStateSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    judgement = OwnJudgementSerializer(allow_null=True)
    draft = DraftSerializer(allow_null=True)
    reviewing = JudgementBodySerializer(allow_null=True, help_text="In a review, what it starts from.")
    returned = serializers.BooleanField()
    skipped = serializers.BooleanField()
    locked = text_field(help_text="Why it can no longer be changed; empty while it can.")
    notes = OwnNoteSerializer(many=True)
    feedback = PracticeFeedbackSerializer(allow_null=True)


class BesideSerializer(serializers.Serializer):
    source = text_field(allow_null=True, help_text="Null where the campaign shows only a reference.")  # type: ignore[assignment]
    reference = text_field(allow_null=True)
    tags = tags_field()


class OwnItemSerializer(ItemStateSerializer, BesideSerializer):
    task = serializers.IntegerField()
    kind = serializers.ChoiceField(SHOWN_KINDS)
    translation = text_field(allow_null=True, help_text="Null where the rater translates from nothing.")


class ItemQuerySerializer(serializers.Serializer):
    state = serializers.ChoiceField(["open", "done", "skipped", "all"], default="all")
    cursor = serializers.IntegerField(required=False)
    limit = serializers.IntegerField(min_value=1, default=100, help_text="At most 1,000 are sent.")


class EarlierPostEditSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    translation = text_field()
    post_edit = text_field()


class TaskItemSerializer(ItemStateSerializer):
    earlier = EarlierPostEditSerializer(allow_null=True)


class TaskCellSerializer(serializers.Serializer):
    item = TaskItemSerializer(allow_null=True, help_text="Null where the translation is only context.")
    tags = tags_field()
    text = text_field(allow_null=True)


class TaskRowSerializer(BesideSerializer):
    translations = TaskCellSerializer(many=True)


class OwnTaskSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    url = serializers.CharField(help_text="The path of its page in the editor.")
    kind = serializers.ChoiceField(SHOWN_KINDS)
    rows = TaskRowSerializer(many=True)


class TaskCountsSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    items = serializers.IntegerField()
    open = serializers.IntegerField()


class GuideSerializer(serializers.Serializer):
    notes = serializers.ListField(child=serializers.DictField(), help_text="Each has `date` and `text`.")
    glossary = serializers.ListField(child=serializers.DictField(), help_text="`source`, `target`, `note`.")
    text = text_field()


class OwnWorkSerializer(serializers.Serializer):
    id = serializers.IntegerField(help_text="The campaign's.")
    name = serializers.CharField()
    protocol = serializers.CharField()
    stage = serializers.ChoiceField(list(MESSAGES))
    message = text_field()
    may_take = serializers.BooleanField(help_text="The pool has a document for this rater.")
    completion_code = text_field()
    tasks = TaskCountsSerializer(many=True)
    guide = GuideSerializer(allow_null=True)


class PostEditSerializer(serializers.Serializer):
    post_edit = text_field()


class TrackedPieceSerializer(serializers.Serializer):
    kind = serializers.CharField(help_text="`kept`, `insertion`, `deletion` or `substitution`.")
    was = text_field(help_text="What the translation had in its place.")
    moved = serializers.BooleanField()
    text = text_field()


class TrackedEditsSerializer(serializers.Serializer):
    edits = serializers.IntegerField()
    insertions = serializers.IntegerField()
    deletions = serializers.IntegerField()
    substitutions = serializers.IntegerField()
    shifts = serializers.IntegerField()
    pieces = TrackedPieceSerializer(many=True)
