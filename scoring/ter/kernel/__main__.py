"""Build the kernel into the file named on the command line, unless another process gets there first."""

import sys
from pathlib import Path

from filelock import FileLock

path = Path(sys.argv[1])
with FileLock(path.with_suffix(".lock")):
    if not path.exists():
        from scoring.ter.kernel.build import build

        build(path)
