"""What raters have asked, remarked on and skipped, and the manager's replies."""

from typing import Any

from django import forms
from django.contrib import messages

from annotations.models.campaigns import Campaign
from annotations.models.notes import Note, NoteType
from annotations.models.work import Item
from annotations.views.forms import errors_on, go_back
from annotations.views.pages import Page, button, form_page, page_of, plain_page
from annotations.workflow import guidelines, notes

NOTES_ON_A_PAGE = 20


class InboxFilterForm(forms.Form):
    show = forms.ChoiceField(choices=[("", "Waiting"), ("all", "All")], required=False)
    type = forms.ChoiceField(choices=[("", "Any"), *NoteType.choices], required=False)
    rater = forms.IntegerField(required=False, widget=forms.HiddenInput)


class ReturnForm(forms.Form):
    text = forms.CharField(
        label="Comment for the rater",
        max_length=notes.LONGEST_NOTE,
        help_text="The item opens again for them. Their judgement counts until they correct it.",
        widget=forms.Textarea({"rows": 3, "autofocus": True}),
    )


@plain_page(Campaign, "raters/inbox.html")
def inbox(request: Any, campaign: Campaign) -> Page:
    form = InboxFilterForm(request.GET)
    form.is_valid()
    asked = form.cleaned_data
    listed = campaign.notes.order_by("-pk") if asked.get("show") else campaign.notes.waiting().order_by("pk")
    listed = listed.filter(**{name: asked[name] for name in ("type", "rater") if asked.get(name)})
    listed = listed.select_related(
        "rater", "item__translation__segment", "item__judgement", "item__output__version__system"
    )
    page = page_of(request, listed, NOTES_ON_A_PAGE)
    return {"form": form, "page": page, "nothing": {}}


@button(Note, "campaign-inbox", "campaign_id")
def reply(request: Any, note: Note) -> str:
    text, action = request.POST.get("answer", ""), request.POST.get("action")
    if action == "put-back":
        notes.put_back(note, text, by=request.user)
        return f"The item is open again for {note.rater}."
    if action == "everyone":
        guidelines.add_guideline_note(note.campaign, text, by=request.user)
        notes.answer_note(note, text)
        return "Answered, and added to the guidelines for every rater."
    notes.answer_note(note, text)
    return f"{note.rater} sees your answer beside the item." if text else "Marked as read."


@form_page(Item.objects.filter(judgement__isnull=False), "raters/return.html", tab="campaign-segments")
def return_item(request: Any, item: Item) -> Page:
    form = ReturnForm(request.POST or None)
    if form.is_valid():
        with errors_on(form):
            notes.return_item(item, form.cleaned_data["text"], by=request.user)
            messages.success(request, f"Returned to {item.rater}.")
            return go_back(request, "campaign-inbox", item.campaign_id)
    return {"campaign": item.campaign, "form": form}
