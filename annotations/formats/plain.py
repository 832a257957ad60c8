"""Line-aligned text: a source, an output, a reference, post-edits or document ids."""

from annotations.formats.lines import read_lines
from annotations.formats.names import role_of_file, short_name
from annotations.formats.records import File, ParsedSheet, Role, column_of
from scoring.text import clean

LABEL = "Text, one segment a line"


def recognises(file: File) -> bool:
    return True


def read(file: File) -> list[ParsedSheet]:
    lines = [clean(line) for line in read_lines(file.data)]
    role = file.role or role_of_file(file.path)
    if role == Role.DOCUMENT and any("\t" in line for line in lines):
        # WMT's documents files: a domain, then a document.
        parts = [line.rpartition("\t") for line in lines]
        domains = column_of("domain", Role.DOMAIN, [domain.strip() for domain, _, _ in parts])
        documents = column_of("document", role, [document.strip() for _, _, document in parts])
        return [ParsedSheet(file.name, [domains, documents])]
    return [ParsedSheet(file.name, [column_of(file.system or short_name(file.path), role, lines)])]
