"""Child processes that are started again when they die, and never outlive their parent."""

import gc
import logging
import multiprocessing
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from multiprocessing.process import BaseProcess

log = logging.getLogger(__name__)

# Seconds that a process gets to finish what it has in hand when it is told to stop.
GRACE = 10


def collect_seldom() -> None:
    """Python looks for cycles after every 700 new objects, and an import or a report makes millions."""
    gc.set_threshold(50_000, 20, 20)


def end_with_parent() -> None:
    """A child of a killed server would otherwise keep its port, and serve on with nobody to stop it."""

    def watch(parent: BaseProcess) -> None:
        parent.join()
        os._exit(1)

    if parent := multiprocessing.parent_process():
        threading.Thread(target=watch, args=[parent], daemon=True).start()


@contextmanager
def supervised(target: Callable[[str], None], names: Sequence[str]) -> Iterator[None]:
    """While the block runs, so does one process of `target(name)` for each name."""
    stopping = threading.Event()
    keepers = [threading.Thread(target=_keep, args=[target, name, stopping]) for name in names]
    for keeper in keepers:
        keeper.start()
    try:
        yield
    finally:
        stopping.set()
        for keeper in keepers:
            keeper.join()


def _keep(target: Callable[[str], None], name: str, stopping: threading.Event) -> None:
    while not stopping.is_set():
        process = multiprocessing.get_context("spawn").Process(target=target, args=[name], name=name)
        process.start()
        while process.is_alive() and not stopping.wait(0.5):
            pass
        if not stopping.wait(0.5):
            log.error("The %s process ended with code %s; starting another", name, process.exitcode)
        process.terminate()
        process.join(GRACE)
        process.kill()
        process.join()
