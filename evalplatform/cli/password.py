from typing import Annotated

import typer

from scoring.errors import InputError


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
