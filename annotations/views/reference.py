"""The API's schema and its page. They describe the program, not its data, so they need no sign-in."""

import functools
import json

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe


@functools.cache
def _schema() -> str:
    from drf_spectacular.generators import SchemaGenerator
    from rest_framework.utils.encoders import JSONEncoder

    return json.dumps(SchemaGenerator().get_schema(public=True), cls=JSONEncoder)


@login_not_required
@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_schema(), content_type="application/json")


@login_not_required
@require_safe
def api_docs(request: HttpRequest) -> HttpResponse:
    return render(request, "reference/api.html")
