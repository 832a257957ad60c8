"""Errors outside the API's own views: a page for people, JSON under /api/."""

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from annotations.web.refusals import NOT_FOUND, Refusal

TITLES = {
    403: "Not allowed",
    404: "Not found",
    409: "Not possible now",
    413: "Too large",
    500: "Something went wrong",
    503: "Not available just now",
}


def refuse(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    if request.path.startswith("/api/v1/"):
        return JsonResponse(refusal.body, status=refusal.status, headers=refusal.headers)
    # Without the request, so that the page needs no session and shows while the database is down.
    title = TITLES.get(refusal.status, "This request cannot be used")
    page = render_to_string("accounts/error.html", {"title": title, "refusal": refusal})
    return HttpResponse(page, status=refusal.status, headers=refusal.headers)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        message = "The server does not know this address as its own. Set EVALPLATFORM_URL to it."
    else:
        message = "The request is malformed, or has too many fields or files."
    return refuse(request, Refusal(400, "invalid", message))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, Refusal(403, "permission_denied", str(exception) or "You may not do that."))


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = "This form is out of date, or cookies are blocked. Go back, reload the page and send it again."
    return refuse(request, Refusal(403, "csrf", message))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.resolver_match is None and request.path.startswith("/api/v1/"):
        return refuse(request, Refusal(404, "not_found", "The API has no such route. Most end with a slash."))
    return refuse(request, NOT_FOUND)


def server_error(request: HttpRequest) -> HttpResponse:
    message = "The fault is the server's, and its log has the details. Work saved earlier is safe."
    return refuse(request, Refusal(500, "server_error", message))
