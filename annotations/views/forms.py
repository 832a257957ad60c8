"""Show a workflow's refusal where the user is looking."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme

from annotations.errors import Conflict
from scoring.errors import InputError


@contextmanager
def errors_on(form: BaseForm) -> Iterator[None]:
    """A refusal inside the block goes to its field of the form, and the view carries on after the block."""
    try:
        yield
    except (InputError, Conflict) as error:
        field = getattr(error, "field", None)
        form.add_error(field if field in form.fields else None, str(error))


@contextmanager
def errors_as_messages(request: HttpRequest) -> Iterator[None]:
    """The same for a button that has no form to return to."""
    try:
        yield
    except (InputError, Conflict) as error:
        messages.error(request, str(error))


def go_back(request: HttpRequest, route: str, pk: int) -> HttpResponse:
    """To the page that the form names as `next`, or else to `route`."""
    asked = request.POST.get("next", "")
    return (
        redirect(asked)
        if asked.startswith("/") and url_has_allowed_host_and_scheme(asked, None)
        else redirect(route, pk)
    )
