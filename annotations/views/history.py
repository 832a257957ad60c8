"""The audit log, of a project and of one campaign."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import render

from annotations.models.accounts import AuditEntry
from annotations.models.campaigns import Campaign
from annotations.models.people import Project
from annotations.web import access
from annotations.workflow.audit import with_names

PER_PAGE = 50


def project_history(request: Any, pk: int) -> HttpResponse:
    entries = access.managed(request, Project, pk).audit_entries.select_related("campaign")
    return render(
        request, "accounts/project_history.html", _page(request, entries) | {"tab": "project-settings"}
    )


def campaign_history(request: Any, pk: int) -> HttpResponse:
    campaign = access.managed(request, Campaign, pk)
    context = _page(request, campaign.audit_entries.all()) | {"campaign": campaign}
    return render(request, "accounts/campaign_history.html", context)


def _page(request: Any, entries: QuerySet[AuditEntry]) -> dict[str, Any]:
    page = Paginator(entries.select_related("user").order_by("-pk"), PER_PAGE).get_page(
        request.GET.get("page")
    )
    return {"page": page, "entries": with_names(request.project, page)}
