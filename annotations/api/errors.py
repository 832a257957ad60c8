"""Every error of the API, in one shape."""

from collections.abc import Iterator
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import Http404
from rest_framework import exceptions
from rest_framework.response import Response

from annotations.web.refusals import NOT_FOUND, Refusal, refusal_for


def handle(error: Exception, context: Any) -> Response | None:
    refusal = _refusal(error)
    if refusal is None:
        return None
    challenge = {"WWW-Authenticate": "Bearer"} if refusal.status == 401 else {}
    return Response(refusal.body, refusal.status, headers=refusal.headers | challenge)


def _refusal(error: Exception) -> Refusal | None:
    if isinstance(error, Http404):
        return NOT_FOUND
    if isinstance(error, PermissionDenied):
        return Refusal(403, "permission_denied", str(error) or "You may not do that.")
    if isinstance(error, exceptions.NotAuthenticated):
        return Refusal(401, error.default_code, "Send a token in the header `Authorization: Bearer TOKEN`.")
    if isinstance(error, exceptions.ValidationError):
        faults = list(_faults(error.detail, ()))
        message = " ".join(f"{field}: {text}" if field else text for field, text in faults[:10])
        return Refusal(400, "invalid", message, faults[0][0] or None)
    if isinstance(error, exceptions.APIException):
        return Refusal(error.status_code, error.default_code, str(error.detail))
    return refusal_for(error)


def _faults(detail: Any, path: tuple[Any, ...]) -> Iterator[tuple[str, str]]:
    """Each message of a serializer, with the dotted path of its field."""
    if isinstance(detail, str):
        yield ".".join(str(step) for step in path if step != "non_field_errors"), str(detail)
    elif isinstance(detail, dict):
        for name, inner in detail.items():
            yield from _faults(inner, (*path, name))
    else:
        for index, inner in enumerate(detail):
            yield from _faults(inner, path if isinstance(inner, str) else (*path, index))
