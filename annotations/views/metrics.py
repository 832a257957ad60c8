"""The Metrics tab: the scores that a project holds, and their upload."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotations.formats.records import File
from annotations.models.people import Project
from annotations.models.scores import ScoreSet
from annotations.results.figures.tables import Column, Table
from annotations.results.studies.sources import sources_of
from annotations.views.forms import errors_on
from annotations.web import access
from annotations.web.downloads import download
from annotations.workflow.uploads import scores

TAB = {"tab": "project-metrics"}
STUDIES_SHOWN = 50


class Files(forms.FileInput):
    allow_multiple_selected = True


class ScoreFiles(forms.FileField):
    widget = Files

    def clean(self, data: Any, initial: Any = None) -> list[File]:
        cleaned = [forms.FileField.clean(self, one, initial) for one in data or [None]]
        return [File(one.name, one.read()) for one in cleaned]


class UploadForm(forms.Form):
    file = ScoreFiles(
        label="Score files",
        help_text="A system and a score on each line: one line a segment, with None where unrated, or "
        "one line a system. WMT's .seg.score, .sys.score and .avg_seg_scores files are read as they are.",
    )
    test_set: Any = forms.ModelChoiceField(None, empty_label="Choose…")
    human = forms.NullBooleanField(
        label="Scored by",
        required=False,
        widget=forms.Select(
            choices=[("", "As the file's name suggests"), ("false", "A metric"), ("true", "People")]
        ),
    )
    name = forms.CharField(max_length=scores.MAX_NAME, required=False, help_text="By default the file's.")
    lower_is_better = forms.BooleanField(
        required=False, help_text="As in TER. WMT's files are turned already, so that higher is better."
    )

    def __init__(self, project: Project, *data: Any) -> None:
        super().__init__(*data)
        self.fields["test_set"].queryset = project.test_sets.filter(hidden=False).order_by("-pk")  # type: ignore[attr-defined]


def metrics(request: Any, pk: int) -> HttpResponse:
    posted = request.method == "POST"
    project = (access.managed if posted else access.viewed)(request, Project, pk)
    form = UploadForm(project, *([request.POST, request.FILES] if posted else []))
    if form.is_valid():
        data = form.cleaned_data
        with errors_on(form):
            stored = scores.upload_scores(data.pop("test_set"), data.pop("file"), **data, by=request.user)
            messages.success(request, f"Stored the scores: {', '.join(map(str, stored))}.")
            return redirect(stored[0]) if len(stored) == 1 else redirect("project-metrics", pk)
    sources = sources_of(project).values()
    context = {
        "form": form,
        "has_test_sets": project.test_sets.filter(hidden=False).exists(),
        "human_sources": [source for source in sources if source.human],
        "metric_sources": [source for source in sources if not source.human],
        "studies": project.studies.select_related("job").defer("data").order_by("-pk")[:STUDIES_SHOWN],
    }
    return render(request, "metrics/metrics.html", context)


class ScoreSetForm(forms.Form):
    human = forms.BooleanField(required=False, label="People gave these scores")
    lower_is_better = forms.BooleanField(required=False, label="In the file, lower is better")


def score_set(request: Any, pk: int) -> HttpResponse:
    posted = request.method == "POST"
    found = (access.managed if posted else access.viewed)(request, ScoreSet, pk, via="test_set__project")
    form = ScoreSetForm(request.POST if posted else None, initial=vars(found))
    if form.is_valid():
        scores.change_score_set(found, **form.cleaned_data)
        messages.success(request, "Saved. Compute a study again for it to follow.")
        return redirect(found)
    table, unmatched = _score_table(found)
    context = {"score_set": found, "form": form, "table": table, "unmatched": unmatched, **TAB}
    return download(request, [table]) or render(request, "metrics/score_set.html", context)


def _score_table(found: ScoreSet) -> tuple[Table, list[str]]:
    """With the systems that have no output, where others have one."""
    systems = list(found.systems.defer("values").order_by("pk"))
    unmatched = [row.system for row in systems if not row.output_id]
    negated = found.holds_negated_penalties()
    lower_is_better = negated or found.lower_is_better

    def shown(score: float | None) -> float | None:
        return score and (-score if negated else score)

    systems.sort(
        key=lambda row: shown(row.mean if row.score is None else row.score) or 0, reverse=not lower_is_better
    )
    rows = [[row.system, row.version, shown(row.mean), row.rated, shown(row.score)] for row in systems]
    places = 3 if all(abs(row.mean or row.score or 0) < 1.5 for row in systems) else 2
    columns = [Column("System"), Column("Version"), Column("Mean", places), Column("Segments", 0)]
    columns.append(Column("Uploaded system score", places))
    note = f"{'Lower' if lower_is_better else 'Higher'} is better."
    if negated:
        note += " These are penalties, which the file holds with a minus sign."
    return Table("scores", "Scores by system", columns, rows, note), unmatched * (
        len(unmatched) < len(systems)
    )


@require_POST
def delete_score_set(request: Any, pk: int) -> HttpResponse:
    found = access.managed(request, ScoreSet, pk, via="test_set__project")
    scores.delete_score_set(found, by=request.user)
    messages.success(request, f"Deleted the scores {found.name}.")
    return redirect("project-metrics", request.project.pk)
