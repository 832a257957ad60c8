"""A project's Files tab, and the pages of one test set and of one system."""

from typing import Any

from django.db.models import Count, Exists, OuterRef, Prefetch, Q, Sum

from annotations.formats.inline import labelled
from annotations.languages import direction
from annotations.models.campaigns import CampaignOutput
from annotations.models.corpus import Output, System, SystemKind, TestSet
from annotations.models.people import Project
from annotations.results.present.versions import histories, versions_of
from annotations.views.pages import Page, button, page_of, plain_page
from annotations.web.downloads import download
from annotations.workflow.uploads import housekeeping
from annotations.workflow.uploads.choices import test_sets_of

SEGMENTS_PER_PAGE = 50
LISTED = TestSet.objects.filter(hidden=False)


@plain_page(Project, "files/project.html", viewers=True)
def project_files(request: Any, project: Project) -> Page:
    outputs = Output.objects.order_by("version__system__name", "pk")
    test_sets = (
        test_sets_of(project).annotate(size=Count("segments")).prefetch_related(Prefetch("outputs", outputs))
    )
    waiting = project.uploads.filter(stored__isnull=True).defer("preview")
    return {"test_sets": test_sets.order_by("-pk"), "waiting": waiting.order_by("-pk")[:5]}


@plain_page(LISTED, "files/test_set.html", viewers=True, tab="project-files")
def one_test_set(request: Any, test_set: TestSet) -> Page:
    used = Exists(CampaignOutput.objects.filter(output=OuterRef("pk")))
    outputs = list(test_set.outputs.annotate(used=used).order_by("version__system__name", "pk"))
    shown = next(
        (one for one in outputs if str(one.pk) == request.GET.get("output")), next(iter(outputs), None)
    )
    segments = test_set.segments.select_related("document").order_by("position")
    page = page_of(request, segments, SEGMENTS_PER_PAGE)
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
    return {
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


@button(LISTED, "project-files", "project_id")
def delete_test_set(request: Any, test_set: TestSet) -> str:
    housekeeping.delete_test_set(test_set)
    return f"Deleted {test_set.name}."


@button(Output.objects.filter(test_set__hidden=False), "test-set", "test_set_id")
def change_output(request: Any, output: Output) -> str | None:
    if (kind := request.POST.get("kind")) in SystemKind.values:
        housekeeping.set_kind(output.system, kind)
        return f"{output.system.name} now counts as a {kind} system."
    if "delete" in request.POST:
        housekeeping.delete_output(output)
        return f"Deleted {output}."
    return None


@plain_page(System, "projects/system.html", viewers=True, tab="project-files")
def system(request: Any, system: System) -> Page:
    sections = list(histories(versions_of(system)))
    figures = [figure for _, own in sections for figure in own]
    return download(request, figures) or {"sections": sections}
