"""Guess the role of each column that its own file left open, from the upload as a whole."""

import re
from collections import defaultdict

from annotations.formats.cat_tools import MEMORY
from annotations.formats.names import role_of_system
from annotations.formats.rating_rows import ROW_ROLES
from annotations.formats.reading import ParsedUpload
from annotations.formats.records import ParsedColumn, ParsedSheet, Role
from annotations.languages import same_language

TRANSLATIONS = (Role.OUTPUT, Role.REFERENCE)
_NUMBERS = re.compile(r"[-+\d\s.,;:%\[\]eE]*")


def guess_roles(parsed: ParsedUpload, source_language: str, *, has_source: bool) -> None:
    """`has_source` is true where the files belong to a test set that is stored already."""
    for sheet in parsed.sheets:
        _set_aside_extras(sheet)
    if not has_source and not any(sheet.having(Role.SOURCE) for sheet in parsed.sheets):
        _choose_source(parsed, source_language)
    for _, column in parsed.columns():
        column.role = column.role or role_of_system(column.name)
    _relate_parts(parsed.sheets)
    if not any(sheet.having(Role.OUTPUT) for sheet in parsed.sheets):
        # Without a machine translation to compare them with, post-edits are taken as references.
        for sheet in parsed.sheets:
            for column in sheet.having(Role.POST_EDIT) if sheet.having(Role.SOURCE) else ():
                column.role = Role.REFERENCE


def guess_post_edits(parsed: ParsedUpload) -> None:
    """Where judgements are expected and none show, the second of two translations is the post-edit."""
    if any(column.ratings or column.role in (Role.POST_EDIT, *ROW_ROLES) for _, column in parsed.columns()):
        return
    outputs = [column for _, column in parsed.columns() if column.role == Role.OUTPUT]
    if len(outputs) == 2:
        outputs[1].role = Role.POST_EDIT


def _set_aside_extras(sheet: ParsedSheet) -> None:
    """Figures and constants are no translations, and only the first column of each other kind is read."""
    if not sheet.having(Role.SOURCE) or (
        len(sheet.having(Role.OUTPUT)) != 1 and len([one for one in sheet.columns if _is_open_text(one)]) > 1
    ):
        # Where each system has a column, a score cannot be matched to one of them.
        for column in sheet.having(Role.SCORE, Role.ERRORS, Role.RATER):
            column.role = Role.IGNORE
    by_row = bool(sheet.having(*ROW_ROLES) and sheet.having(Role.OUTPUT))
    taken = set()
    for column in sheet.columns:
        extra = column.role is None and (by_row or not _is_open_text(column))
        if extra or column.role in taken:
            column.role = Role.IGNORE
        elif column.role not in (None, Role.POST_EDIT, *TRANSLATIONS):
            taken.add(column.role)


def _is_open_text(column: ParsedColumn) -> bool:
    if column.role is not None:
        return False
    texts = {cell.text for cell in column.cells if cell}
    return not all(map(_NUMBERS.fullmatch, texts)) and (len(texts) > 1 or len(column.cells) < 3)


def _choose_source(parsed: ParsedUpload, language: str) -> None:
    """The file in the source language, or else the first that is nothing else."""
    columns = [column for _, column in parsed.columns() if column.role in (None, Role.REFERENCE)]
    in_language = [
        one for one in columns if language and one.language and same_language(one.language, language)
    ]
    unnamed = [column for column in columns if column.role is None]
    # A corpus such as NTREX calls each of its languages a reference.
    for column in (in_language or unnamed or (columns if len(columns) > 1 else []))[:1]:
        column.role = Role.SOURCE
        if not in_language and len(columns) > 1:
            parsed.notes.append(f"No name says which is the source, so {column.key} was taken. Check that.")


def _relate_parts(sheets: list[ParsedSheet]) -> None:
    """Of two files with one source, the confirmed one is the post-edit. A job's files are one system's."""
    by_source: dict[tuple[str, ...], list[ParsedColumn]] = defaultdict(list)
    for sheet in sheets:
        if sheet.is_part and not sheet.is_table:
            by_source[tuple(sheet.texts(Role.SOURCE))] += sheet.having(*TRANSLATIONS, Role.POST_EDIT)
    groups = [columns for columns in by_source.values() if columns]
    for columns in groups:
        worked = [
            one
            for one in columns
            if any(cell and cell.confirmed and not cell.set_aside.startswith(MEMORY) for cell in one.cells)
        ]
        if len(worked) == 1 and [column.role for column in columns] == [Role.OUTPUT, Role.OUTPUT]:
            worked[0].role = Role.POST_EDIT
        columns.sort(key=lambda column: column.role or "")
    for columns in groups[1:]:
        for column, model in zip(columns, groups[0], strict=False):
            if column.role == model.role:
                column.name = model.name
