import os
import shutil
import socket
from pathlib import Path
from typing import Annotated

import typer

USUAL_PORT = 8000


def demo(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default 8000, or else a free one.")
    ] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Delete all that was done in the demo.")] = False,
) -> None:
    """Serve a sample project on this machine alone, from a data folder of its own."""
    from platformdirs import user_data_path

    from evalplatform.server import run_server
    from evalplatform.startup import open_database

    folder = Path(os.environ.get("EVALPLATFORM_DATA") or user_data_path("evalplatform")).expanduser() / "demo"
    if reset:
        shutil.rmtree(folder, ignore_errors=True)
    # Settings meant for a real installation must not lead the demo into it.
    for name in list(os.environ):
        if name.startswith(("EVALPLATFORM_", "EMAIL_", "DATABASE_URL", "REDIS_URL")):
            del os.environ[name]
    os.environ["EVALPLATFORM_DATA"] = str(folder)
    open_database()
    links = _links()

    def announce(url: str) -> None:
        typer.echo("The demo is running. Its texts and judgements are model-made. Stop it with Ctrl+C.\n")
        for role, path in links.items():
            typer.echo(f"{role + ':':<11}{url}{path}")

    run_server("127.0.0.1", port or _free_port(), announce, processes=1)


def _links() -> dict[str, str]:
    from django.urls import reverse

    from annotations.models.people import Project
    from annotations.workflow.people.accounts import account_named, sign_in_path
    from evalplatform.demo.build import ANNOTATORS, EDITORS, build_sample

    manager = account_named("demo")
    project = Project.objects.filter(is_sample=True).first() or build_sample(manager)
    links = {"Manager": sign_in_path(manager, project.get_absolute_url())}
    for role, name in [("Editor", EDITORS[0]), ("Annotator", ANNOTATORS[0])]:
        for rater in project.raters.filter(name=name).exclude(secret=""):
            links[role] = reverse("rater-link", args=[rater.token])
    return links


def _free_port() -> int:
    try:
        listener = socket.create_server(("127.0.0.1", USUAL_PORT))
    except OSError:
        listener = socket.create_server(("127.0.0.1", 0))
    with listener:
        return listener.getsockname()[1]
