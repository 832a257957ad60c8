import typer

from scoring.errors import InputError


def worker() -> None:
    """Compute reports and run imports, with DATABASE_URL and REDIS_URL as for `serve`."""
    import signal
    import threading

    from django.conf import settings

    from evalplatform.startup import load_django, open_database
    from evalplatform.workers import running_workers

    load_django()
    if not settings.REDIS_URL:
        raise InputError("A worker needs REDIS_URL. Without it, `evalplatform serve` does this work itself.")
    open_database()
    stopping = threading.Event()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: stopping.set())
    with running_workers():
        typer.echo("The worker has started.")
        stopping.wait()
