"""Show a workflow's refusal where the user is looking."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest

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
