"""What the views of a project's objects are built on. In place of `pk`, each gets that object of `source`."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core import paginator
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_http_methods, require_POST

from annotations.views.forms import errors_as_messages, go_back
from annotations.web import access

# The context for a page's template, or a response to send in its place.
Page = dict[str, Any] | HttpResponseBase
View = Callable[..., Any]


def plain_page(
    source: access.Source[Any], template: str, *, viewers: bool = False, tab: str = "", posts: bool = False
) -> Callable[[View], View]:
    """A page for the project's managers, which with `viewers` its other members may read.

    The template gets the object under its model's name, such as `test_set`. `tab` is the route of the tab
    to mark, for a page that has none of its own.
    """

    def decorate(view: View) -> View:
        @require_http_methods(["GET", "HEAD", "POST"] if posts else ["GET", "HEAD"])
        @wraps(view)
        def respond(request: HttpRequest, pk: int, **ids: int) -> HttpResponseBase:
            fetch = access.viewed if viewers and request.method != "POST" else access.managed
            found = fetch(request, source, pk)
            page = view(request, found, **ids)
            if isinstance(page, HttpResponseBase):
                return page
            name = found._meta.verbose_name.replace(" ", "_")
            return render(request, template, {name: found, "tab": tab, **page})

        return respond

    return decorate


def form_page(source: access.Source[Any], template: str, **options: Any) -> Callable[[View], View]:
    """A `plain_page` to which a manager can also post."""
    return plain_page(source, template, posts=True, **options)


def button(source: access.Source[Any], back: str, back_id: str = "pk") -> Callable[[View], View]:
    """A manager's POST with no page of its own. It leads to the route `back`, for the object's `back_id`.

    The view may return a message to show there, or a response of its own. A refusal becomes a message too.
    """

    def decorate(view: View) -> View:
        @require_POST
        @wraps(view)
        def respond(request: HttpRequest, pk: int) -> HttpResponseBase:
            found = access.managed(request, source, pk)
            with errors_as_messages(request):
                result = view(request, found)
                if isinstance(result, HttpResponseBase):
                    return result
                if result:
                    messages.success(request, result)
            return go_back(request, back, getattr(found, back_id))

        return respond

    return decorate


def page_of(request: HttpRequest, listed: Any, size: int) -> paginator.Page:
    """The part of a long list that `?page=` asks for."""
    return paginator.Paginator(listed, size).get_page(request.GET.get("page"))
