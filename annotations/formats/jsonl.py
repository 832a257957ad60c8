"""JSON Lines: an object a row, its keys the columns. A JSON list of such objects is read too."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from annotations.formats.limits import check_cells, check_rows, check_table
from annotations.formats.lines import head, read_lines
from annotations.formats.names import role_of_heading
from annotations.formats.records import ExportedJudgement, File, ParsedCell, ParsedSheet, Role
from annotations.formats.tables import OWN_COLUMNS, flattened, named_sheet
from scoring.errors import InputError
from scoring.text import clean

LABEL = "JSON Lines"
# An object or a list, even a faulty one. Not `{name} left` or `[Applause]`.
_LIKE_JSON = re.compile(r"""^(\{\s*(["']|\w+:)|\[\s*[]["{])""", re.MULTILINE)


def recognises(file: File) -> bool:
    """Under another name it must have a key for a text: a sentence may be JSON, or start like it."""
    start = head(file.data).lstrip()
    if file.suffix in (".jsonl", ".ndjson", ".json"):
        return bool(_LIKE_JSON.search(start))
    keys = re.findall(r'[{,]\s*"(\w+)":', start.partition("\n")[0])
    return start.startswith('{"') and any(role_of_heading(key) in (Role.SOURCE, Role.OUTPUT) for key in keys)


def read(file: File) -> list[ParsedSheet]:
    rows = [
        (line, row)
        for line, row in _objects(read_lines(file.data))
        if not (row.get("left_out") and OWN_COLUMNS.issubset(row))
    ]
    names = list(dict.fromkeys(name for _, row in rows for name in row))
    if not names:
        raise InputError("The file has no rows.")
    check_table(len(names), len(rows))
    columns = [(clean(name), [_cell(row.get(name)) for _, row in rows]) for name in names]
    return [named_sheet(file, columns, [line for line, _ in rows])]


def _objects(lines: list[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    check_cells(sum(line.count('":') for line in lines))
    if next((line for line in lines if line.strip()), "").lstrip().startswith("["):
        check_rows(sum(line.count("{") for line in lines))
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


def _cell(value: Any) -> ParsedCell | None:
    if value is None:
        return None
    return (
        ParsedCell(clean(value), raw=value)
        if isinstance(value, str)
        else ParsedCell(json.dumps(value, ensure_ascii=False))
    )


def write(judgements: Iterable[ExportedJudgement]) -> Iterator[str]:
    return (json.dumps(flattened(one) | one.extras, ensure_ascii=False) + "\n" for one in judgements)
