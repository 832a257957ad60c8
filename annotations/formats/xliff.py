"""XLIFF 1.1, 1.2 and 2, with the dialects of Trados, memoQ, Phrase and XTM: read, and written back."""

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import groupby
from pathlib import PureWindowsPath
from xml.sax.saxutils import quoteattr

from lxml import etree

from annotations.formats.cat_tools import (
    PHRASE,
    is_translatable,
    machine_proposal,
    mark_translated,
    status_of,
)
from annotations.formats.inline import TagTable, as_placeholders, fill, with_source_tags
from annotations.formats.markup import Element, is_document, local, parse, storable
from annotations.formats.names import role_of_file, short_name
from annotations.formats.records import (
    File,
    ParsedCell,
    ParsedColumn,
    ParsedSheet,
    Role,
    SourceSegment,
    column_of,
)
from annotations.languages import known_tag
from scoring.errors import InputError
from scoring.text import without_tags

LABEL = "XLIFF"


@dataclass(slots=True)
class SegmentElements:
    """A segment in the file: a whole unit, or one of the sentences that a tool split it into."""

    document: str
    unit: Element
    # The segment's id within its unit; empty where it is the whole unit.
    mark: str
    source: Element
    target: Element | None

    @property
    def id(self) -> str:
        return ":".join(filter(None, (self.unit.get("id"), self.mark)))


def recognises(file: File) -> bool:
    return is_document(file, ["xliff"], named=file.suffix.endswith(("xliff", "xlf")))


def read(file: File) -> list[ParsedSheet]:
    root = parse(file.data)
    sources: list[ParsedCell | None] = []
    targets: list[ParsedCell | None] = []
    places, engines = [], set()
    for place, table, source in _segments(root, file):
        status = status_of(place.unit, _target_of(place), place.mark)
        target = None if place.target is None else table.read(place.target)
        can_use_proposal = not (target and target.text) and not place.mark
        if can_use_proposal and (offer := machine_proposal(place.unit)) is not None:
            target, status.not_machine = table.read(offer), ""
        source.set_aside = status.fixed
        if target and target.text:
            target.set_aside, target.confirmed = status.not_machine, status.confirmed
            engines.add(status.engine)
        places.append(place)
        sources.append(source)
        targets.append(target if target and target.text else None)
    if not places:
        raise InputError("The file has no XLIFF units with text.")
    columns = [
        column_of("document", Role.DOCUMENT, [place.document for place in places]),
        column_of("id", Role.ID, [place.id for place in places]),
        ParsedColumn("source", Role.SOURCE, sources),
    ]
    if any(target and without_tags(target.text).strip() for target in targets):
        role = role_of_file(file.path) if file.role in (None, Role.SOURCE) else file.role
        named = engines - {""}
        name = named.pop() if len(named) == 1 else short_name(file.path)
        columns.append(
            ParsedColumn(name, role if role in (Role.POST_EDIT, Role.REFERENCE) else Role.OUTPUT, targets)
        )
    lines = [place.source.sourceline for place in places]
    return [ParsedSheet(file.name, columns, *_languages(root), lines=lines, is_part=True)]


def _languages(root: Element) -> tuple[str, str]:
    pairs = {(one.get("source-language"), one.get("target-language")) for one in root.iterfind("{*}file")}
    if len({target.lower() for _, target in pairs if target}) > 1:
        raise InputError("The file has several target languages. Export a file for each.")
    source, target = max(pairs, key=lambda pair: bool(pair[1]))
    return known_tag(root.get("srcLang") or source or ""), known_tag(root.get("trgLang") or target or "")


def _segments(root: Element, file: File) -> Iterator[tuple[SegmentElements, TagTable, ParsedCell]]:
    """Each segment with its source. Empty units that are not to be translated only hold layout."""
    braces = PHRASE[1:-1] in root.nsmap.values()
    names: set[str] = set()
    for number, part in enumerate(root.iterfind("{*}file"), 1):
        name = PureWindowsPath(part.get("original") or "").name[:190] or short_name(file.path)
        document = f"{name} ({number})" if name in names else name
        names.add(name)
        for unit in part.iter("{*}trans-unit", "{*}unit"):
            for place in _places(document, unit):
                table = TagTable(braces=braces)
                source = table.read(place.source)
                if without_tags(source.text).strip() or is_translatable(unit):
                    yield place, table, source


