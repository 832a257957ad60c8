"""Django's SQLite backend, with fair waiting for the write lock.

SQLite's own waiting backs off to a try every 100 ms, so newcomers overtake a writer for seconds. Here a
process's threads stand in a queue, and the first of them tries every millisecond.
"""

import sqlite3
import threading
import time
from collections.abc import Callable
from typing import Any

from django.db.backends.sqlite3 import base

# How Django starts a transaction, given the `transaction_mode` in the settings.
BEGIN = "BEGIN IMMEDIATE"

_queue = threading.Lock()


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(self._begin_in_turn)

    def _begin_in_turn(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        if sql != BEGIN:
            return execute(sql, *rest)
        patience = self.settings_dict["OPTIONS"]["timeout"]
        deadline = time.monotonic() + patience
        with self.wrap_database_errors, _queue:
            self.connection.execute("PRAGMA busy_timeout = 0")
            try:
                while True:
                    try:
                        return self.connection.execute(BEGIN)
                    except sqlite3.OperationalError as error:
                        if time.monotonic() > deadline or not error.sqlite_errorname.startswith(
                            "SQLITE_BUSY"
                        ):
                            raise
                    time.sleep(0.001)
            finally:
                self.connection.execute(f"PRAGMA busy_timeout = {int(1000 * patience)}")
