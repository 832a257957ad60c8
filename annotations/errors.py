"""Refusals other than bad input, which is `scoring.errors.InputError`."""

from typing import Any


class Conflict(Exception):
    """A sound request that the present state refuses. `code` is for programs, the message for people."""

    def __init__(self, code: str, message: str, **details: Any) -> None:
        super().__init__(message)
        self.code = code
        self.details = details
