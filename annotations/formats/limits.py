"""What one upload may hold. WMT23's side-by-side MQM ratings have 30 MB."""

from scoring.errors import InputError

MB = 1024 * 1024
MAX_UPLOAD_BYTES = 200 * MB
MAX_UNPACKED_BYTES = 500 * MB
MAX_FILES = 5_000
MAX_ROWS = 2_000_000
MAX_COLUMNS = 200
MAX_OUTPUTS = 1_000
# Lines, cells and XML elements, in all of an upload's files. Each takes about 500 bytes until it is stored.
MAX_CELLS = 5_000_000
MAX_SCORES = 20_000_000
MAX_SEGMENT_CHARACTERS = 20_000
MAX_ROW_CHARACTERS = MAX_COLUMNS * MAX_SEGMENT_CHARACTERS
MAX_NAME_CHARACTERS = 200
# Versions, domains and raters' groups.
MAX_LABEL_CHARACTERS = 100


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise InputError(f"The file has over {MAX_ROWS:,} rows, which is the limit. Split it.")


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise InputError(
            f"The upload has over {MAX_CELLS:,} lines, cells or XML elements, which is the limit. Split it."
        )


def check_table(columns: int, rows: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"The table has {columns:,} columns. The limit is {MAX_COLUMNS}.")
    check_cells(columns * rows)
