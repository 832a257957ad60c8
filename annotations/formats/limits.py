"""What one upload may hold. WMT23's side-by-side MQM ratings have 30 MB."""

from scoring.errors import InputError

MB = 1024 * 1024
MAX_UPLOAD_BYTES = 200 * MB
MAX_UNPACKED_BYTES = 500 * MB
MAX_FILES = 5_000
MAX_ROWS = 2_000_000
MAX_COLUMNS = 200
# From a worksheet's first cell to its last, empty ones included.
MAX_CELLS = 20_000_000
MAX_SEGMENT_CHARACTERS = 20_000
MAX_ROW_CHARACTERS = MAX_COLUMNS * MAX_SEGMENT_CHARACTERS
MAX_NAME_CHARACTERS = 200
# Versions, domains and raters' groups.
MAX_LABEL_CHARACTERS = 100


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise InputError(f"The file has over {MAX_ROWS:,} rows, which is the limit. Split it.")
