"""A task as the editor shows it: its whole document, row by row."""

from collections import defaultdict
from typing import Any

from django.urls import reverse

from annotations.masks import mask
from annotations.models.corpus import Line, Segment, Translation
from annotations.models.judgements import Kind
from annotations.models.work import Item, Task
from annotations.reports.earlier import Earlier, nearest
from annotations.reports.rater.items import Beside, states, tag_labels, with_texts
from annotations.reports.rater.work import Work
from annotations.workflow.quality import LESSONS
from annotations.workflow.standing import shown_kind
from scoring.text import TAG


def task_url(task_id: int, rater_id: int) -> str:
    return reverse("rater-task", args=[rater_id, task_id])


def shown_task(work: Work, task: Task) -> dict[str, Any]:
    items = list(with_texts(Item.objects.live().filter(task=task)))
    segments = Segment.objects.order_by("position")
    if task.kind in LESSONS:
        segments = segments.filter(pk__in=[item.segment_id for item in items])
    else:
        segments = segments.filter(document=task.document_id)
    beside = Beside(work.campaign, segments.values("pk"))
    context = _context(task)
    earlier = nearest(work.campaign, task, items)
    state_of = states(work, items)
    placed: dict[int, dict[int, Item]] = defaultdict(dict)
    for item in items:
        placed[item.segment_id][_column(task, item)] = item

    def cell(segment: Segment, column: int) -> dict[str, Any]:
        item = placed[segment.pk].get(column)
        translation = item.translation if item else context.get((segment.pk, column))
        return {
            "text": translation.text if translation and task.kind != Kind.SCRATCH else None,
            "tags": tag_labels(translation),
            "item": item and state_of[item.pk] | {"earlier": _offer(item, earlier.get(item.pk))},
        }

    def row(segment: Segment) -> dict[str, Any]:
        known = next((item for item in placed[segment.pk].values() if item.known_id), None)
        cells = [cell(segment, column) for column in range(len(task.outputs) or 1)]
        return beside.texts(segment, task.kind, known) | {"translations": cells}

    return {
        "id": mask(task.pk),
        "url": task_url(task.pk, work.rater.pk),
        "kind": shown_kind(task.kind),
        "rows": [row(segment) for segment in segments],
    }


def _column(task: Task, item: Item) -> int:
    if item.output_id in task.outputs:
        return task.outputs.index(item.output_id)
    return item.slot if task.kind == Kind.CHECK else 0


def _context(task: Task) -> dict[tuple[int, int], Translation]:
    """By segment and column. It is the system's own text: a reused post-edit is someone else's work."""
    lines = Line.objects.filter(output__in=task.outputs, segment__document=task.document_id)
    judged = Item.objects.live().filter(task=task).values("segment")
    if len(task.outputs) == 1:
        lines = lines.exclude(segment__in=judged)
    return {
        (line.segment_id, task.outputs.index(line.output_id)): line.translation
        for line in lines.select_related("translation")
    }


def _offer(item: Item, earlier: Earlier | None) -> dict[str, str] | None:
    if earlier is None:
        return None
    here = item.translation.text + item.translation.segment.source

    def with_own_tags(text: str) -> str:
        return TAG.sub(lambda tag: tag[0] if tag[0] in here else "", text)

    return {
        "id": str(earlier.uuid),
        "translation": with_own_tags(earlier.translation),
        "post_edit": with_own_tags(earlier.post_edit),
    }
