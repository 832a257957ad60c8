"""The form that starts a campaign, with its cost shown as it is filled in."""

from dataclasses import fields
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotations.models.campaigns import Assignment, Shows
from annotations.models.corpus import Output, SystemKind
from annotations.models.people import Project
from annotations.protocols import PROTOCOLS
from annotations.views.forms import errors_on
from annotations.web import access
from annotations.workflow import campaigns
from annotations.workflow.people.raters import invited
from annotations.workflow.planning.sampling import SampleDesign, Unit
from annotations.workflow.schemes import project_schemes


def percent_field(label: str, help_text: str) -> forms.FloatField:
    return forms.FloatField(min_value=0, max_value=100, required=False, label=label, help_text=help_text)


class SetupForm(forms.Form):
    protocol = forms.ChoiceField(choices=[(name, name) for name in PROTOCOLS])
    name = forms.CharField(max_length=200, required=False)
    outputs: Any = forms.ModelMultipleChoiceField(None, error_messages={"required": "Choose an output."})
    raters: Any = forms.ModelMultipleChoiceField(
        None, required=False, widget=forms.CheckboxSelectMultiple, label="Raters of this project"
    )
    new_raters = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text="One name a line. Each gets a personal link, and needs no account.",
    )
    raters_per_item = forms.IntegerField(min_value=1, max_value=campaigns.MAX_RATERS_PER_ITEM, initial=1)
    overlap = percent_field("Overlap (%)", "This share of documents gets one more, for agreement.")

    unit = forms.ChoiceField(choices=Unit.choices, label="Judge", initial=Unit.ALL)
    size = forms.IntegerField(min_value=1, required=False, label="How many", help_text="From each test set.")
    min_words = forms.IntegerField(min_value=0, required=False, label="Fewest words")
    max_words = forms.IntegerField(min_value=1, required=False, label="Most words")
    by_domain = forms.BooleanField(required=False, label="The same number from each domain")
    seed = forms.IntegerField(initial=1, help_text="The same seed draws the same sample.")

    reuse = forms.ChoiceField(
        required=False,
        choices=[
            ("", "Default: on for post-editing, off for ratings"),
            ("text", "Reuse where the translation is the same"),
            ("context", "Reuse where the translation before it is the same too"),
            ("off", "Off: judge everything afresh"),
        ],
    )
    assignment = forms.ChoiceField(
        choices=[
            ("advance", "In advance, balanced by words"),
            ("pool", "A pool: each takes the next document"),
        ],
        initial=Assignment.ADVANCE,
        help_text="Choose a pool for a crowd, or for raters who join later.",
    )
    shows = forms.ChoiceField(
        choices=[
            ("source", "The source"),
            ("both", "The source and a reference"),
            ("reference", "A reference alone"),
        ],
        initial=Shows.SOURCE,
        label="Raters see",
    )
    reference: Any = forms.ModelChoiceField(None, required=False, empty_label="The first that is not rated")
    scheme: Any = forms.ModelChoiceField(None, required=False, empty_label=None)
    side_by_side = forms.BooleanField(required=False, label="Show two outputs side by side")
    scratch_share = percent_field(
        "Translate from nothing (%)", "Further documents, timed, to learn whether post-editing is faster."
    )

    def __init__(self, project: Project, data: Any, asked_for: list[str]) -> None:
        super().__init__(data)
        self.project = project
        self.offered = list(campaigns.outputs_of(project))
        schemes = [scheme.pk for scheme in project_schemes(project)]
        choices = {
            "outputs": campaigns.outputs_of(project),
            "raters": invited(project),
            "reference": project.systems.filter(kind=SystemKind.HUMAN),
            "scheme": project.schemes.filter(pk__in=schemes).order_by("pk"),
        }
        for name, queryset in choices.items():
            self.fields[name].queryset = queryset  # type: ignore[attr-defined]
        self.initial = {"protocol": next(iter(PROTOCOLS)), "outputs": asked_for or self._latest()}
        self.fields["name"].widget.attrs["placeholder"] = self._numbered()

    def _latest(self) -> list[int]:
        """The newest version of each machine system on the newest test set."""
        machine = [output for output in self.offered if output.system.kind == SystemKind.MACHINE]
        newest = [output for output in machine if output.test_set_id == machine[-1].test_set_id]
        return list({output.version.system_id: output.pk for output in newest}.values())

    def _numbered(self) -> str:
        return f"Campaign {self.project.campaigns.count() + 1}"

    def output_choices(self) -> list[tuple[Output, bool]]:
        ticked = set(map(str, self["outputs"].value() or ()))
        return [(output, str(output.pk) in ticked) for output in self.offered]

    def setup(self) -> campaigns.CampaignSetup:
        """Fields that the page hides for this protocol or sample are left out."""
        data = dict(self.cleaned_data)
        protocol = PROTOCOLS[data["protocol"]]
        data["name"] = data["name"] or self._numbered()
        data["new_raters"] = [name for name in data["new_raters"].splitlines() if name.strip()]
        data["overlap"] = (data["overlap"] or 0) / 100
        data["scratch_share"] = (data["scratch_share"] or 0) / 100 if protocol.allows_scratch else 0
        data["side_by_side"] &= protocol.allows_side_by_side
        data["scheme"] = data["scheme"] if protocol.uses_scheme else None
        if data["unit"] == Unit.ALL:
            data["size"], data["by_domain"] = None, False
        design = SampleDesign(**{field.name: data.pop(field.name) for field in fields(SampleDesign)})
        return campaigns.CampaignSetup(design=design, **data)


def new_campaign(request: Any, pk: int) -> HttpResponse:
    project = access.managed(request, Project, pk)
    form = SetupForm(
        project, request.POST if request.method == "POST" else None, request.GET.getlist("outputs")
    )
    cost = None
    if form.is_valid():
        with errors_on(form):
            if request.htmx:
                cost = campaigns.preview_campaign(project, form.setup())
            else:
                campaign = campaigns.start_campaign(project, form.setup(), by=request.user)
                messages.success(request, "The campaign is open. Send each rater their link.")
                return redirect("campaign-raters", campaign.pk)
    context = {"form": form, "cost": cost, "protocols": PROTOCOLS.values(), "tab": "project"}
    return render(request, "campaigns/new_cost.html" if request.htmx else "campaigns/new.html", context)
