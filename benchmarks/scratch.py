"""A scratch installation for a benchmark, on SQLite or on a PostgreSQL and Redis of its own."""

import os
from contextlib import contextmanager

from django.db import connections

from evalplatform.startup import open_database
from tests.harness.installation import OWN_VARIABLES, scratch


@contextmanager
def scratch_django(postgres=False):
    """Django in this process, on a new database. Once a process; import models inside the block.

    It gives the installation, whose `start()` serves the same data.
    """
    with scratch(team=postgres) as installation:
        for name in [name for name in os.environ if name.startswith(OWN_VARIABLES)]:
            del os.environ[name]
        os.environ.update(installation.settings)
        open_database()
        try:
            yield installation
        finally:
            connections.close_all()
