"""The few machine operations that Numba has no syntax for."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.extending import intrinsic

Pointer = Any
Bits = Any
Function = TypeVar("Function", bound=Callable[..., Any])

ZERO = numba.uint64(0)
ONE = numba.uint64(1)
ALL = numba.uint64(2**64 - 1)


def compiled(function: Function) -> Function:
    options = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(**options)(function))


@intrinsic
def at(typing: Any, pointer: Any, index: Any) -> Any:
    """The address of `pointer[index]`."""
    return pointer(pointer, numba.int64), lambda context, builder, _, values: builder.gep(
        values[0], values[1:]
    )


@intrinsic
def view(typing: Any, pointer: Any, kind: Any) -> Any:
    """The same address, holding numbers of another kind."""
    result = numba.types.CPointer(kind.instance_type)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.bitcast(values[0], context.get_value_type(result))

    return result(pointer, kind), generate


@intrinsic
def count_bits(typing: Any, bits: Any) -> Any:
    return numba.int64(numba.uint64), lambda context, builder, _, values: builder.ctpop(values[0])
