from typing import Annotated

import typer

from scoring.errors import InputError


def worker(
    check: Annotated[
        bool, typer.Option("--check", help="Only tell whether one runs on this machine.")
    ] = False,
) -> None:
    """Compute reports and run imports, with DATABASE_URL and REDIS_URL as for `serve`."""
    from django.conf import settings

    from evalplatform.startup import load_django, open_database
    from evalplatform.workers import run_workers, runs_here

    load_django()
    if not settings.REDIS_URL:
        raise InputError("A worker needs REDIS_URL. Without it, `evalplatform serve` does this work itself.")
    open_database()
    if not check:
        run_workers()
    elif not runs_here():
        raise InputError("No worker on this machine has been heard from lately.")
