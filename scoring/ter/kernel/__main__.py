"""Build the kernel into the file named on the command line, unless another process gets there first."""

import sys
from pathlib import Path

import portalocker

path = Path(sys.argv[1])
with portalocker.Lock(path.with_suffix(".lock"), timeout=3600):
    if not path.exists():
        from scoring.ter.kernel.build import build

        build(path)
