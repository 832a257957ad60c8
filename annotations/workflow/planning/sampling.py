"""Which segments of a test set a campaign judges, and how often."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import chain, zip_longest
from math import ceil
from typing import Annotated, NamedTuple

from django.db import models
from msgspec import Meta

from annotations.db import digest
from annotations.models.corpus import TestSet
from scoring.errors import InputError

Share = Annotated[float, Meta(ge=0, le=1)]
SCRATCH_HELP = "Further documents, this share of the sample's words, are translated from nothing and timed."


class Unit(models.TextChoices):
    ALL = "all", "All segments"
    SEGMENTS = "segments", "Random segments"
    DOCUMENTS = "documents", "Random whole documents"


@dataclass(frozen=True)
class SampleDesign:
    unit: Annotated[str, Meta(title="Judge", extra={"choices": Unit.choices})] = Unit.ALL
    size: Annotated[int | None, Meta(ge=1, title="How many", description="From each test set.")] = None
    # The length of a segment's source or, where whole documents are drawn, of the document's.
    min_words: Annotated[int | None, Meta(ge=0, title="Fewest words")] = None
    max_words: Annotated[int | None, Meta(ge=1, title="Most words")] = None
    by_domain: Annotated[bool, Meta(title="The same number from each domain")] = False
    seed: Annotated[int, Meta(description="The same seed draws the same sample.")] = 1
    overlap: Annotated[Share, Meta(description="This share of documents gets one rater more.")] = 0
    scratch_share: Annotated[Share, Meta(description=SCRATCH_HELP)] = 0

    def check(self) -> None:
        if self.unit != Unit.ALL and not self.size:
            raise InputError(f"Say how many {self.unit} to draw from each test set.", field="size")
        if self.unit == Unit.ALL and (self.size or self.by_domain):
            raise InputError("Choose random segments or documents to draw a sample.", field="unit")
        if self.max_words is not None and (self.min_words or 0) > self.max_words:
            raise InputError("The longest length is below the shortest.", field="max_words")

    def fits(self, words: int) -> bool:
        return (self.min_words or 0) <= words and (self.max_words is None or words <= self.max_words)


class SegmentToDraw(NamedTuple):
    pk: int
    words: int
    digest: str
    document_id: int
    domain: str


class DrawnSample(NamedTuple):
    # Segment id to the number of its raters.
    slots: dict[int, int]
    scratch: list[SegmentToDraw]


def share_of(count: int, share: float) -> int:
    """Rounded up, but not by a float's error: 0.07 * 100 is a little over 7."""
    return ceil(round(share * count, 6))


def draw(
    test_set: TestSet, design: SampleDesign, raters_per_item: int, eligible: Collection[int] | None
) -> DrawnSample:
    """Draw among the `eligible` segment ids, or among all that are not set aside."""
    rows = test_set.segments.filter(set_aside="").order_by("position")
    segments = [
        SegmentToDraw(**row)
        for row in rows.values("pk", "words", "digest", "document_id", domain=models.F("document__domain"))
        if eligible is None or row["pk"] in eligible
    ]
    chosen = _choose(segments, design, test_set.name)
    scratch = _scratch(segments, chosen, design)
    held_out = {segment.document_id for segment in scratch}
    documents = _documents(segment for segment in chosen if segment.document_id not in held_out)
    if not documents:
        raise InputError(f"No segment of {test_set.name} is left to judge with these settings.", field="unit")
    overlapping = share_of(len(documents), design.overlap)
    slots = {
        segment.pk: raters_per_item + (number < overlapping)
        for number, document in enumerate(_shuffled(documents, f"overlap {design.seed}"))
        for segment in document
    }
    return DrawnSample(slots, scratch)


def _choose(segments: list[SegmentToDraw], design: SampleDesign, name: str) -> list[SegmentToDraw]:
    units = _documents(segments) if design.unit == Unit.DOCUMENTS else [[segment] for segment in segments]
    units = [unit for unit in units if design.fits(_words(unit))]
    if design.size:
        if len(units) < design.size:
            raise InputError(
                f"{name} has {len(units):,} {design.unit} that fit, and {design.size:,} are asked for.",
                field="size",
            )
        by_domain = defaultdict(list)
        for unit in _shuffled(units, f"sample {design.seed}"):
            by_domain[unit[0].domain if design.by_domain else ""].append(unit)
        in_turn = chain.from_iterable(zip_longest(*by_domain.values()))
        units = [unit for unit in in_turn if unit][: design.size]
    return list(chain.from_iterable(units))


def _scratch(
    segments: list[SegmentToDraw], chosen: list[SegmentToDraw], design: SampleDesign
) -> list[SegmentToDraw]:
    """Translating from nothing needs unsampled documents. If there are too few, some leave the sample."""
    if not design.scratch_share:
        return []
    sampled = {segment.document_id for segment in chosen}
    documents = _shuffled(_documents(segments), f"scratch {design.seed}")
    wanted = share_of(_words(chosen), design.scratch_share)
    scratch: list[SegmentToDraw] = []
    for document in sorted(documents, key=lambda document: document[0].document_id in sampled):
        if wanted <= 0:
            break
        scratch += document
        wanted -= _words(document)
    return scratch


def _shuffled(units: list[list[SegmentToDraw]], seed: str) -> list[list[SegmentToDraw]]:
    """Ordered by a hash of the text, so that a test set uploaded again with a fix gets the same draw."""
    seen: Counter[str] = Counter()

    def hashed(unit: list[SegmentToDraw]) -> str:
        seen[unit[0].digest] += 1
        return digest(seed, unit[0].digest, str(seen[unit[0].digest]))

    return sorted(units, key=hashed)


def _documents(segments: Iterable[SegmentToDraw]) -> list[list[SegmentToDraw]]:
    documents = defaultdict(list)
    for segment in segments:
        documents[segment.document_id].append(segment)
    return list(documents.values())


def _words(segments: list[SegmentToDraw]) -> int:
    return sum(segment.words for segment in segments)
