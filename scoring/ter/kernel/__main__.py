"""Compile the kernel into the folder named on the command line, unless another process gets there first."""

import sys
from pathlib import Path

import portalocker

from scoring.ter.engine import PROPERTIES

folder = Path(sys.argv[1])
with portalocker.Lock(folder / "lock", timeout=3600):
    if not (folder / PROPERTIES).exists():
        from scoring.ter.kernel.cache import build

        build(folder)
