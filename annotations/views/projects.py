"""The list of projects, and a project's campaigns."""

from typing import Any

from django import forms
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotations.models.people import Project
from annotations.protocols import PROTOCOLS
from annotations.web import access
from annotations.workflow.campaigns import outputs_of
from annotations.workflow.people.members import create_project


class ProjectForm(forms.Form):
    name = forms.CharField(max_length=200)


def home(request: Any) -> HttpResponse:
    form = ProjectForm(request.POST if request.method == "POST" else None)
    form.fields[
        "name"
    ].help_text = "A project holds test sets, systems and raters. Work is reused anywhere within it."
    if form.is_valid():
        return redirect(create_project(form.cleaned_data["name"], by=request.user))
    projects = access.projects(request).annotate(campaign_count=Count("campaigns")).order_by("-pk")
    return render(request, "projects/home.html", {"form": form, "projects": projects})


def project(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.viewed(request, Project, pk)
    campaigns = [(campaign, PROTOCOLS[campaign.protocol]) for campaign in project.campaigns.order_by("-pk")]
    context = {"project": project, "campaigns": campaigns, "has_outputs": outputs_of(project).exists()}
    return render(request, "projects/project.html", context)
