"""Pages about the installation itself: whether it works, and its API's reference."""

import functools
import json

from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from annotations.jobs.status import checks


@login_not_required
@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    """200 where saves can be taken, else 503. Saves need no broker, so it does not ask one."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return JsonResponse({"status": "ok"})


@require_safe
def status(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/status.html", {"checks": checks()})


@functools.cache
def _schema() -> str:
    from drf_spectacular.generators import SchemaGenerator
    from rest_framework.utils.encoders import JSONEncoder

    return json.dumps(SchemaGenerator().get_schema(public=True), cls=JSONEncoder)


@login_not_required
@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    """It describes the program, not its data, so it needs no sign-in."""
    return HttpResponse(_schema(), content_type="application/json")


@login_not_required
@require_safe
def api_docs(request: HttpRequest) -> HttpResponse:
    return render(request, "reference/api.html")
