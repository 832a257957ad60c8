"""Lines of CSV or TSV, cut into cells."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from annotations.formats.limits import MAX_ROW_CHARACTERS
from annotations.formats.names import role_of_heading
from scoring.errors import InputError, LineError

# A row's first line in the file, and its cells.
Row = tuple[int, list[str]]
Check = Callable[[int], None]

DELIMITERS = "\t,;|"
# A title may stand above the header.
HEADER_WITHIN = 20
QUOTED = re.compile(r'"[^"]*(""[^"]*)*"')
# Stands in for a carriage return, at which the csv module would end the row. Decoded text never holds it.
_RETURN = "\ud800"


def is_filler(cells: list[str]) -> bool:
    """An empty row, or the fence that a table brings along when it is copied out of Markdown."""
    return not any(map(str.strip, cells)) or (len(cells) == 1 and cells[0].startswith("```"))


def whole(name: str) -> str:
    """An id that has been through a column of floats: 12, not 12.0."""
    return name[:-2] if name.endswith(".0") and name[:-2].isdecimal() else name


def delimiter_of(lines: Sequence[str]) -> tuple[str, int]:
    """The delimiter that finds most kinds of column, else most rows of one width; and how many."""

    def fit(delimiter: str) -> tuple[int, int]:
        rows = [re.sub('"[^"]{40,}"', "", line[:5000]).split(delimiter) for line in lines[:HEADER_WITHIN]]
        rows = [row for row in rows if len(row) > 1]
        roles = ({role_of_heading(cell.strip('" ')) for cell in row if len(cell) < 25} for row in rows)
        named = (len(found - {None}) for found in roles)
        return max(named, default=0), max(Counter(map(len, rows)).values(), default=0)

    fits = {delimiter: fit(delimiter) for delimiter in DELIMITERS}
    best = max(fits, key=fits.__getitem__)
    return best, fits[best][0]


def split_rows(lines: Sequence[str], usual: str = "\t", check: Check = lambda cells: None) -> list[Row]:
    """The rows of a table. `usual` is the delimiter of a file that shows none.

    `check` is told the number of cells before they fill the memory.
    """
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_ROW_CHARACTERS:
            message = f"Line {number} has {len(line):,} characters. The limit is {MAX_ROW_CHARACTERS:,}."
            raise InputError(message, line=number)
    delimiter, _ = delimiter_of(lines)
    if not any(delimiter in line for line in lines[:HEADER_WITHIN]):
        delimiter = usual
    if delimiter == "\t":
        check(sum(line.count("\t") + 1 for line in lines))
        return _tab_rows(lines)
    rows, count = [], 0
    for number, cells in quoted_rows(lines, delimiter):
        check(count := count + len(cells))
        rows.append((number, cells))
    return rows


def _tab_rows(lines: Sequence[str]) -> list[Row]:
    """Programs write quotes in a TSV as ordinary characters. Spreadsheets quote cells, and that shows."""
    rows = [(number, line.split("\t")) for number, line in enumerate(lines, 1)]
    quoted = [cell for _, cells in rows for cell in cells if '"' in cell]
    if not quoted:
        return rows
    if all(map(QUOTED.fullmatch, quoted)):
        commas = [cell for _, cells in rows for cell in cells if "," in cell]
        by_spreadsheet = (
            any('""' in cell for cell in quoted)
            or any(role_of_heading(cell[1:-1]) for cell in quoted[:HEADER_WITHIN])
            or (len(commas) > 2 and all(cell[0] == '"' for cell in commas))
        )
        return list(quoted_rows(lines, "\t")) if by_spreadsheet else rows
    # Quotes that do not pair up in a cell: either they are text, or the cell holds a tab or a line break.
    if _is_even(rows):
        return rows
    try:
        joined = list(quoted_rows(lines, "\t"))
    except InputError:
        return rows
    return joined if _is_even(joined) else rows


def _is_even(rows: list[Row]) -> bool:
    """Whether all rows below the header are equally wide."""
    widths = [len(cells) for _, cells in rows if any(cells)]
    header = next((place for place, width in enumerate(widths) if width > 1), 0)
    return len(set(widths[header + 1 :])) <= 1


def quoted_rows(lines: Iterable[str], delimiter: str, first: int = 1) -> Iterator[Row]:
    source = (line.replace("\r", _RETURN) + "\n" for line in lines)
    reader = csv.reader(source, delimiter=delimiter, strict=True, skipinitialspace=True)
    line = first
    try:
        for cells in reader:
            yield line, [cell.replace(_RETURN, "\r") for cell in cells]
            line = reader.line_num + first
    except csv.Error:
        raise LineError(
            line,
            'a cell starts with a quote (") and does not end with one. '
            "Double the quotes inside a cell, or save the table as XLSX.",
        ) from None