def _places(document: str, unit: Element) -> Iterator[SegmentElements]:
    if local(unit) == "unit":
        for number, segment in enumerate(unit.iterfind("{*}segment"), 1):
            if (source := segment.find("{*}source")) is not None:
                yield SegmentElements(
                    document, unit, segment.get("id") or str(number), source, segment.find("{*}target")
                )
        return
    target = unit.find("{*}target")
    marks, translated = _marks(unit.find("{*}seg-source")), _marks(target)
    # A target that was not split with its source can only be matched as a whole.
    if marks and (translated or target is None or not "".join(target.itertext()).strip()):
        yield from (
            SegmentElements(document, unit, mark, source, translated.get(mark))
            for mark, source in marks.items()
        )
    elif (source := unit.find("{*}source")) is not None:
        yield SegmentElements(document, unit, "", source, target)


def _marks(element: Element | None) -> dict[str, Element]:
    found = [] if element is None else element.iterfind(".//{*}mrk[@mtype='seg']")
    return {mark.get("mid") or str(number): mark for number, mark in enumerate(found, 1)}


def _target_of(place: SegmentElements) -> Element | None:
    """The `target` element that holds the segment's translation."""
    holder = place.source.getparent() if local(place.unit) == "unit" else place.unit
    return holder.find("{*}target")


def write_back(file: File, texts: Sequence[tuple[ParsedCell, bool] | None], language: str) -> bytes:
    """The file with other translations, and all else as it was.

    `texts` follow the rows that `read` gives: a text and whether it is a post-edit, or None for no change.
    """
    root = parse(file.data)
    for (place, _, source), found in zip(list(_segments(root, file)), texts, strict=True):
        if found:
            cell, edited = found
            holder = _made_target(place)
            tags = cell.tags + source.tags[len(cell.tags) :]
            old = "".join(holder.itertext())
            # A space inside the segment's edge keeps it apart from the next one.
            before, after = old[: len(old) - len(old.lstrip())], old[len(old.rstrip()) :]
            text = with_source_tags(cell.text, source.text)
            fill(holder, before + text + after if old.strip() and place.mark else text, tags)
            if edited:
                mark_translated(place.unit, _target_of(place), place.mark)
    if root.get("srcLang") and not root.get("trgLang"):
        root.set("trgLang", language)
    return etree.tostring(root.getroottree(), encoding="utf-8", xml_declaration=True)


def _made_target(place: SegmentElements) -> Element:
    """Where the segment's translation goes, made if the file has no such place yet."""
    target = _target_of(place)
    split = local(place.source) == "mrk"
    model = place.unit.find("{*}seg-source") if split else place.source
    if target is None:
        target = etree.SubElement(model.getparent(), model.tag.removesuffix(local(model)) + "target")
        model.addnext(target)
    if not split:
        return target
    if not _marks(target):
        copy = deepcopy(model)
        for mark in _marks(copy).values():
            mark[:], mark.text = [], None
        target[:], target.text = list(copy), copy.text
    if place.mark not in _marks(target):
        return etree.SubElement(target, place.source.tag, place.source.attrib)
    return _marks(target)[place.mark]


def write(
    rows: Iterable[tuple[SourceSegment, ParsedCell | None, bool]], languages: tuple[str, str]
) -> Iterator[str]:
    """A new XLIFF 1.2 file, of segments with their text and whether that is a post-edit."""
    pair = f"source-language={quoteattr(languages[0])} target-language={quoteattr(languages[1])}"
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">\n'
    for document, units in groupby(enumerate(rows, 1), lambda unit: unit[1][0].document):
        yield f'<file original={quoteattr(storable(document) or "text")} {pair} datatype="plaintext"><body>\n'
        for number, (segment, text, edited) in units:
            name = quoteattr(storable(segment.external_id) or str(number))
            translate = "no" if segment.set_aside else "yes"
            yield f'<trans-unit id={name} translate="{translate}" xml:space="preserve">'
            yield f"<source>{as_placeholders(ParsedCell(segment.source, segment.tags), 'id')}</source>"
            if text:
                state = "translated" if edited else "needs-review-translation"
                yield f'<target state="{state}">{as_placeholders(text, "id")}</target>'
            yield "</trans-unit>\n"
        yield "</body></file>\n"
    yield "</xliff>\n"
