"""Whether the installation works: a word for a load balancer, a page for people."""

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
