"""Arrays in a database column."""

import io
import json
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np


def pack(fields: Mapping[str, Any]) -> bytes:
    """Whatever is no array is kept as JSON."""
    arrays: dict[str, Any] = {name: _narrow(v) for name, v in fields.items() if isinstance(v, np.ndarray)}
    rest = json.dumps({name: value for name, value in fields.items() if name not in arrays})
    out = io.BytesIO()
    np.savez(out, json=np.frombuffer(rest.encode(), np.uint8), **arrays)
    # The fastest level: this is written at every refresh.
    return zlib.compress(out.getbuffer(), 1)


def unpack(content: bytes | memoryview) -> dict[str, Any]:
    with np.load(io.BytesIO(zlib.decompress(content))) as stored:
        arrays = {name: _widen(stored[name]) for name in stored if name != "json"}
        return arrays | json.loads(stored["json"].tobytes())


def _narrow(array: np.ndarray) -> np.ndarray:
    if array.dtype.kind != "i" or not array.size:
        return array
    return array.astype(np.min_scalar_type(-int(np.abs(array).max()) - 1))


def _widen(array: np.ndarray) -> np.ndarray:
    return array.astype(np.int64) if array.dtype.kind == "i" else array
