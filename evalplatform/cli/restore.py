from pathlib import Path
from typing import Annotated

import typer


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
