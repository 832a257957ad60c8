"""JSON bodies, without the values that JSON can spell but no database can store."""

import json
import math
import re
from typing import IO, Any

from rest_framework.parsers import BaseParser

from scoring.errors import InputError

UNSTORABLE = re.compile("[\0\ud800-\udfff]")
MAX_DEPTH = 32


class JSONObjectParser(BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        try:
            body = json.loads(stream.read())
        except (ValueError, RecursionError) as error:
            line = getattr(error, "lineno", None)
            raise InputError(f"The body is not valid JSON: {error}.", line=line) from None
        if not isinstance(body, dict):
            raise InputError("The body must be a JSON object.")
        _check(body, ())
        return body


def _check(value: Any, path: tuple[Any, ...]) -> None:
    if isinstance(value, str):
        if UNSTORABLE.search(value):
            raise _refusal(path, "holds a NUL character or half of a surrogate pair")
    elif isinstance(value, float):
        if not math.isfinite(value):
            raise _refusal(path, "must be a finite number")
    elif isinstance(value, dict | list):
        if len(path) > MAX_DEPTH:
            raise _refusal(path[:1], "is nested too deeply")
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            _check(key, path)
            _check(inner, (*path, key))


def _refusal(path: tuple[Any, ...], problem: str) -> InputError:
    field = ".".join(map(str, path))
    return InputError(f"{field or 'The body'} {problem}.", field=field or None)
