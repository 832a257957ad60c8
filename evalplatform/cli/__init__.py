"""The command line. Commands import what they need when they run, so that `--help` starts at once."""

import typer

from evalplatform.cli import demo, hter, mqm, push
from evalplatform.cli.hosting import backup, password, restore, serve, token, worker
from scoring.errors import InputError


def build_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(help="Human evaluation of machine translation.")(lambda: None)
    for command in (
        backup,
        demo.demo,
        hter.hter,
        mqm.mqm,
        password,
        push.push,
        restore,
        serve,
        token,
        worker,
    ):
        app.command()(command)
    return app


def main() -> None:
    try:
        build_app()(prog_name="evalplatform")
    except (InputError, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        raise SystemExit(1) from None
