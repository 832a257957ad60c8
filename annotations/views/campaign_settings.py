"""A campaign's settings: its name and state, its guidelines, dated notes and glossary."""

from typing import Any

from django import forms
from django.contrib import messages
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize

from annotations.models.campaigns import Campaign
from annotations.models.notes import GuidelineNote
from annotations.models.people import User
from annotations.protocols import PROTOCOLS
from annotations.selectors.guidelines import shown_guidelines
from annotations.views.forms import ActionForm, carried_out, errors_as_messages, offer
from annotations.views.pages import Page, button, form_page
from annotations.web.record_forms import RecordForm
from annotations.workflow import campaigns, curation, guidelines

STATE_NOTICES = {
    "open": "The campaign is open, and raters can work.",
    "paused": "The campaign is paused. Raters keep what they have typed, and can go on when you reopen it.",
    "closed": "The campaign is closed, and its report is kept as final.",
}


class RenameForm(RecordForm):
    record = campaigns.CampaignSetup
    only = "name"


@form_page(Campaign, "campaigns/settings.html")
def settings(request: Any, campaign: Campaign) -> Page:
    form = RenameForm(request.POST if "name" in request.POST else None, initial={"name": campaign.name})
    if request.method == "POST" and not form.errors:
        with errors_as_messages(request):
            if form.is_bound:
                campaigns.rename(campaign, form.cleaned_data["name"], by=request.user)
            elif (state := request.POST.get("state")) in STATE_NOTICES:
                campaigns.set_state(campaign, state, by=request.user)
                messages.success(request, STATE_NOTICES[state])
            elif "reusable" in request.POST:
                curation.allow_reuse(campaign, request.POST["reusable"] == "yes", by=request.user)
        return redirect(request.path)
    ticked = campaign.project.campaigns.filter(pk__in=campaign.reuse_from).order_by("pk")
    return {"form": form, "protocol": PROTOCOLS[campaign.protocol], "ticked": ticked}


PARTS = ["source", "target", "note"]


class GuidelinesForm(ActionForm, forms.Form):
    guidelines = forms.CharField(
        label="What raters read before they begin",
        required=False,
        help_text="A blank line starts a paragraph, and “- ” a list item. Empty it for the default.",
        widget=forms.Textarea({"rows": 14}),
    )

    def prepare(self) -> None:
        self.initial["guidelines"] = shown_guidelines(self.campaign)

    def apply(self, by: User) -> str:
        guidelines.set_guidelines(self.campaign, self.cleaned_data["guidelines"], by=by)
        return "The guidelines are saved."


class NoteForm(ActionForm, forms.Form):
    text = forms.CharField(label="New note", widget=forms.Textarea({"rows": 2, "dir": "auto"}))

    def apply(self, by: User) -> str:
        guidelines.add_guideline_note(self.campaign, self.cleaned_data["text"], by=by)
        return "Raters see the note with their guidelines, under today’s date."


class GlossaryForm(ActionForm, forms.Form):
    glossary = forms.CharField(
        label="Terms",
        required=False,
        help_text="One on each line: term = translation = optional note. Or paste from a spreadsheet.",
        widget=forms.Textarea({"rows": 8}),
    )

    def prepare(self) -> None:
        lines = (
            " = ".join(term[part] for part in PARTS if term.get(part)) for term in self.campaign.glossary
        )
        self.initial["glossary"] = "\n".join(lines)

    def apply(self, by: User) -> str:
        lines = filter(str.strip, self.cleaned_data["glossary"].splitlines())
        terms = [dict(zip(PARTS, _parts(line), strict=False)) for line in lines]
        guidelines.set_glossary(self.campaign, terms, by=by)
        return f"The glossary has {len(terms):,} term{pluralize(terms)}."


def _parts(line: str) -> list[str]:
    separator = next((sign for sign in ("\t", " = ") if sign in line), "=")
    return line.split(separator, len(PARTS) - 1)


@form_page(Campaign, "raters/guidelines.html")
def campaign_guidelines(request: Any, campaign: Campaign) -> Page:
    offered = offer(request, campaign, guidelines=GuidelinesForm, note=NoteForm, glossary=GlossaryForm)
    notes = campaign.guideline_notes.order_by("-pk")
    return carried_out(request, offered) or {"forms": offered, "notes": notes}


@button(GuidelineNote, "campaign-guidelines", "campaign_id")
def remove_note(request: Any, note: GuidelineNote) -> str:
    guidelines.remove_guideline_note(note, by=request.user)
    return "The note is removed."
