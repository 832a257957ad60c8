"""JSON Lines: an object a row, its keys the columns. A JSON list of such objects is read too."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from annotations.formats.limits import check_rows
from annotations.formats.lines import head, read_lines
from annotations.formats.records import Cell, File, Judged, Sheet
from annotations.formats.tables import check_width, flattened, named_sheet
from scoring.errors import InputError
from scoring.text import clean

LABEL = "JSON Lines"


def recognises(file: File) -> bool:
    return file.suffix in (".jsonl", ".ndjson", ".json") or bool(
        re.match(r'\s*\{"\w+":\s*["\d]', head(file.data))
    )


def read(file: File) -> list[Sheet]:
    check_rows(file.data.count(b"\n"))
    rows = list(_objects(read_lines(file.data)))
    names = list(dict.fromkeys(name for _, row in rows for name in row))
    if not names:
        raise InputError("The file has no rows.")
    check_width(len(names))
    columns = [(clean(name), [_cell(row.get(name)) for _, row in rows]) for name in names]
    return [named_sheet(file, columns, [line for line, _ in rows])]


def _objects(lines: list[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    if next((line for line in lines if line.strip()), "").lstrip().startswith("["):
        values = list(enumerate(_parse("\n".join(lines), 1), 1))
    else:
        values = [(number, _parse(line, number)) for number, line in enumerate(lines, 1) if line.strip()]
    for number, value in values:
        if not isinstance(value, dict):
            raise InputError(f'Line {number} must be an object such as {{"source": "…"}}.', line=number)
        yield number, value


def _parse(text: str, line: int) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        line += getattr(error, "lineno", 1) - 1
        cause = getattr(error, "msg", "a value is too long or too deeply nested")
        raise InputError(f"Line {line} is not JSON ({cause}). Write one object a line.", line=line) from None


def _cell(value: Any) -> Cell | None:
    if value is None:
        return None
    return (
        Cell(clean(value), raw=value)
        if isinstance(value, str)
        else Cell(json.dumps(value, ensure_ascii=False))
    )


def write(judgements: Iterable[Judged]) -> Iterator[str]:
    return (json.dumps(flattened(one), ensure_ascii=False) + "\n" for one in judgements)
