"""Whether a server or worker is using a data folder. Each holds a lock there, which ends with its process."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from filelock import FileLock, Timeout

FOLDER = "running"


@contextmanager
def using(data: Path) -> Iterator[None]:
    (data / FOLDER).mkdir(exist_ok=True)
    path = data / FOLDER / uuid4().hex
    with FileLock(path):
        yield
    path.unlink(missing_ok=True)


def is_in_use(data: Path) -> bool:
    for path in data.glob(f"{FOLDER}/*"):
        try:
            with FileLock(path, blocking=False):
                pass
        except Timeout:
            return True
    return False
