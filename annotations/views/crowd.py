"""The page behind a crowd's open link."""

from django import forms
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from annotations.languages import display_name
from annotations.protocols import PROTOCOLS
from annotations.views.forms import errors_on
from annotations.web import access
from annotations.workflow.people import crowd as crowds

# Ours, Prolific's and Mechanical Turk's.
WORKER_PARAMETERS = ["worker", "PROLIFIC_PID", "workerId"]
REMEMBERED_FOR = 90 * 24 * 3600


class WorkerForm(forms.Form):
    worker_id = forms.RegexField(
        r"^[\w.@+-]+\Z",
        label="Your worker id",
        max_length=100,
        strip=True,
        help_text="As the site that sent you here shows it. You are paid under this id.",
        error_messages={"invalid": "A worker id has only letters, digits and . @ + - _"},
    )


@login_not_required
@never_cache
@require_http_methods(["GET", "POST"])
def crowd_entry(request: HttpRequest, key: str) -> HttpResponse:
    """Only a POST joins, so that a link preview takes no place."""
    crowd = crowds.crowd_for(key)
    if crowd is None:
        return render(request, "raters/crowd_entry.html", status=404)
    cookie = f"worker-{crowd.campaign.project_id}"
    known = access.rater_for(request.COOKIES.get(cookie, ""))
    given = next(filter(None, map(request.GET.get, WORKER_PARAMETERS)), known.worker_id if known else "")
    form = WorkerForm(request.POST or None, initial={"worker_id": given})
    if form.is_valid():
        with errors_on(form):
            rater = crowds.join(crowd, form.cleaned_data["worker_id"], known)
            response = redirect("rater-link", rater.token)
            response.set_cookie(
                cookie,
                rater.token or "",
                max_age=REMEMBERED_FOR,
                path=request.path.removesuffix(f"{key}/"),
                secure=request.is_secure(),
                httponly=True,
                samesite="Lax",
            )
            return response
    context = {
        "form": form,
        "protocol": PROTOCOLS[crowd.campaign.protocol],
        "source": display_name(crowd.campaign.source_language),
        "target": display_name(crowd.campaign.target_language),
    }
    return render(request, "raters/crowd_entry.html", context)
