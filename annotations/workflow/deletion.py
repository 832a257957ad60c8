"""Deleting a project on purpose. No cascade reaches a judgement, so this names every table itself."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.apps import apps
from django.db import connection, transaction
from django.db.models import ForeignKey, Model

from annotations.db import digest
from annotations.models.people import Project, User
from scoring.errors import InputError

log = logging.getLogger(__name__)


def delete_project(project: Project, typed_name: str, *, by: User) -> None:
    """Everything in it goes for good, which the caller confirms by typing its name."""
    if typed_name.split() != project.name.split():
        raise InputError(f"To delete the project, type its name exactly: {project.name}", field="name")
    paths = paths_to_project()
    with _every_reference_indexed(list(paths)), transaction.atomic():
        # Saves in hand end first, and later ones find nothing.
        list(project.campaigns.select_for_update().order_by("pk").values_list("pk"))
        # The farthest tables first, while the rows that lead from them to the project are still there.
        for model, path in reversed(paths.items()):
            # The public `delete` would load every row, and stop at the first protected one.
            model._base_manager.filter(**{path: project.pk})._raw_delete(connection.alias)  # type: ignore[attr-defined]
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


@contextmanager
def _every_reference_indexed(models: list[type[Model]]) -> Iterator[None]:
    """The database looks for references to each row that goes: without an index, by reading a whole table.

    Those indexes would slow every save and import, so they exist only while a project is deleted.
    """
    with connection.cursor() as cursor:
        missing = {}
        for model in models:
            table = model._meta.db_table
            constraints = connection.introspection.get_constraints(cursor, table).values()
            leading = {each["columns"][0] for each in constraints if each["unique"] and each["columns"]}
            for key in _foreign_keys(model):
                if not key.db_index and key.column not in leading:  # type: ignore[attr-defined]
                    missing[f"deleting_{digest(table, str(key.column))}"] = f'"{table}" ("{key.column}")'
        try:
            for name, column in missing.items():
                cursor.execute(f"CREATE INDEX IF NOT EXISTS {name} ON {column}")
            yield
        finally:
            for name in missing:
                cursor.execute(f"DROP INDEX IF EXISTS {name}")
