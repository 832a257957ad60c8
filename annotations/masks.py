"""The ids that raters see.

Database ids come in runs, by output and by the time of planning, so they would tell a rater which tasks are
one system's and which is an attention check. A keyed permutation (a Feistel network) hides the runs.
"""

from hashlib import blake2b

from django.conf import settings
from django.urls import register_converter

# Two halves make 48 bits, which a JavaScript number holds exactly.
HALF = 24
LOW = (1 << HALF) - 1
ROUNDS = range(4)


def mask(pk: int) -> int:
    return _permute(pk, ROUNDS)


def unmask(shown: int) -> int:
    """A number that `mask` cannot have made gives 0, which is no row's id."""
    return _permute(shown, ROUNDS[::-1]) if 0 <= shown < 1 << 2 * HALF else 0


def _permute(value: int, rounds: range) -> int:
    key = settings.SECRET_KEY
    left, right = value >> HALF, value & LOW
    for step in rounds:
        noise = blake2b(f"mask {step} {right} {key}".encode(), digest_size=HALF // 8).digest()
        left, right = right, left ^ int.from_bytes(noise)
    return right << HALF | left


class MaskedConverter:
    """`<masked:pk>` in a route: `reverse` takes the real id, and the view gets the real id."""

    regex = "[0-9]{1,15}"

    def to_python(self, value: str) -> int:
        return unmask(int(value))

    def to_url(self, value: int) -> str:
        return str(mask(int(value)))


register_converter(MaskedConverter, "masked")
