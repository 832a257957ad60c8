from pathlib import Path
from typing import Annotated

import typer


def backup(file: Annotated[Path, typer.Argument(help="The ZIP file to write.")]) -> None:
    """Copy everything into one file, while people work. It holds the secret key, so keep it private."""
    from evalplatform.startup import database_errors, load_django

    load_django()
    from evalplatform.backups.layout import contents
    from evalplatform.backups.writing import write_backup

    with database_errors():
        typer.echo(f"Backed up {contents(write_backup(file))} to {file}")
