"""The page where files are dropped, and their preview."""

from dataclasses import replace
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from annotations.formats import delimited, jsonl, limits
from annotations.formats.archives import CLUTTER
from annotations.formats.records import File, Role
from annotations.languages import common_languages
from annotations.models.campaigns import Campaign, CampaignState
from annotations.models.corpus import Output, SystemKind
from annotations.models.people import Project
from annotations.models.uploads import Upload
from annotations.protocols import PROTOCOLS
from annotations.views.forms import errors_as_messages, errors_on, posted
from annotations.views.pages import Page, form_page
from annotations.web.record_fields import fields_of
from annotations.web.record_forms import RecordForm, form_field
from annotations.workflow.schemes import project_schemes
from annotations.workflow.uploads import receiving
from annotations.workflow.uploads.choices import ColumnChoice, UploadChoices, test_sets_of
from annotations.workflow.uploads.ingest import Stored

LIKE_TEXT = (delimited.LABEL, jsonl.LABEL)
ROLE_LABELS = {
    Role.SOURCE: "Source",
    Role.OUTPUT: "A system's output",
    Role.REFERENCE: "A human reference",
    Role.POST_EDIT: "Post-edits",
    Role.DOCUMENT: "Document ids",
    Role.DOMAIN: "Domains",
    Role.ID: "Segment ids",
    Role.SYSTEM: "System names",
    Role.KIND: "System kinds",
    Role.VERSION: "Versions",
    Role.RATER: "Rater names",
    Role.GROUP: "Raters' groups",
    Role.SCORE: "Scores",
    Role.ERRORS: "Error spans",
    Role.SECONDS: "Seconds",
    Role.IGNORE: "Leave out",
}
LANGUAGE_INPUT = forms.TextInput(
    {"list": "languages", "autocomplete": "off", "placeholder": "en, pt-BR, Basque…"}
)
HEADER_CHOICES = [("", "As it looks"), (True, "The header"), (False, "A segment")]
# Without a version, an output joins a stored one or starts the next. The summary says which.
COLUMN_INPUTS: dict[str, dict[str, Any]] = {
    "role": {"choices": ROLE_LABELS.items()},
    "name": {},
    "version": {"widget": forms.TextInput({"placeholder": "auto"})},
}


class ChoicesForm(RecordForm):
    record = UploadChoices
    only = "name source_language target_language judge_all as_text protocol automatic"
    on_the_page = {
        "source_language": {"widget": LANGUAGE_INPUT, "help_text": ""},
        "target_language": {"widget": LANGUAGE_INPUT, "help_text": ""},
        "name": {"help_text": ""},
        "judge_all": {"label": "Judge locked segments and memory matches too", "help_text": ""},
        "as_text": {"label": "These are no tables: read a segment a line", "help_text": ""},
        "protocol": {"empty_label": "As the files suggest", "help_text": ""},
        "automatic": {"label": "A program made them, for people to review", "help_text": ""},
    }
    test_set: Any = forms.ModelChoiceField(None, required=False, empty_label="A new one")
    scheme: Any = forms.ModelChoiceField(None, required=False, empty_label=None, label="MQM scheme")
    header = forms.NullBooleanField(label="The first row is", widget=forms.Select(choices=HEADER_CHOICES))

    def __init__(self, upload: Upload, data: Any) -> None:
        preview = upload.preview or {}
        guessed = {
            name: preview[name] for name in ("name", "source_language", "target_language") if name in preview
        }
        super().__init__(data, initial=upload.choices | guessed)
        self.upload = upload
        self.columns = preview.get("columns", [])
        project = upload.project
        self.choose_among(test_set=test_sets_of(project).order_by("-pk"), scheme=project_schemes(project))
        for part, declared in fields_of(ColumnChoice).items():
            for index, column in enumerate(self.columns):
                field = form_field(declared, COLUMN_INPUTS[part] | {"initial": column[part]})
                field.widget.attrs["aria-label"] = f"{part.capitalize()} of {column['key']}"
                self.fields[f"{part}_{index}"] = field

    def rows(self) -> list[dict[str, Any]]:
        return [
            column | {f"{part}_field": self[f"{part}_{index}"] for part in COLUMN_INPUTS}
            for index, column in enumerate(self.columns)
        ]

    @property
    def has_other_columns(self) -> bool:
        return "as_text" in self.changed_data or "header" in self.changed_data

    def choices(self) -> UploadChoices:
        data = dict(self.cleaned_data)
        columns: dict[str, Any] = {
            column["key"]: {part: data.pop(f"{part}_{index}") for part in COLUMN_INPUTS}
            for index, column in enumerate(self.columns)
        }
        if self.has_other_columns:
            columns = {}
        related = {name: data[name] and data[name].pk for name in ("test_set", "scheme")}
        return replace(UploadChoices(**self.upload.choices), **data | related, columns=columns)


def _dropped(request: Any) -> list[File]:
    """A browser sends no folders with a file's name, so the page's script sends them beside it."""
    files = receiving.sent_files(request.FILES.getlist("files"))
    paths = request.POST.getlist("paths")
    if len(paths) != len(files) or not all(map(str.isprintable, paths)):
        return files
    return [
        replace(file, name=path) for file, path in zip(files, paths, strict=True) if not CLUTTER.search(path)
    ]


