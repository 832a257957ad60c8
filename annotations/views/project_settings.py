"""A project's Settings page, and the page on which an invitation is accepted."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotations.models.accounts import Invitation
from annotations.models.people import MemberRole, Membership, Project
from annotations.views.forms import errors_as_messages, errors_on
from annotations.views.projects import ProjectForm
from annotations.views.sign_in import PASSWORD_BACKEND, NewAccountForm
from annotations.web import access
from annotations.workflow.people import deletion, members
from scoring.errors import InputError


def project_settings(request: Any, pk: int) -> HttpResponse:
    project = access.managed(request, Project, pk)
    form = ProjectForm(request.POST if request.method == "POST" else None, initial={"name": project.name})
    if form.is_valid():
        members.rename_project(project, form.cleaned_data["name"], by=request.user)
        return redirect("project-settings", pk)
    invitations = members.open_invitations().filter(project=project).order_by("pk")
    context = {
        "form": form,
        "memberships": project.memberships.select_related("user").order_by("role", "user__username"),
        "invitations": [(each, request.build_absolute_uri(each.get_absolute_url())) for each in invitations],
    }
    return render(request, "accounts/project_settings.html", context)


def _role(request: HttpRequest) -> str:
    role = request.POST.get("role", "")
    if role not in MemberRole.values:
        raise InputError("Choose manager or viewer.", field="role")
    return role


@require_POST
def invite(request: Any, pk: int) -> HttpResponse:
    members.invite(access.managed(request, Project, pk), _role(request), by=request.user)
    return redirect("project-settings", pk)


@require_POST
def withdraw_invitation(request: Any, pk: int) -> HttpResponse:
    members.withdraw(access.managed(request, Invitation, pk), by=request.user)
    return redirect("project-settings", request.project.pk)


@require_POST
def change_member(request: Any, pk: int) -> HttpResponse:
    membership = access.managed(request, Membership, pk)
    with errors_as_messages(request):
        if "remove" in request.POST:
            members.remove_member(membership, by=request.user)
        else:
            members.set_role(membership, _role(request), by=request.user)
        if membership.user_id == request.user.pk:
            return redirect("home")
    return redirect("project-settings", request.project.pk)


def delete_project(request: Any, pk: int) -> HttpResponse:
    project = access.managed(request, Project, pk)
    form = ProjectForm(request.POST if request.method == "POST" else None)
    form.fields["name"].label = "Type the project's name to confirm"
    if form.is_valid():
        with errors_on(form):
            deletion.delete_project(project, form.cleaned_data["name"], by=request.user)
            messages.success(request, f"{project.name} has been deleted.")
            return redirect("home")
    return render(request, "accounts/delete_project.html", {"form": form, "tab": "project-settings"})


@login_not_required
def invitation(request: Any, token: str) -> HttpResponse:
    """Only a POST accepts, so that a mail program's preview of the link does not use it up."""
    found = members.invitation_for(token)
    if found is None:
        return render(request, "accounts/invitation.html", status=404)
    if request.user.is_authenticated:
        if request.method == "POST":
            members.accept(found, request.user)
            return redirect(found.project)
        return render(request, "accounts/invitation.html", {"invitation": found})
    form = NewAccountForm(request.POST or None)
    if form.is_valid():
        user = form.save(commit=False)
        members.accept(found, user)
        login(request, user, PASSWORD_BACKEND)
        return redirect(found.project)
    return render(request, "accounts/invitation.html", {"invitation": found, "form": form})
