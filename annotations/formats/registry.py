"""The formats that can be uploaded. A new one is a module with these three names, and a line in `FORMATS`."""

from typing import Protocol

from annotations.formats import delimited, jsonl, plain, tmx, wmt_sgml, wmt_xml, workbook, xliff
from annotations.formats.records import File, ParsedSheet


class Format(Protocol):
    LABEL: str

    def recognises(self, file: File) -> bool: ...

    def read(self, file: File) -> list[ParsedSheet]: ...


# The first that recognises a file reads it.
FORMATS: list[Format] = [
    workbook,
    xliff,
    tmx,
    wmt_xml,
    wmt_sgml,
    jsonl,
    delimited,
    plain,
]