@form_page(Project, "files/drop.html", tab="project-files")
def drop(request: Any, project: Project) -> Page:
    asked = {name: value for name, value in request.GET.items() if value.isdecimal() and len(value) < 19}
    campaign = project.campaigns.filter(pk=asked.get("campaign", 0)).first()
    test_set = test_sets_of(project).filter(pk=asked.get("test_set", 0)).first()
    if request.method == "POST":
        with errors_as_messages(request):
            choices = UploadChoices(
                campaign=campaign.pk if campaign else None, test_set=test_set.pk if test_set else None
            )
            return redirect(
                receiving.receive(project, _dropped(request), choices, by=request.user, preview=True)
            )
    return {"for_campaign": campaign, "test_set": test_set, "limit": limits.MAX_UPLOAD_BYTES}


@form_page(Upload, "files/preview.html", tab="project-files")
def preview(request: Any, upload: Upload) -> Page:
    action = request.POST.get("action")
    if action == "discard" or request.FILES:
        return _replace_files(request, upload)
    form = ChoicesForm(upload, posted(request))
    if form.is_valid():
        with errors_on(form):
            receiving.revise(upload, form.choices(), by=request.user, preview=action not in ("store", "more"))
            # A change in passing renews only the summary, which will not do where the columns are others.
            if not upload.stored and (not request.htmx or form.has_other_columns):
                return _go(request, upload.get_absolute_url())
    if upload.stored:
        return _go(request, _onward(request, upload, Stored(**upload.stored), more=action == "more"))
    found = upload.preview or {}
    columns = found.get("columns")
    may_be_text = not columns or any(column["format"] in LIKE_TEXT for column in columns)
    return {
        "preview": found,
        "form": form,
        "may_be_text": may_be_text,
        "protocol": PROTOCOLS.get(found.get("protocol", "")),
        "languages": common_languages(),
        "limit": limits.MAX_UPLOAD_BYTES,
    }


def _go(request: Any, url: str) -> HttpResponse:
    return HttpResponseClientRedirect(url) if request.htmx else redirect(url)


def _replace_files(request: Any, upload: Upload) -> HttpResponse:
    with errors_as_messages(request):
        if request.FILES:
            return redirect(receiving.add_files(upload, _dropped(request), by=request.user))
        receiving.discard(upload)
        campaign = UploadChoices(**upload.choices).campaign
        return redirect(_url("project-upload", upload.project_id, campaign=[campaign] if campaign else []))
    return redirect(upload)


def _onward(request: Any, upload: Upload, stored: Stored, *, more: bool) -> str:
    """Say what was stored, and lead to what a manager does next with such files."""
    test_set = test_sets_of(upload.project).filter(pk=stored.test_set).first()
    if test_set is None:
        return _url("project-files", upload.project_id)
    outputs = list(Output.objects.filter(pk__in=stored.outputs).order_by("pk"))
    machine = [output for output in outputs if output.system.kind == SystemKind.MACHINE]
    counts = [
        (test_set.segments.count(), "segment"),
        (len(outputs), "output"),
        (stored.score_files, "score file"),
    ]
    listed = ", ".join(f"{count:,} {what}{'s' * (count != 1)}" for count, what in counts if count)
    messages.success(request, f"{'Imported' if stored.campaign else 'Stored'} {test_set.name}: {listed}.")
    running = upload.project.campaigns.filter(pk=UploadChoices(**upload.choices).campaign or 0).first()
    if more:
        return _url("project-upload", upload.project_id, campaign=[running.pk] if running else [])
    if stored.campaign:
        return _url("campaign", stored.campaign)
    if stored.score_files:
        return _url("project-metrics", upload.project_id)
    if machine and (running := running or _running(machine)):
        return _url("campaign-outputs", running.pk, output=[machine[0].pk])
    if not machine:
        return _url("test-set", test_set.pk)
    # The same systems on a test set that was uploaded just before belong in the same campaign.
    waiting = (
        Output.objects.filter(
            version__system__in=[output.system for output in machine],
            test_set__source_language=test_set.source_language,
            test_set__target_language=test_set.target_language,
        )
        .exclude(test_set=test_set)
        .exclude(test_set__outputs__campaign_outputs__isnull=False)
    )
    newest = {
        (output.test_set_id, output.version.system_id): output.pk
        for output in [*waiting.order_by("pk"), *machine]
    }
    return _url("new-campaign", upload.project_id, outputs=list(newest.values()))


def _running(outputs: list[Output]) -> Campaign | None:
    """The campaign that is judging an earlier version of this one output."""
    if len(outputs) > 1:
        return None
    earlier = Output.objects.filter(
        version__system=outputs[0].system, test_set=outputs[0].test_set_id
    ).exclude(pk=outputs[0].pk)
    return Campaign.objects.filter(
        campaign_outputs__output__in=earlier, state=CampaignState.OPEN, imported=False
    ).last()


def _url(route: str, pk: int, **query: list[int]) -> str:
    return reverse(route, args=[pk], query=query)
