"""The installation's secret key, which signs sessions and every link."""

import os
import secrets
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

KEY_FILE = "secret-key"


def stored_key(data: Path) -> str:
    """Made on first use. Processes that start together all get the key of whichever came first."""
    if not (data / KEY_FILE).exists():
        with suppress(FileExistsError):
            _write(data, secrets.token_urlsafe(48), os.link)
    return (data / KEY_FILE).read_text().strip()


def replace_key(data: Path, key: str) -> None:
    _write(data, key, os.replace)


def _write(data: Path, key: str, put_in_place: Callable[[Path, Path], None]) -> None:
    """The file appears whole or not at all, and only its owner can read it."""
    with tempfile.TemporaryDirectory(dir=data) as folder:
        draft = Path(folder, KEY_FILE)
        draft.touch(0o600)
        with draft.open("w") as file:
            print(key, file=file, flush=True)
            os.fsync(file.fileno())
        put_in_place(draft, data / KEY_FILE)
