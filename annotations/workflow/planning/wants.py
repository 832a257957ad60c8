"""Items in memory, light enough to plan 100,000 at once."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from django.db.models import Q

from annotations.db import chunks, insert_rows, update_rows
from annotations.models.campaigns import Campaign
from annotations.models.judgements import Kind
from annotations.models.work import Item
from annotations.workflow.revisions import COUNTED


@dataclass(slots=True, eq=False)
class Want:
    """An `Item`, stored or about to be. The first six fields are a `KeyedLine`'s."""

    segment_id: int
    translation_id: int
    document_id: int
    words: int
    text_key: str
    context_key: str
    output_id: int | None = None
    slot: int = 0
    kind: str = Kind.WORK
    reviews_id: int | None = None
    # Who made the judgement that a review is of.
    author_id: int | None = None
    pk: int | None = None
    rater_id: int | None = None
    task_id: int | None = None
    judgement_id: int | None = None
    review_id: int | None = None
    reused: bool = False
    no_reuse: bool = False
    taken_out: bool = False
    left_out: bool = False
    # Set where a person has to do it: the items whose raters may not be that person.
    rivals: Sequence["Want"] = field(default=(), repr=False)

    def another(self, **differences: Any) -> "Want":
        """A new, unplaced item for the same translation."""
        line = (self.segment_id, self.translation_id, self.document_id, self.words)
        return Want(
            *line, self.text_key, self.context_key, self.output_id, taken_out=self.taken_out, **differences
        )

    @property
    def cell(self) -> tuple[str, int | None, int]:
        """The items of a cell are the slots of one output's translation of one segment."""
        return self.kind, self.output_id, self.segment_id

    @property
    def live(self) -> bool:
        return not (self.taken_out or self.left_out)

    @property
    def unplaced(self) -> bool:
        return self.live and self.task_id is None and self.judgement_id is None

    @property
    def barred(self) -> set[int | None]:
        return {self.author_id, *(rival.rater_id for rival in self.rivals if rival is not self)}


_FIXED = [
    "segment_id",
    "translation_id",
    "text_key",
    "context_key",
    "output_id",
    "slot",
    "kind",
    "reviews_id",
]
_PLACEMENT = ["rater_id", "task_id", "judgement_id", "review_id", "reused"]
_COLUMNS = [
    *["segment_id", "translation_id", "segment__document_id", "segment__words", "text_key", "context_key"],
    *["output_id", "slot", "kind", "reviews_id", "reviews__rater_id", "pk", *_PLACEMENT],
    *["no_reuse", "taken_out", "left_out"],
]


def by_cell(wants: Iterable[Want]) -> defaultdict[Hashable, list[Want]]:
    cells: defaultdict[Hashable, list[Want]] = defaultdict(list)
    for want in wants:
        cells[want.cell].append(want)
    return cells


def load(campaign: Campaign, text_keys: Iterable[str], *only: Q) -> list[Want]:
    """The campaign's items with these keys. The slots of a cell share their key, so cells come whole."""
    items = Item.objects.filter(*only, campaign=campaign, kind__in=COUNTED)
    rows = [
        row
        for keys in chunks(set(text_keys))
        for row in items.filter(text_key__in=keys).values_list(*_COLUMNS)
    ]
    return sorted((Want(*row) for row in rows), key=attrgetter("pk"))


def store(campaign: Campaign, wants: Sequence[Want]) -> None:
    """Insert the new ones, and write who has the others."""
    if stored := [want for want in wants if want.pk]:
        update_rows(Item, _PLACEMENT, map(attrgetter(*_PLACEMENT, "pk"), stored))
    if new := [want for want in wants if not want.pk]:
        names = [*_FIXED, *_PLACEMENT, "taken_out"]
        insert_rows(Item, names, map(attrgetter(*names), new), campaign_id=campaign.pk)
