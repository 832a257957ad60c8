"""What every request passes through."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from annotations.views.errors import refuse
from annotations.web.refusals import Refusal, refusal_for


class Guard:
    """Refuses what is past a limit before its body is read, and keeps answers out of shared caches."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        refusal = _past_a_limit(request)
        response = refuse(request, refusal) if refusal else self.get_response(request)
        response.headers.setdefault("Cache-Control", "private, no-cache")
        return response

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        refusal = refusal_for(exception)
        return refuse(request, refusal) if refusal else None


def _past_a_limit(request: HttpRequest) -> Refusal | None:
    if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
        return Refusal(400, "invalid", "The address holds a NUL character.")
    length = str(request.META.get("CONTENT_LENGTH") or "")
    if not length.isdecimal():
        if "HTTP_TRANSFER_ENCODING" in request.META:
            return Refusal(411, "length_required", "Send the body with a Content-Length, not in chunks.")
        return None
    has_files = request.content_type == "multipart/form-data"
    limit = settings.MAX_UPLOAD_REQUEST_SIZE if has_files else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    if int(length) > limit:
        return Refusal(413, "too_large", f"This request is larger than the limit of {limit // 2**20} MB.")
    return None


def client_address(request: HttpRequest) -> str | None:
    """Behind the HTTPS proxy, the address that the proxy itself appended; earlier ones can be forged."""
    forwarded = request.META.get("HTTP_X_FORWARDED_FOR") if settings.BEHIND_HTTPS else None
    return forwarded.rpartition(",")[2].strip() if forwarded else request.META.get("REMOTE_ADDR")
