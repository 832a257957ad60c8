"""Several forms on one page of a campaign. The button's `action` says which of them was sent."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from annotations.models.campaigns import Campaign
from annotations.models.people import User
from annotations.views.forms import errors_on


class ActionForm(forms.BaseForm):
    """Mixed into a `Form` or a `ModelForm`."""

    def __init__(self, campaign: Campaign, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.campaign = campaign
        self.prepare()

    def prepare(self) -> None:
        """Fit the fields and their first values to the campaign."""

    def apply(self, by: User) -> str:
        """Make the change, and say what it did."""
        raise NotImplementedError


def offer(request: Any, campaign: Campaign, **kinds: type[ActionForm]) -> dict[str, ActionForm]:
    return {
        action: kind(
            campaign,
            *((request.POST, request.FILES) if request.POST.get("action") == action else ()),
            auto_id=f"{action}-%s",
        )
        for action, kind in kinds.items()
    }


def carried_out(request: Any, offered: dict[str, ActionForm]) -> HttpResponse | None:
    """The way back to the page once the form that was sent has done its work; else it holds the errors."""
    form = offered.get(request.POST.get("action"))
    if form and form.is_valid():
        with errors_on(form):
            messages.success(request, form.apply(request.user))
            return redirect(request.get_full_path())
    return None
