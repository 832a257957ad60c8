from typing import Annotated

import typer


def token(name: Annotated[str, typer.Argument(help="The account; it is made if it is missing.")]) -> None:
    """Print a new API token for an account."""
    from evalplatform.startup import open_database

    open_database()
    from annotations.workflow.people.accounts import account_named, make_token

    typer.echo(make_token(account_named(name), "Command line")[1])
