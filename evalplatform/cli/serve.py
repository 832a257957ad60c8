from typing import Annotated

import typer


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
