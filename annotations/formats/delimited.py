"""CSV and TSV, WMT's MQM TSV among them."""

import io
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from itertools import islice

from annotations.formats.limits import check_rows
from annotations.formats.lines import read_lines, stream_lines
from annotations.formats.names import role_of_file
from annotations.formats.records import File, Judged, Role, Sheet
from annotations.formats.rows import HEADER_WITHIN, delimiter_of, split_rows
from annotations.formats.tables import sheet_of, table_of
from annotations.spreadsheet import to_csv

LABEL = "CSV or TSV"


def recognises(file: File) -> bool:
    """By its ending, or by its header, as Excel saves a table with tabs as `.txt`."""
    if file.system:
        return False
    first = list(islice(stream_lines(io.BytesIO(file.data)), HEADER_WITHIN))
    delimiter, names = delimiter_of(first)
    if (file.role or role_of_file(file.path)) == Role.DOCUMENT and not names:
        return file.suffix == ".csv"
    if file.suffix in (".csv", ".tsv", ".tab"):
        return True
    return names >= 4 or (
        delimiter == "\t" and names >= 1 and all("\t" in line for line in first[-2:] if line)
    )


def read(file: File) -> list[Sheet]:
    check_rows(file.data.count(b"\n"))
    return [sheet_of(file, split_rows(read_lines(file.data), "," if file.suffix == ".csv" else "\t"))]


def write(judgements: Iterable[Judged]) -> Iterator[bytes]:
    """CSV for a spreadsheet."""
    yield BOM_UTF8
    for row in table_of(judgements):
        yield to_csv([row]).removeprefix(BOM_UTF8)
