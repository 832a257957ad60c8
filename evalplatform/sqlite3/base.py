"""SQLite's own waiting backs off to a try every 100 ms, so newcomers overtake a writer for seconds.

Here a process's threads stand in line, and the first of them tries every millisecond.
"""

import sqlite3
import threading
import time

from django.db.backends.sqlite3 import base

_line = threading.Lock()


class DatabaseWrapper(base.DatabaseWrapper):
    def _start_transaction_under_autocommit(self) -> None:
        patience = self.settings_dict["OPTIONS"]["timeout"]
        deadline = time.monotonic() + patience
        with self.wrap_database_errors, _line:
            self.connection.execute("PRAGMA busy_timeout = 0")
            try:
                while not self._began(last_try=time.monotonic() > deadline):
                    time.sleep(0.001)
            finally:
                self.connection.execute(f"PRAGMA busy_timeout = {int(1000 * patience)}")

    def _began(self, *, last_try: bool) -> bool:
        try:
            # A deferred transaction that later writes fails at once if another has written meanwhile.
            self.connection.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if last_try or not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise
            return False
        return True
