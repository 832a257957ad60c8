"""The command line. Each public module here holds one command, a function of the module's name.

Commands import what they need when they run, so that `--help` starts at once.
"""

import importlib
import pkgutil

import typer

from scoring.errors import InputError


def build_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(help="Human evaluation of machine translation.")(lambda: None)
    for module in pkgutil.iter_modules(__path__):
        if not module.name.startswith("_"):
            app.command()(getattr(importlib.import_module(f"{__name__}.{module.name}"), module.name))
    return app


def main() -> None:
    try:
        build_app()(prog_name="evalplatform")
    except (InputError, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        raise SystemExit(1) from None
