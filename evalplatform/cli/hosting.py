"""The commands that run and look after an installation."""

from pathlib import Path
from typing import Annotated

import typer

from scoring.errors import InputError


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on; 0.0.0.0 for all.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8000,
    processes: Annotated[
        int | None, typer.Option(min=1, max=64, help="Web processes; by default one a core, up to 4.")
    ] = None,
) -> None:
    """Bring the database up to date and serve. Without REDIS_URL it does the background work too."""
    from evalplatform.server import run_server
    from evalplatform.startup import open_database

    open_database()
    run_server(host, port, _announce, processes)


def _announce(url: str) -> None:
    from django.conf import settings

    from annotations.workflow.people.accounts import first_account_path

    typer.echo(f"evalplatform is at {url}/ and its data folder is {settings.DATA}")
    if path := first_account_path():
        typer.echo(f"Make the first account with this link, which works once:\n{url}{path}")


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


def token(name: Annotated[str, typer.Argument(help="The account; it is made if it is missing.")]) -> None:
    """Print a new API token for an account."""
    from evalplatform.startup import open_database

    open_database()
    from annotations.workflow.people.accounts import account_named, make_token

    typer.echo(make_token(account_named(name), "Command line")[1])


def password(
    name: Annotated[str, typer.Argument(help="The account.")],
    new: Annotated[bool, typer.Option("--new", help="Make the account if it is missing.")] = False,
    url: Annotated[
        str, typer.Option(envvar="EVALPLATFORM_URL", help="The server's address.")
    ] = "http://127.0.0.1:8000",
) -> None:
    """Print a link that lets an account choose a password. It works once, within three days."""
    from evalplatform.startup import open_database

    open_database()
    from annotations.workflow.people.accounts import account_named, find_account, password_path

    user = account_named(name) if new else find_account(name)
    if user is None:
        raise InputError(f"There is no account named {name!r}. To make one, add --new.")
    typer.echo(url.rstrip("/") + password_path(user))


def backup(file: Annotated[Path, typer.Argument(help="The ZIP file to write.")]) -> None:
    """Copy everything into one file, while people work. It holds the secret key, so keep it private."""
    from evalplatform.startup import database_errors, load_django

    load_django()
    from evalplatform.backups.layout import contents
    from evalplatform.backups.writing import write_backup

    with database_errors():
        typer.echo(f"Backed up {contents(write_backup(file))} to {file}")


def restore(
    file: Annotated[Path, typer.Argument(help="A file made by `evalplatform backup`.")],
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace everything in an installation that is not empty.")
    ] = False,
) -> None:
    """Load a backup, from either database into either. Stop `serve` and `worker` first."""
    from evalplatform.startup import database_errors, load_django

    load_django()
    from evalplatform.backups.layout import contents
    from evalplatform.backups.restoring import restore_backup

    with database_errors():
        typer.echo(f"Restored {contents(restore_backup(file, overwrite=overwrite))}.")
