"""Inline tags of XLIFF and TMX: a reserved code point each, with their markup in a table beside it."""

import re
from collections import Counter
from xml.sax.saxutils import escape

import regex
from lxml import etree

from annotations.formats.markup import XML, Element, local, storable
from annotations.formats.records import ParsedCell, Tag
from scoring.errors import InputError, LineError
from scoring.text import FIRST_TAG, TAG, clean, without_tags

# Elements that wrap text. Any other holds the original format's code, and is one tag as a whole.
WRAPPERS = {"g", "mrk", "pc", "hi"}
OPENERS = {"bpt", "bx", "sc", "sm"}
CLOSERS = {"ept", "ex", "ec", "em"}
MAX_TAGS = 1000
# Phrase writes its tags into the text: {1}, {2>, <2}, {b>.
_PHRASE_TAG = re.compile(r"(\{\w{1,4}[}>]|<\w{1,4}\}|\{[\^_]>|<[\^_]\})")


class TagTable:
    """Reads a source and then its translations, so that a tag has one code point in all of them."""

    def __init__(self, *, braces: bool = False) -> None:
        self.braces = braces
        self.places: dict[tuple[str, str, int], int] = {}
        self.numbers: dict[tuple[str, int], int] = {}
        self.tags: list[Tag] = []

    def read(self, element: Element) -> ParsedCell:
        self.seen: Counter[tuple[str, str]] = Counter()
        self.tags = list(self.tags)
        text = self._inside(element, 0)
        if "\n" in text and not _keeps_space(element):
            text = re.sub(r"[ \t]*\n[ \t\n]*", " ", text)
        return ParsedCell(clean(text), self.tags if TAG.search(text) else [])

    def _inside(self, element: Element, depth: int) -> str:
        if depth > 100:
            raise LineError(element.sourceline, "the tags are nested too deeply.")
        parts = [self._text(element.text)]
        for child in element:
            parts += [self._child(child, depth), self._text(child.tail)]
        return "".join(parts)

    def _child(self, child: Element, depth: int) -> str:
        name = local(child)
        if not name or child.get("mtype") == "x-sdl-deleted":
            return ""
        if child.get("mtype") in ("x-sdl-added", "x-sdl-comment", "x-sdl-location"):
            # Trados's tracked changes and comments are no part of the text's layout.
            return self._inside(child, depth + 1)
        identity = next(filter(None, map(child.get, ("rid", "startRef", "i", "id", "x", "mid"))), "")
        if name not in WRAPPERS:
            side = "open" if name in OPENERS else "close" if name in CLOSERS else "alone"
            return self._tag(side, identity, _markup(child))
        empty = etree.Element(child.tag, child.attrib, child.nsmap)
        opening = _markup(empty).removesuffix("/>") + ">"
        start = self._tag("open", identity, opening)
        inside = self._inside(child, depth + 1)
        return start + inside + self._tag("close", identity, f"</{opening[1:-1].split()[0]}>")

    def _text(self, text: str | None) -> str:
        if not text or not self.braces:
            return text or ""
        parts = _PHRASE_TAG.split(text)
        for place in range(1, len(parts), 2):
            tag = parts[place]
            side = "open" if tag[-1] == ">" else "close" if tag[0] == "<" else "alone"
            parts[place] = self._tag(side, tag[1:-1], escape(tag))
        return "".join(parts)

    def _tag(self, side: str, identity: str, markup: str) -> str:
        self.seen[side, identity] += 1
        repeat = self.seen[side, identity]
        place = self.places.setdefault((side, identity, repeat), len(self.places))
        if place >= MAX_TAGS:
            raise InputError(f"A segment has over {MAX_TAGS:,} inline tags, which is the limit.")
        number = self.numbers.setdefault((f"{side == 'alone'}{identity}", repeat), len(self.numbers) + 1)
        label = {"open": f"<{number}>", "close": f"</{number}>", "alone": f"<{number}/>"}[side]
        self.tags[place : place + 1] = [{"label": label, "markup": markup}]
        return chr(FIRST_TAG + place)


def _keeps_space(element: Element) -> bool:
    stated = (one.get(f"{XML}space") for one in (element, *element.iterancestors()))
    trados = "sdl" in element.nsmap
    return next(filter(None, stated), "preserve" if trados or local(element) == "seg" else "") == "preserve"


def _markup(element: Element) -> str:
    """Without the namespaces that it only inherits: it is written back under the same ones."""
    text = etree.tostring(element, encoding="unicode", with_tail=False)
    for prefix in element.nsmap:
        if not prefix or not re.search(rf"[<\s]{re.escape(prefix)}:", text):
            text = re.sub(rf' xmlns{":" + re.escape(prefix) if prefix else ""}="[^"]*"', "", text, count=1)
    return text


def labelled(text: str, tags: list[Tag]) -> str:
    """The text with each tag as its label."""
    return TAG.sub(lambda found: _tag_of(found[0], tags)["label"], text)


def fill(element: Element, text: str, tags: list[Tag]) -> None:
    """Make the text the element's content. Tags that no longer nest are put back in their first order."""
    namespace = f' xmlns="{escape(element.nsmap[None])}"' if None in element.nsmap else ""
    ordered = iter(sorted(TAG.findall(text)))
    for attempt in (text, TAG.sub(lambda _: next(ordered), text), without_tags(text)):
        inside = TAG.sub(lambda found: _tag_of(found[0], tags)["markup"], _escaped(attempt))
        try:
            parsed = etree.fromstring(f"<text{namespace}>{inside}</text>")
        except etree.XMLSyntaxError:
            continue
        element[:], element.text = list(parsed), parsed.text
        return


def as_placeholders(cell: ParsedCell, attribute: str) -> str:
    """XML for a new file, each tag a `ph` element that holds its markup and is numbered by `attribute`."""

    def placeholder(found: regex.Match[str]) -> str:
        markup = escape(_tag_of(found[0], cell.tags)["markup"])
        return markup and f'<ph {attribute}="{ord(found[0]) - FIRST_TAG + 1}">{markup}</ph>'

    return TAG.sub(placeholder, _escaped(cell.text))


def _escaped(text: str) -> str:
    return escape(storable(text), {"\r": "&#13;"})


def with_source_tags(text: str, source: str) -> str:
    """For a translation that came without tags: those that open the source go first, and the rest last."""
    if TAG.search(text):
        return text
    tags = TAG.findall(source)
    leading = next((place for place, char in enumerate(source) if not TAG.match(char)), len(source))
    return "".join([*tags[:leading], text, *tags[leading:]])


def _tag_of(char: str, tags: list[Tag]) -> Tag:
    place = ord(char) - FIRST_TAG
    return tags[place] if place < len(tags) else Tag(label="<?>", markup="")
