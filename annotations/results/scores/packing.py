"""Arrays in a database column."""

import io
import json
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np


def pack(fields: Mapping[str, object]) -> bytes:
    """A field is an array, a dict of arrays, or else JSON."""
    arrays: dict[str, Any] = {name: _narrow(v) for name, v in fields.items() if isinstance(v, np.ndarray)}
    nested = {name: value for name, value in fields.items() if isinstance(value, dict)}
    rest = json.dumps({name: {} if name in nested else v for name, v in fields.items() if name not in arrays})
    arrays |= {f"{name}.{key}": _narrow(v) for name, inner in nested.items() for key, v in inner.items()}
    out = io.BytesIO()
    np.savez(out, json=np.frombuffer(rest.encode(), np.uint8), **arrays)
    # The fastest level: this is written at every refresh.
    return zlib.compress(out.getbuffer(), 1)


def unpack(content: bytes | memoryview) -> dict[str, Any]:
    with np.load(io.BytesIO(zlib.decompress(content))) as stored:
        fields = json.loads(stored["json"].tobytes())
        for path in set(stored) - {"json"}:
            outer, _, name = path.rpartition(".")
            (fields[outer] if outer else fields)[name] = _widen(stored[path])
        return fields


def _narrow(array: np.ndarray) -> np.ndarray:
    if array.dtype.kind != "i" or not array.size:
        return array
    return array.astype(np.min_scalar_type(-int(np.abs(array).max()) - 1))


def _widen(array: np.ndarray) -> np.ndarray:
    return array.astype(np.int64) if array.dtype.kind == "i" else array
