"""Compile the kernel into the folder named on the command line, unless another process gets there first."""

import sys
from pathlib import Path

from filelock import FileLock

from scoring.ter.engine import PROPERTIES

folder = Path(sys.argv[1])
with FileLock(folder / "lock"):
    if not (folder / PROPERTIES).exists():
        from scoring.ter.kernel.cache import build

        build(folder)
