"""A campaign's outputs: what each needed, and adding the next."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotations.models.campaigns import Campaign, Reuse
from annotations.models.corpus import Output
from annotations.progress.workload import with_progress
from annotations.results.compute.estimate import has_estimates
from annotations.selectors.reuse_keys import language_key
from annotations.views.forms import errors_as_messages, errors_on
from annotations.web import access
from annotations.workflow import campaigns, curation


class OutputField(forms.ModelChoiceField):
    def label_from_instance(self, output: Output) -> str:
        return f"{output} ({output.test_set})"


class AddOutputForm(forms.Form):
    output = OutputField(None, empty_label="Choose…", label="Or one that is in the project already")

    def __init__(self, campaign: Campaign, data: Any) -> None:
        super().__init__(data if data.get("output") else None)
        test_sets = [
            test_set
            for test_set in campaign.project.test_sets.all()
            if language_key(test_set) == language_key(campaign)
        ]
        self.addable = (
            campaigns.outputs_of(campaign.project)
            .filter(test_set__in=test_sets)
            .exclude(campaign_outputs__campaign=campaign)
            .exclude(pk__in=campaign.references.all())
        )
        self.fields["output"].queryset = self.addable  # type: ignore[attr-defined]


def outputs(request: Any, pk: int) -> HttpResponse:
    posted = request.method == "POST"
    campaign = (access.managed if posted else access.viewed)(request, Campaign, pk)
    form = AddOutputForm(campaign, request.POST if posted else request.GET)
    cost = None
    if request.manages and form.is_valid():
        output = form.cleaned_data["output"]
        with errors_on(form):
            if posted:
                added = campaigns.add_output(campaign, output, by=request.user).cost
                messages.success(
                    request,
                    f"Added {output}: {added['reused']:,} reused, {added['to_do']:,} left to do."
                    + (f" {added['shared']:,} wait on an identical text." if added["shared"] else ""),
                )
                return redirect("campaign-outputs", pk)
            cost = campaigns.preview_output(campaign, output)
    entries = with_progress(
        campaign,
        list(
            campaign.campaign_outputs.select_related("output__version__system", "output__test_set").order_by(
                "pk"
            )
        ),
    )
    shares_work = request.manages and campaign.reuse != Reuse.OFF and not campaign.imported
    context = {
        "campaign": campaign,
        "entries": entries,
        "several_test_sets": len({entry.output.test_set_id for entry in entries}) > 1,
        "has_estimates": has_estimates(campaign),
        "estimating": has_estimates(campaign) and any(entry.estimate is None for entry in entries),
        "form": form,
        "cost": cost,
        "can_take_up": shares_work
        and campaign.project.campaigns.filter(protocol=campaign.protocol).count() > 1,
    }
    return render(request, "campaigns/outputs.html", context)


@require_POST
def take_up(request: Any, pk: int) -> HttpResponse:
    campaign = access.managed(request, Campaign, pk)
    with errors_as_messages(request):
        curation.take_up(campaign, by=request.user)
        messages.success(
            request, f"Up to date: {campaign.items_reused:,} reused, {campaign.items_to_do:,} left to do."
        )
    return redirect("campaign-outputs", pk)
