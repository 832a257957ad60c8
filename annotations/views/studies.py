"""Starting and reading a study of metrics against people."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotations.models.people import Project
from annotations.models.scores import Study
from annotations.results.schema import from_json
from annotations.results.studies import running
from annotations.results.studies.figures import TESTS, StudyFigures
from annotations.results.studies.schema import StudyData
from annotations.results.studies.sources import ScoreSource, sources_of
from annotations.views.forms import errors_on
from annotations.views.metrics import TAB
from annotations.web import access
from annotations.web.downloads import download


class StudyForm(forms.Form):
    against = forms.MultipleChoiceField(
        label="Set against them", widget=forms.CheckboxSelectMultiple, required=False
    )
    test = forms.ChoiceField(
        label="Test every two on",
        choices=TESTS,
        help_text="At segment level. All but pooled Pearson take seconds for each pair.",
    )

    def __init__(self, people: ScoreSource, sources: dict[str, ScoreSource], data: Any) -> None:
        super().__init__(data, initial={"against": running.usual_choice(people, sources)})
        self.fields["against"].choices = [  # type: ignore[attr-defined]
            (key, _label(source, people)) for key, source in sources.items() if source.may_follow(people)
        ]


def _label(source: ScoreSource, people: ScoreSource) -> str:
    kind = "people" if source.human else "built in" if source.origin == "built-in" else "metric"
    elsewhere = "" if source.shares_test_set(people) else f"; on {source.place}, where its texts are the same"
    return f"{source.name} ({kind}{elsewhere})"


def new_study(request: Any, pk: int) -> HttpResponse:
    project = access.managed(request, Project, pk)
    sources = sources_of(project)
    people = sources.get(request.GET.get("people", ""))
    if people is None or not people.human:
        messages.error(request, "Choose the human scores to compare with.")
        return redirect("project-metrics", pk)
    form = StudyForm(people, sources, request.POST if request.method == "POST" else None)
    if form.is_valid():
        with errors_on(form):
            return redirect(running.start_study(project, people.key, **form.cleaned_data, by=request.user))
    return render(request, "metrics/new_study.html", {"people": people, "form": form, **TAB})


def study(request: Any, pk: int) -> HttpResponse:
    found = access.viewed(request, Study.objects.select_related("job", "project"), pk)
    context: dict[str, Any] = {"study": found, **TAB}
    figures: list[Any] = []
    if found.data:
        shown = StudyFigures(
            from_json(found.data, StudyData), found.test, with_humans=request.GET.get("humans") == "1"
        )
        parts: dict[str, list[Any]] = {
            "correlations": list(shown.correlations()),
            "tests": list(shown.tests()),
            "scores": [shown.scores()],
            "scatter": [chart] if (chart := shown.scatter(request.GET.get("plot"))) else [],
            "ranking": list(shown.ranking()),
        }
        figures = [figure for part in parts.values() for figure in part]
        context |= parts | {
            "shown": shown,
            "plotted": shown.best_first("system_pearson"),
            "stale": running.is_stale(found, sources_of(found.project)),
        }
    return download(request, figures) or render(request, "metrics/study.html", context)


@require_POST
def compute_again(request: Any, pk: int) -> HttpResponse:
    found = access.managed(request, Study, pk)
    running.compute_again(found, by=request.user)
    return redirect(found)


@require_POST
def delete_study(request: Any, pk: int) -> HttpResponse:
    access.managed(request, Study, pk).delete()
    messages.success(request, "Deleted the study. Its scores are still here.")
    return redirect("project-metrics", request.project.pk)
