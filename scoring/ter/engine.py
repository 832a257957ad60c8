"""The compiled kernel: built once, in a process of its own, then loaded from Numba's cache."""

import functools
import hashlib
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import platformdirs

if TYPE_CHECKING:
    import numpy as np

# Written last, so a folder that has this file is complete.
PROPERTIES = "properties.npy"

_HERE = Path(__file__).parent
_loading = threading.Lock()
_loaded: "Kernel | None" = None


class Kernel(NamedTuple):
    scan: Callable[..., int]
    search: Callable[..., int]
    properties: "np.ndarray"


def ready() -> bool:
    """Whether scoring would start at once. If not, the kernel is built and loaded in the background."""
    if _loaded is None and not _loading.locked():
        threading.Thread(target=warm_up, name="hter-engine", daemon=True).start()
    return _loaded is not None


def is_compiled() -> bool:
    return _loaded is not None or (cache_folder() / PROPERTIES).exists()


def warm_up() -> Kernel:
    """Build the kernel if need be and load it, waiting for both."""
    global _loaded
    with _loading:
        if _loaded is None:
            if not is_compiled():
                _build()
            from scoring.ter.kernel.cache import load

            _loaded = load(cache_folder())
        return _loaded


def _build() -> None:
    """The compiler holds the GIL for many seconds, which would stall every other thread of this process."""
    command = [sys.executable, "-m", "scoring.ter.kernel", str(cache_folder())]
    built = subprocess.run(command, cwd=_HERE.parent.parent, capture_output=True, text=True)
    if built.returncode:
        raise RuntimeError(f"The HTER engine could not be compiled:\n{built.stderr}")


@functools.cache
def cache_folder() -> Path:
    """Named after all the kernel's sources, as Numba notices a change only in an entry function's file."""
    sources = [_HERE / "layout.py", _HERE.parent / "text.py", *sorted(_HERE.glob("kernel/*.py"))]
    key = repr(
        [_HERE, [source.read_bytes() for source in sources], sys.version, version("numba"), version("regex")]
    )
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("evalplatform"))
    folder = root.absolute() / f"hter-{hashlib.sha256(key.encode()).hexdigest()[:16]}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return Path(tempfile.mkdtemp(prefix="evalplatform-"))
    return folder
