"""XML, parsed so that nothing is fetched and no entity is expanded."""

import re
from typing import Any

from lxml import etree

from annotations.formats.lines import head
from annotations.formats.records import File
from scoring.errors import InputError

# lxml's stubs lag too far behind it to be of use.
Element = Any

XML = "{http://www.w3.org/XML/1998/namespace}"
_ROOT = re.compile(
    r"\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^\[>]*(?:\[.*?\])?\s*>\s*)*+<(?:\w+:)?(\w+)", re.DOTALL
)
_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def root_name(file: File) -> str:
    """The first element's name in lower case; empty where the file does not start like XML."""
    found = _ROOT.match(head(file.data))
    return found[1].lower() if found else ""


def parse(data: bytes) -> Element:
    # CAT tools embed whole documents in one text node, which is what `huge_tree` allows.
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False, huge_tree=True)
    if "<!ENTITY" in head(data):
        raise _entities()
    try:
        root = etree.fromstring(data.lstrip(b" \t\r\n"), parser)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+, column \d+.*", "", error.msg, flags=re.DOTALL).strip()
        raise InputError(f"Line {error.lineno}: the XML is broken ({cause}).", line=error.lineno) from None
    if next(root.iter(etree.Entity), None) is not None:
        raise _entities()
    return root


def _entities() -> InputError:
    return InputError("The file has XML entities of its own, which are never expanded. Write their text out.")


def local(element: Element) -> str:
    """An element's name without its namespace; empty for a comment."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def storable(text: str) -> str:
    """XML has no way to write most control characters."""
    return _FORBIDDEN.sub(" ", text)
