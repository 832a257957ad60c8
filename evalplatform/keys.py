"""The installation's secret key, which signs sessions and every link."""

import os
import secrets
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

KEY_FILE = "secret-key"


def stored_key(data: Path) -> str:
    """Made on first use. Processes that start together all get the key of whichever came first."""
    if not (data / KEY_FILE).exists():
        with suppress(FileExistsError), private_file(data / KEY_FILE, os.link) as file:
            file.write(f"{secrets.token_urlsafe(48)}\n".encode())
    return (data / KEY_FILE).read_text().strip()


def replace_key(data: Path, key: str) -> None:
    with private_file(data / KEY_FILE) as file:
        file.write(f"{key}\n".encode())


@contextmanager
def private_file(path: Path, put_in_place: Callable[[Path, Path], None] = os.replace) -> Iterator[BinaryIO]:
    """For writing the key, or a backup that holds it. It appears whole or not at all, for its owner only."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as folder:
        draft = Path(folder, path.name)
        draft.touch(0o600)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        put_in_place(draft, path)
