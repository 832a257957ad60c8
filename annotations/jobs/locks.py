"""Locks on background work that end with the process that holds them, however it ends."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

import filelock
from django.db import connection

from annotations.db import DATABASE_TROUBLE, digest


def exclusively(name: str) -> AbstractContextManager[bool]:
    """Never waits: gives False where someone else holds `name`."""
    return _advisory_lock(name) if connection.vendor == "postgresql" else _file_lock(name)


@contextmanager
def _advisory_lock(name: str) -> Iterator[bool]:
    key = int(digest(name)[:15], 16)
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(%s)", [key])
        (won,) = cursor.fetchone()
    try:
        yield won
    finally:
        if won:
            # A lost connection has let go of the lock already.
            with suppress(*DATABASE_TROUBLE), connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [key])


@contextmanager
def _file_lock(name: str) -> Iterator[bool]:
    folder = Path(f"{connection.settings_dict['NAME']}-locks")
    folder.mkdir(exist_ok=True)
    with ExitStack() as held:
        try:
            held.enter_context(filelock.FileLock(folder / name, blocking=False))
        except filelock.Timeout:
            won = False
        else:
            won = True
        yield won
