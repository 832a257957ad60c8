"""The compiled kernel: built once in a process of its own, then loaded from a cache.

Only the building process imports Numba. Loading machine code takes a small fraction of the time and
memory that Numba needs to start, which matters to commands and to every web process.
"""

import ctypes
import functools
import hashlib
import os
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

import platformdirs
import regex

_HERE = Path(__file__).parent
_building = threading.Lock()


def ready() -> bool:
    """Whether scoring would start at once. If not, the compiler is started in the background."""
    if is_compiled():
        return True
    if not _building.locked():
        threading.Thread(target=_build, name="hter-compiler", daemon=True).start()
    return False


def is_compiled() -> bool:
    return kernel.cache_info().currsize > 0 or _cache_file().exists()


def warm_up() -> None:
    """Compile if need be and load, waiting for both."""
    kernel()


class Kernel:
    """The functions of `kernel.build.EXPORTS`. They run without the GIL."""

    def __init__(self, path: Path) -> None:
        import llvmlite.binding as llvm
        import numpy as np

        with np.load(path) as stored:
            self.properties = stored["properties"]
            code = stored["code"].tobytes()
        self._code = llvm.create_mcjit_compiler(llvm.parse_assembly(""), host_machine())
        self._code.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._code.finalize_object()
        self.scan = self._function("scan")
        self.search = self._function("search")
        self.room_needed = self._function("room_needed")

    def _function(self, name: str) -> Any:
        address = self._code.get_function_address(name)

        def call(*arguments: Any) -> int:
            values = [each if isinstance(each, int) else each.ctypes.data for each in arguments]
            return ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * len(values))(address)(*values)

        return call


@functools.cache
def kernel() -> Kernel:
    _build()
    with _building:
        return Kernel(_cache_file())


def host_machine() -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_default_triple().create_target_machine(
        cpu=llvm.get_host_cpu_name(), features=llvm.get_host_cpu_features().flatten(), opt=3, jit=True
    )


def _build() -> None:
    with _building:
        if not _cache_file().exists():
            command = [sys.executable, "-m", "scoring.ter.kernel", str(_cache_file())]
            built = subprocess.run(command, cwd=_HERE.parent.parent, capture_output=True, text=True)
            if built.returncode:
                raise RuntimeError(f"The HTER engine could not be compiled:\n{built.stderr}")


@functools.cache
def _cache_file() -> Path:
    """Named after everything that the machine code and the Unicode table depend on."""
    import llvmlite
    import llvmlite.binding as llvm

    sources = [_HERE / "layout.py", _HERE.parent / "text.py", *sorted(_HERE.glob("kernel/*.py"))]
    host = [llvm.get_default_triple(), llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()]
    key = [llvmlite.__version__, regex.__version__, host, [source.read_bytes() for source in sources]]
    name = f"hter-{hashlib.sha256(repr(key).encode()).hexdigest()[:20]}.npz"
    folder = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("evalplatform")).absolute()
    if (folder / name).exists() or _is_writable(folder):
        return folder / name
    return Path(tempfile.mkdtemp(prefix="evalplatform-")) / name


def _is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return False
    return os.access(folder, os.W_OK)
