from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotations.models.corpus import System
from annotations.results.present.versions import histories, versions_of
from annotations.web import access
from annotations.web.downloads import download


def system(request: HttpRequest, pk: int) -> HttpResponse:
    system = access.viewed(request, System, pk)
    sections = list(histories(versions_of(system)))
    figures = [figure for _, own in sections for figure in own]
    context = {"system": system, "sections": sections, "tab": "project-files"}
    return download(request, figures) or render(request, "projects/system.html", context)
