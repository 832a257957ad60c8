"""What a command does before it can use the database."""

import logging
import os
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from scoring.errors import InputError

log = logging.getLogger(__name__)


def load_django() -> None:
    # Set outright: a value left in the shell by another Django project would open that project's database.
    os.environ["DJANGO_SETTINGS_MODULE"] = "evalplatform.settings"
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise InputError(str(error)) from None


def open_database() -> None:
    """Load Django and bring the database up to date. Commands that start together take turns."""
    load_django()
    from annotations.workflow.locks import exclusively

    try:
        while True:
            with exclusively("migrate") as won:
                if won:
                    return _migrate()
            time.sleep(0.1)
    except (DatabaseError, sqlite3.Error) as error:
        raise InputError(f"Cannot use the database: {str(error).strip()}") from None


def _migrate() -> None:
    executor = MigrationExecutor(connection)
    applied = executor.loader.applied_migrations
    if any(key[0] == "annotations" and key not in executor.loader.disk_migrations for key in applied):
        raise InputError("This database was made by a newer version of evalplatform. Install that version.")
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        if applied and connection.vendor == "sqlite":
            log.info("Copied the database to %s before upgrading it", _copy_sqlite())
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def _copy_sqlite() -> Path:
    database = Path(connection.settings_dict["NAME"])
    path = database.with_stem(f"{database.stem}-before-upgrade-{datetime.now(UTC):%Y%m%d-%H%M%S}")
    with closing(sqlite3.connect(path)) as copy:
        connection.connection.backup(copy)
    return path
