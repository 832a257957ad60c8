"""What raters have asked, remarked on and skipped, and the manager's replies."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from annotations.models.campaigns import Campaign
from annotations.models.notes import Note, NoteType
from annotations.models.work import Item
from annotations.views.forms import errors_as_messages, errors_on, go_back
from annotations.web import access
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


@require_safe
def inbox(request: Any, pk: int) -> HttpResponse:
    campaign = access.managed(request, Campaign, pk)
    form = InboxFilterForm(request.GET)
    form.is_valid()
    asked = form.cleaned_data
    listed = campaign.notes.order_by("-pk") if asked.get("show") else campaign.notes.waiting().order_by("pk")
    listed = listed.filter(**{name: asked[name] for name in ("type", "rater") if asked.get(name)})
    listed = listed.select_related(
        "rater", "item__translation__segment", "item__judgement", "item__output__version__system"
    )
    page = Paginator(listed, NOTES_ON_A_PAGE).get_page(request.GET.get("page"))
    return render(
        request, "raters/inbox.html", {"campaign": campaign, "form": form, "page": page, "nothing": {}}
    )


@require_POST
def reply(request: Any, pk: int) -> HttpResponse:
    note = access.managed(request, Note, pk, via="campaign__project")
    text, action = request.POST.get("answer", ""), request.POST.get("action")
    with errors_as_messages(request):
        if action == "put-back":
            notes.put_back(note, text, by=request.user)
            messages.success(request, f"The item is open again for {note.rater}.")
        elif action == "everyone":
            guidelines.add_guideline_note(note.campaign, text, by=request.user)
            notes.answer_note(note, text)
            messages.success(request, "Answered, and added to the guidelines for every rater.")
        else:
            notes.answer_note(note, text)
            messages.success(
                request, f"{note.rater} sees your answer beside the item." if text else "Marked as read."
            )
    return go_back(request, "campaign-inbox", note.campaign_id)


@require_http_methods(["GET", "POST"])
def return_item(request: Any, pk: int) -> HttpResponse:
    item = access.managed(request, Item.objects.filter(judgement__isnull=False), pk, via="campaign__project")
    form = ReturnForm(request.POST or None)
    if form.is_valid():
        with errors_on(form):
            notes.return_item(item, form.cleaned_data["text"], by=request.user)
            messages.success(request, f"Returned to {item.rater}.")
            return go_back(request, "campaign-inbox", item.campaign_id)
    context = {"tab": "campaign-segments", "campaign": item.campaign, "item": item, "form": form}
    return render(request, "raters/return.html", context)
