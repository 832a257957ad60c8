"""Sets of 64 bits. LLVM knows these two idioms, and uses the processor's own instructions for them."""

from typing import Any

from numba import int64, uint64
from numba.extending import register_jitable

Bits = Any

ZERO, ONE, ALL = uint64(0), uint64(1), uint64(2**64 - 1)
_ODD, _PAIRS, _NIBBLES = (uint64(int(digits * 8, 16)) for digits in ("55", "33", "0F"))
_BYTES, _SHORTS, _HALF = uint64(0x00FF00FF00FF00FF), uint64(0x0000FFFF0000FFFF), uint64(0xFFFFFFFF)
_EACH_BYTE = uint64(0x0101010101010101)


@register_jitable
def count_bits(bits: Bits) -> int:
    bits -= (bits >> ONE) & _ODD
    bits = (bits & _PAIRS) + ((bits >> uint64(2)) & _PAIRS)
    bits = (bits + (bits >> uint64(4))) & _NIBBLES
    return int64((bits * _EACH_BYTE) >> uint64(56))


@register_jitable
def reverse_bits(bits: Bits) -> Bits:
    bits = _swap(_swap(_swap(bits, _ODD, 1), _PAIRS, 2), _NIBBLES, 4)
    return _swap(_swap(_swap(bits, _BYTES, 8), _SHORTS, 16), _HALF, 32)


@register_jitable
def _swap(bits: Bits, lower: Bits, width: int) -> Bits:
    return ((bits >> uint64(width)) & lower) | ((bits & lower) << uint64(width))
