"""Files that people open in a spreadsheet, where a cell that looks like a formula would run."""

import csv
import io
from collections.abc import Iterable

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠")


def as_text(text: str) -> str:
    """A leading apostrophe makes a spreadsheet read the cell as text."""
    return f"'{text}" if text.lstrip(" ").startswith(_FORMULA_STARTS) else text


def to_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """Numbers stay numbers and None is empty. Excel needs the byte order mark to see UTF-8."""
    out = io.StringIO()
    csv.writer(out).writerows([as_text(v) if isinstance(v, str) else v for v in row] for row in rows)
    return out.getvalue().encode("utf-8-sig")
