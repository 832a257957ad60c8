"""A project's Files tab, and the page of one test set."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Exists, OuterRef, Prefetch, Q, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotations.formats.inline import labelled
from annotations.languages import direction
from annotations.models.campaigns import CampaignOutput
from annotations.models.corpus import Output, SystemKind, TestSet
from annotations.models.people import Project
from annotations.views.forms import errors_as_messages
from annotations.web import access
from annotations.workflow.uploads import housekeeping
from annotations.workflow.uploads.choices import test_sets_of

SEGMENTS_PER_PAGE = 50
LISTED = TestSet.objects.filter(hidden=False)


def project_files(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.viewed(request, Project, pk)
    outputs = Output.objects.order_by("version__system__name", "pk")
    test_sets = (
        test_sets_of(project).annotate(size=Count("segments")).prefetch_related(Prefetch("outputs", outputs))
    )
    waiting = project.uploads.filter(stored__isnull=True).defer("preview")
    context = {"test_sets": test_sets.order_by("-pk"), "waiting": waiting.order_by("-pk")[:5]}
    return render(request, "files/project.html", context)


def one_test_set(request: HttpRequest, pk: int) -> HttpResponse:
    test_set = access.viewed(request, LISTED, pk)
    used = Exists(CampaignOutput.objects.filter(output=OuterRef("pk")))
    outputs = list(test_set.outputs.annotate(used=used).order_by("version__system__name", "pk"))
    shown = next(
        (one for one in outputs if str(one.pk) == request.GET.get("output")), next(iter(outputs), None)
    )
    segments = test_set.segments.select_related("document").order_by("position")
    page = Paginator(segments, SEGMENTS_PER_PAGE).get_page(request.GET.get("page"))
    lines = shown.lines.filter(segment__in=list(page)).select_related("translation") if shown else ()
    by_segment = {line.segment_id: line for line in lines}
    rows: list[dict[str, Any]] = []
    for segment in page:
        line = by_segment.get(segment.pk)
        rows.append(
            {
                "segment": segment,
                "source": labelled(segment.source, segment.tags),
                "translation": line and labelled(line.translation.text, line.translation.tags),
                "set_aside": segment.set_aside or (line and line.set_aside),
            }
        )
    context = {
        "tab": "project-files",
        "test_set": test_set,
        "outputs": outputs,
        "in_use": any(output.used for output in outputs),
        "shown": shown,
        "page": page,
        "rows": rows,
        "directions": [direction(test_set.source_language), direction(test_set.target_language)],
        "documents": test_set.documents.filter(is_batch=False).count(),
        "counts": test_set.segments.aggregate(
            judged_words=Sum("words", filter=Q(set_aside=""), default=0),
            context=Count("pk", filter=~Q(set_aside="")),
        ),
    }
    return render(request, "files/test_set.html", context)


@require_POST
def delete_test_set(request: HttpRequest, pk: int) -> HttpResponse:
    test_set = access.managed(request, LISTED, pk)
    with errors_as_messages(request):
        housekeeping.delete_test_set(test_set)
        messages.success(request, f"Deleted {test_set.name}.")
    return redirect("project-files", test_set.project_id)


@require_POST
def change_output(request: HttpRequest, pk: int) -> HttpResponse:
    output = access.managed(request, Output.objects.filter(test_set__hidden=False), pk, "test_set__project")
    with errors_as_messages(request):
        if (kind := request.POST.get("kind")) in SystemKind.values:
            housekeeping.set_kind(output.system, kind)
            messages.success(request, f"{output.system.name} now counts as a {kind} system.")
        elif "delete" in request.POST:
            housekeeping.delete_output(output)
            messages.success(request, f"Deleted {output}.")
    return redirect("test-set", output.test_set_id)
