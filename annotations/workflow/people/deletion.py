"""Deleting a project on purpose. No cascade reaches a judgement, so this names every table itself."""

import logging

from django.apps import apps
from django.db import connection, transaction
from django.db.models import ForeignKey, Model

from annotations.models.people import Project, User
from scoring.errors import InputError

log = logging.getLogger(__name__)


def delete_project(project: Project, typed_name: str, *, by: User) -> None:
    """Everything in it goes for good, which the caller confirms by typing its name."""
    if typed_name.split() != project.name.split():
        raise InputError(f"To delete the project, type its name exactly: {project.name}", field="name")
    with transaction.atomic():
        # Saves in hand end first, and later ones find nothing.
        list(project.campaigns.select_for_update().order_by("pk").values_list("pk"))
        # The farthest tables first, while the rows that lead from them to the project are still there.
        for model, path in reversed(paths_to_project().items()):
            # The public `delete` would load every row, and stop at the first protected one.
            model._base_manager.filter(**{path: project.pk})._raw_delete(connection.alias)
    log.info("Project %s was deleted by %s", project.pk, by)


def paths_to_project() -> dict[type[Model], str]:
    """For each model whose rows belong to a project, the lookup that leads there; the nearest first."""
    models = list(apps.get_app_config("annotations").get_models(include_auto_created=True))
    paths: dict[type[Model], str] = {Project: "pk"}
    reached: list[type[Model]] = [Project]
    for owner in reached:
        for model in models:
            for key in _foreign_keys(model):
                if model not in paths and key.related_model is owner and (owner is Project or not key.null):
                    paths[model] = f"{key.name}__{paths[owner]}"
                    reached.append(model)
    return paths


def _foreign_keys(model: type[Model]) -> list[ForeignKey]:
    return [field for field in model._meta.concrete_fields if isinstance(field, ForeignKey)]
