"""Who may reach what. Pages and API fetch every object through here, whether its id is in a URL or a body."""

from collections.abc import Collection
from typing import Any, TypeVar

from django.core.exceptions import PermissionDenied
from django.core.signing import BadSignature, Signer
from django.db.models import Model, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from annotations.models.people import RATER_SALT, MemberRole, Project, Rater, User
from scoring.errors import InputError

M = TypeVar("M", bound=Model)


def projects(request: Any) -> QuerySet[Project]:
    """The caller's projects, as far as their API token reaches."""
    if not isinstance(request.user, User):
        return Project.objects.none()
    found = Project.objects.filter(memberships__user=request.user)
    only = getattr(getattr(request, "auth", None), "project_id", None)
    return found.filter(pk=only) if only else found


def viewed(request: Any, source: type[M] | QuerySet[M], pk: int, via: str = "project") -> M:
    """An object of one of the caller's projects, else 404. `via` leads from the object to its project.

    Sets `request.project` and `request.manages`, which the navigation reads.
    """
    found = get_object_or_404(source, pk=pk)
    project: Any = found
    if not isinstance(found, Project):
        for step in via.split("__"):
            project = getattr(project, step)
    role = projects(request).filter(pk=project.pk).values_list("memberships__role", flat=True).first()
    if role is None:
        raise Http404
    request.project = project
    request.manages = role == MemberRole.MANAGER
    return found


def managed(request: Any, source: type[M] | QuerySet[M], pk: int, via: str = "project") -> M:
    """As `viewed`, and 403 for a viewer."""
    found = viewed(request, source, pk, via)
    if not request.manages:
        raise PermissionDenied("Only a manager of this project can do that.")
    return found


def chosen(among: QuerySet[M], ids: Collection[int], field: str) -> list[M]:
    """The objects that a body names, in its order. An id from elsewhere is refused like an unknown one."""
    found = among.in_bulk([pk for pk in ids if 0 < pk < 2**63])
    if missing := [pk for pk in ids if pk not in found]:
        raise InputError(f"There is no {among.model._meta.verbose_name} {missing[0]} here.", field=field)
    return [found[pk] for pk in ids]


def with_chosen(body: dict[str, Any], **among: QuerySet[Any]) -> dict[str, Any]:
    """The body with objects in place of the id, or the list of ids, in each field that `among` names."""
    found = dict(body)
    for field, objects in among.items():
        if isinstance(ids := body.get(field), list | tuple):
            found[field] = chosen(objects, ids, field)
        elif ids is not None:
            [found[field]] = chosen(objects, [ids], field)
    return found


def rater_for(token: str) -> Rater | None:
    """The rater whom a link or token signs in, unless it is false or revoked."""
    try:
        pk, secret = Signer(salt=RATER_SALT, sep=".").unsign(token).removeprefix("r").split(".")
    except BadSignature:
        return None
    return Rater.objects.filter(pk=pk, secret=secret).first()
