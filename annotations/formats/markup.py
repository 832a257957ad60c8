"""XML, parsed so that nothing is fetched and no entity is expanded."""

import re
from collections.abc import Collection
from typing import Any

from lxml import etree

from annotations.formats.limits import check_cells
from annotations.formats.lines import head
from annotations.formats.records import File
from scoring.errors import InputError, LineError

# lxml's stubs lag too far behind it to be of use.
Element = Any

XML = "{http://www.w3.org/XML/1998/namespace}"
_ROOT = re.compile(
    r"\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^\[>]*(?:\[.*?\])?\s*>\s*)*+<(?:\w+:)?(\w+)", re.DOTALL
)
_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ENTITIES = "The file has XML entities of its own, which are never expanded. Write their text out."


def is_document(file: File, roots: Collection[str], *, named: bool = False) -> bool:
    """Whether it has one of these root elements; `named` says that its name has their format's ending.

    A sentence may start with a tag too, so a bare one with text after it is not enough.
    """
    start = head(file.data).lstrip()
    found = _ROOT.match(start)
    if not found or found[1].lower() not in roots:
        return named and (
            start.startswith(("<?", "<!")) or any(f"<{root} " in start.lower() for root in roots)
        )
    bare = found.start(1) == 1 and not re.match(r"\s+[\w:]+\s*=|>\s*<", start[found.end() :])
    return named or not bare


def parse(data: bytes) -> Element:
    # CAT tools embed whole documents in one text node, which is what `huge_tree` allows.
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False, huge_tree=True)
    if "<!ENTITY" in head(data):
        raise InputError(_ENTITIES)
    check_cells(data.count(b"<") - data.count(b"</"))
    try:
        root = etree.fromstring(data.lstrip(b" \t\r\n"), parser)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+, column \d+.*", "", error.msg, flags=re.DOTALL).strip()
        raise LineError(error.lineno, f"the XML is broken ({cause}).") from None
    if next(root.iter(etree.Entity), None) is not None:
        raise InputError(_ENTITIES)
    return root


def local(element: Element) -> str:
    """An element's name without its namespace; empty for a comment."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def storable(text: str) -> str:
    """XML has no way to write most control characters."""
    return _FORBIDDEN.sub(" ", text)
