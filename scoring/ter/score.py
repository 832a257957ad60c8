"""HTER of many segments."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import starmap
from typing import Any

import numpy as np

from scoring.arrays import Floats
from scoring.errors import InputError
from scoring.ter import layout
from scoring.ter.settings import Settings
from scoring.ter.tokens import Ints
from scoring.ter.trace import Trace, trace
from scoring.ter.weights import Pricing

# Characters in a batch. Small ones stay in the processor's cache, and reuse each other's memory. Large
# ones repeat less of the work that is done for each distinct word.
SMALL_BATCH, LARGE_BATCH = 20_000, 1_000_000
FIGURES = (
    "hter",
    "edits",
    "tokens",
    "insertions",
    "deletions",
    "substitutions",
    "shifts",
    "shifted_tokens",
    "over_budget",
)


def rate(edits: float, tokens: float) -> float | None:
    """In percent; undefined without tokens."""
    return 100 * edits / tokens if tokens else None


@dataclass(frozen=True)
class Counts:
    """Operations are named from the editor's side, and `tokens` are those of the post-edit."""

    insertions: int = 0
    deletions: int = 0
    substitutions: int = 0
    shifts: int = 0
    shifted_tokens: int = 0
    tokens: int = 0
    # How many segments ran out of work budget. Their edits are valid, but tercom may find fewer.
    over_budget: int = 0
    weighted_edits: float | None = None

    @property
    def edits(self) -> int:
        return self.insertions + self.deletions + self.substitutions + self.shifts

    @property
    def hter(self) -> float | None:
        return rate(self.edits, self.tokens)

    @property
    def weighted_hter(self) -> float | None:
        return None if self.weighted_edits is None else rate(self.weighted_edits, self.tokens)

    def as_dict(self) -> dict[str, Any]:
        names = FIGURES if self.weighted_edits is None else (*FIGURES, "weighted_hter", "weighted_edits")
        return {name: getattr(self, name) for name in names}


class SegmentCounts:
    """A sequence of each segment's `Counts`, which also has each count as an array."""

    def __init__(self, rows: Ints, weighted_edits: Floats | None) -> None:
        self.rows = rows
        self.insertions = rows[:, layout.INSERTIONS]
        self.deletions = rows[:, layout.DELETIONS]
        self.substitutions = rows[:, layout.SUBSTITUTIONS]
        self.shifts = rows[:, layout.SHIFTS]
        self.shifted_tokens = rows[:, layout.SHIFTED_TOKENS]
        self.tokens = rows[:, layout.TOKENS]
        self.over_budget = rows[:, layout.OVER_BUDGET]
        self.edits = self.insertions + self.deletions + self.substitutions + self.shifts
        self.weighted_edits = weighted_edits

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: int) -> Counts:
        weighted = None if self.weighted_edits is None else float(self.weighted_edits[index])
        return replace(Counts(*self.rows[index].tolist()), weighted_edits=weighted)

    def __iter__(self) -> Iterator[Counts]:
        return starmap(Counts, self.as_tuples(slice(None)))

    def as_tuples(self, part: slice) -> Iterator[tuple[Any, ...]]:
        """The fields of each segment's `Counts`."""
        weights = [] if self.weighted_edits is None else [self.weighted_edits[part].tolist()]
        return zip(*self.rows[part].T.tolist(), *weights, strict=True)


@dataclass(frozen=True, kw_only=True)
class Score(Counts):
    """The sums over all segments."""

    signature: str
    weighted_signature: str | None
    segments: SegmentCounts
    # How often each (operation, tokens before, tokens after) occurs; empty unless asked for.
    frequent_edits: Counter[tuple[str, str, str]]


def score(
    translations: Sequence[str],
    post_edits: Sequence[str],
    settings: Settings,
    *,
    weighted: bool = False,
    frequent: bool = False,
) -> Score:
    translations, post_edits = _texts(translations, "translations"), _texts(post_edits, "post_edits")
    if len(translations) != len(post_edits):
        raise InputError(f"There are {len(translations)} translations but {len(post_edits)} post-edits.")
    rows = np.empty((len(translations), layout.COLUMNS), np.int32)
    pricing = Pricing(settings) if weighted else None
    weighted_edits = np.zeros(len(rows))
    frequent_edits: Counter[tuple[str, str, str]] = Counter()
    by_word = weighted or frequent or settings.tokenizer == "morphemes"
    for batch in _batches(translations, post_edits, LARGE_BATCH if by_word else SMALL_BATCH):
        traced = trace(translations[batch], post_edits[batch], settings)
        rows[batch] = traced.counts
        if pricing:
            weighted_edits[batch] = pricing.weighted_edits(traced)
        if frequent:
            frequent_edits.update(_edits(traced))
    return _total(SegmentCounts(rows, weighted_edits if weighted else None), settings, frequent_edits)


def combine(parts: Sequence[Score], settings: Settings) -> Score:
    """The score of a corpus that was scored in parts."""
    rows = np.concatenate([part.segments.rows for part in parts])
    weights = [part.segments.weighted_edits for part in parts if part.segments.weighted_edits is not None]
    frequent_edits = sum((part.frequent_edits for part in parts), Counter[tuple[str, str, str]]())
    return _total(SegmentCounts(rows, np.concatenate(weights) if weights else None), settings, frequent_edits)


def _total(
    segments: SegmentCounts, settings: Settings, frequent_edits: Counter[tuple[str, str, str]]
) -> Score:
    weights = segments.weighted_edits
    sums: list[Any] = [*segments.rows.sum(axis=0).tolist(), None if weights is None else float(weights.sum())]
    return Score(
        *sums,
        signature=settings.signature,
        weighted_signature=None if weights is None else settings.weighted_signature,
        segments=segments,
        frequent_edits=frequent_edits,
    )


def _texts(texts: Sequence[str], name: str) -> list[str]:
    listed = list(texts)
    if isinstance(texts, str) or not all(issubclass(kind, str) for kind in set(map(type, listed))):
        raise InputError(f"{name} must be a list of strings, one for each segment.", field=name)
    return listed


def _batches(translations: list[str], post_edits: list[str], characters: int) -> Iterator[slice]:
    sizes = np.fromiter(map(len, translations), np.int64) + np.fromiter(map(len, post_edits), np.int64) + 2
    starts = np.flatnonzero(np.diff(np.cumsum(sizes) // characters, prepend=-1)).tolist()
    return map(slice, starts, [*starts[1:], len(sizes)])


def _edits(traced: Trace) -> Iterator[tuple[str, str, str]]:
    steps = traced.steps[traced.steps[:, 0] != layout.MATCH]
    words = [*traced.tokens.vocabulary, ""]
    before, after = (side.tolist() for side in traced.numbers(steps))
    along: list[str] = []
    for operation, old, new in zip(steps[::-1, 0].tolist(), before[::-1], after[::-1], strict=True):
        if operation < layout.SHIFT:
            yield layout.OPERATIONS[operation], words[old], words[new]
            continue
        along.insert(0, words[old])
        if operation == layout.SHIFT:
            yield "shift", " ".join(along), " ".join(along)
            along = []
