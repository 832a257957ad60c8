"""Excel and OpenDocument workbooks: a table on each sheet."""

import io
import re
from collections.abc import Iterable
from datetime import datetime, time
from typing import IO, Any
from zipfile import ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from annotations.formats.archives import BROKEN, check_zip_size, is_office_file, is_zip
from annotations.formats.limits import MAX_CELLS, MAX_UNPACKED_BYTES, check_rows
from annotations.formats.records import ExportedJudgement, File, ParsedSheet
from annotations.formats.tables import sheet_of, table_of
from scoring.errors import InputError

LABEL = "Workbook"
# Excel's own limit, less the header.
MAX_WRITTEN_ROWS = 1_048_575
_WIDE = {"source", "translation", "post_edit", "marked"}
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>')
_ODS_PART = re.compile(
    rb"<table:(?P<name>table|table-row|(?:covered-)?table-cell)(?![\w-])(?P<attributes>[^<>]*)>"
)
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def recognises(file: File) -> bool:
    return is_office_file(file.data) or file.data.startswith(_OLD_EXCEL)


def read(file: File) -> list[ParsedSheet]:
    try:
        if is_zip(file.data):
            _check_extent(file.data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        tables = {name: _rows(book, name) for name in names}
    except InputError:
        raise
    except (CalamineError, *BROKEN):
        raise InputError(
            "This is no workbook that can be read: it is another kind of document, is damaged or has a "
            "password. Save it as XLSX."
        ) from None
    tables = {name: rows for name, rows in tables.items() if rows}
    if not tables:
        raise InputError("The workbook is empty.")
    if len(tables) == 1:
        return [sheet_of(file, rows) for rows in tables.values()]
    # A sheet that is one column wide beside others is a cover or a note.
    wide = {name: rows for name, rows in tables.items() if len(rows[0][1]) > 1 and len(rows) > 1} or tables
    sheets = [sheet_of(file, rows) for rows in wide.values()]
    for name, sheet in zip(wide, sheets, strict=True):
        sheet.name, sheet.is_part = f"{file.name} ({name})", True
    sheets[0].notes += [
        f"The sheet “{name}” holds no table and was left out." for name in tables if name not in wide
    ]
    return sheets


def _check_extent(data: bytes) -> None:
    """The reader takes memory for every cell up to the last, and one stray value can make that billions."""
    with ZipFile(io.BytesIO(data)) as archive:
        check_zip_size(archive)
        if "content.xml" in archive.namelist():
            _check_repeats(archive.read("content.xml"))
        for name in filter(re.compile(r"xl/worksheets/[^/]+$").match, archive.namelist()):
            column, row = (1, b"A"), 0
            for cell in _FILLED_CELL.finditer(archive.read(name)):
                column, row = max(column, (len(cell[1]), cell[1])), int(cell[2])
            width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(column[1])))
            if width * row > MAX_CELLS:
                raise InputError(
                    f"A sheet reaches to column {column[1].decode()} and row {row:,}, which is over "
                    f"{MAX_CELLS:,} cells. Delete what stands outside the table."
                )


def _check_repeats(content: bytes) -> None:
    """In OpenDocument a few bytes can stand for millions of rows or cells, which the reader spells out."""
    rows = height = column = width = size = 0
    for found in _ODS_PART.finditer(content):
        repeated = re.search(rb"""-repeated\s*=\s*["'](\d{1,18})""", found["attributes"])
        times = int(repeated[1]) if repeated else 1
        if found["name"] == b"table":
            rows = width = 0
        elif found["name"] == b"table-row":
            rows, height, column = rows + times, times, 0
        else:
            column += times
            if b"value" in found["attributes"]:
                width = max(width, column)
                size += (content.find(b"table-cell", found.end()) - found.end()) * times * height
                if width * rows > MAX_CELLS or size > MAX_UNPACKED_BYTES:
                    raise InputError(
                        f"A sheet reaches to row {rows:,} and column {width:,}, which is past the limit on "
                        "cells or text. Delete what stands outside the table."
                    )


def _rows(book: CalamineWorkbook, name: str) -> list[tuple[int, list[str]]]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    check_rows(sheet.height)
    first = sheet.start[0] + 1 if sheet.start else 1
    return [(line, [*map(_text, cells)]) for line, cells in enumerate(sheet.to_python(), first)]


def _text(value: Any) -> str:
    """As the spreadsheet shows it: 7, not 7.0."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value)


def write(judgements: Iterable[ExportedJudgement], out: IO[bytes]) -> None:
    """A text is stored as text, so `=1+1` needs no guard."""
    import xlsxwriter  # Only an export pays for loading it.

    with xlsxwriter.Workbook(out, {"constant_memory": True}) as book:
        sheet = book.add_worksheet("Judgements")
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(table_of(judgements)):
            if number == 0:
                sheet.set_row(0, None, book.add_format({"bold": True}))
                for place, name in enumerate(row):
                    sheet.set_column(place, place, 50 if name in _WIDE else max(len(name) + 2, 10))
            for place, value in enumerate(row):
                (sheet.write_string if value and isinstance(value, str) else sheet.write)(
                    number, place, value
                )
