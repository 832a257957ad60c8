"""A rater's calls. Their ids are masked, and what they are sent comes from `reports.rater` alone."""

from collections.abc import Mapping
from typing import Any, cast

from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from annotations.api import rating_serializers as shapes
from annotations.api.base import RaterView
from annotations.api.paging import Cursor
from annotations.errors import Conflict
from annotations.masks import unmask
from annotations.models.campaigns import Campaign
from annotations.models.judgements import Kind
from annotations.models.work import Item
from annotations.protocols import PROTOCOLS
from annotations.selectors.rater.edits import tracked_edits
from annotations.selectors.rater.items import feedback, item_page, shown_note
from annotations.selectors.rater.tasks import shown_task
from annotations.selectors.rater.work import Work, campaigns_of, own_items
from annotations.workflow.drafts import keep_draft
from annotations.workflow.next_task import take_next
from annotations.workflow.notes import add_note
from annotations.workflow.save import save_judgement


def _body(request: Request) -> Mapping[str, Any]:
    """The parser lets only objects through."""
    return cast(Mapping[str, Any], request.data)


class AllWork(RaterView):
    queryset = Campaign.objects.none()

    @extend_schema(responses=shapes.OwnWorkSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The rater's campaigns, with their tasks in each."""
        campaigns = self.paginate_queryset(campaigns_of(self.rater)) or []
        return self.get_paginated_response([Work(campaign, self.rater).as_json() for campaign in campaigns])


class CampaignWork(RaterView):
    @extend_schema(responses=shapes.OwnWorkSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Where the rater stands in a campaign, their tasks and the guidelines."""
        return Response(Work.of(self.rater, pk).as_json())


class Items(RaterView):
    queryset = Item.objects.none()

    @extend_schema(parameters=[shapes.ItemQuerySerializer], responses=shapes.OwnItemSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The rater's items in a campaign, in the order in which to do them."""
        work = Work.of(self.rater, pk)
        query = shapes.ItemQuerySerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        asked = query.validated_data
        after = unmask(asked["cursor"]) if "cursor" in asked else None
        items, more = item_page(work, asked["state"], after, min(asked["limit"], Cursor.max_page_size))
        following = more and replace_query_param(request.build_absolute_uri(), "cursor", items[-1]["id"])
        return Response({"next": following or None, "results": items})


class NextTask(RaterView):
    @extend_schema(request=None, responses={201: shapes.OwnTaskSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """The rater's first unfinished task, or else a new one from the pool."""
        work = Work.of(self.rater, pk)
        if task := take_next(work.campaign, self.rater):
            return Response(shown_task(work, task), 201)
        raise Conflict("nothing_left", work.status.message or "There is no document left for you.")


class OneTask(RaterView):
    @extend_schema(responses=shapes.OwnTaskSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A whole document, with the rater's items in it."""
        work, task = Work.with_task(self.rater, pk)
        if not work.may_open(task):
            raise Http404
        return Response(shown_task(work, task))


class ItemJudgement(RaterView):
    @extend_schema(request=shapes.NewJudgementSerializer, responses=shapes.SavedSerializer)
    def put(self, request: Request, pk: int) -> Response:
        """Save or correct a judgement. A stale save gets 409, with the stored judgement in `details`."""
        sent = self.valid(shapes.SaveSerializer)
        judgement = save_judgement(self.rater, pk, _body(request), uuid=sent.pop("id"), **sent)
        lesson = feedback(Item.objects.get(pk=pk)) if judgement.kind == Kind.PRACTICE else None
        return Response({"id": judgement.uuid, "body": judgement.body, "feedback": lesson})


class ItemDraft(RaterView):
    @extend_schema(request=shapes.DraftSerializer, responses={204: None})
    def put(self, request: Request, pk: int) -> Response:
        """Keep unconfirmed work. It counts in no score, and the next save of the item ends it."""
        item = get_object_or_404(own_items(self.rater).select_related("judgement"), pk=pk)
        keep_draft(item, **self.valid(shapes.DraftSerializer))
        return Response(status=204)


class ItemNotes(RaterView):
    @extend_schema(request=shapes.NewOwnNoteSerializer, responses={201: shapes.OwnNoteSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Comment on an item, ask the manager about it, or skip it with a reason."""
        item = get_object_or_404(own_items(self.rater), pk=pk)
        note = add_note(self.rater, item, **self.valid(shapes.NewOwnNoteSerializer))
        return Response(shown_note(note), 201)


class ItemEdits(RaterView):
    @extend_schema(
        request=shapes.PostEditSerializer, responses={200: shapes.TrackedEditsSerializer, 202: None}
    )
    def post(self, request: Request, pk: int) -> Response:
        """The edits that a post-edit would count as; nothing is stored. 202 while the engine starts up."""
        item = get_object_or_404(
            own_items(self.rater).select_related("campaign", "translation__segment"), pk=pk
        )
        protocol = PROTOCOLS[item.campaign.protocol]
        if not protocol.edits_text or item.kind == Kind.SCRATCH:
            raise Conflict("no_edits", "This item is not post-edited, so it has no edits.")
        translation = item.translation
        body = protocol.clean(
            _body(request), source=translation.segment.source, translation=translation.text, scheme=None
        )
        tracked = tracked_edits(item.campaign, translation.text, body["post_edit"])
        return Response(tracked, 200 if tracked else 202)
