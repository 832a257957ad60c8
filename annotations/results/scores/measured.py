"""What each judgement amounts to. A judgement never changes, so it is read and measured only once."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from annotations.db import chunks
from annotations.formats.records import Body
from annotations.models.judgements import Judgement, Origin
from annotations.models.reports import StoredScores
from annotations.results.schema import ErrorKind
from annotations.results.scores.packing import unpack
from annotations.results.scores.snapshot import Snapshot
from annotations.selectors.profile import Profile
from scoring.arrays import Floats, Ints, Mask
from scoring.mqm import marked

# By name, a number for each judgement.
Numbers = dict[str, Floats]
_COLUMNS = ("id", "first", "rater", "seconds", "prefilled", "automatic", "errors")


class Measure(ABC):
    """How the answer to a question becomes numbers and, where it is the protocol's first, a score."""

    reads_text = False
    # Judgements that were measured under another stamp are measured again.
    stamp = ""
    # Those of its `numbers` that the explorer can filter by.
    filters: Sequence[str] = ()

    def __init__(self, profile: Profile, *, scored: bool) -> None:
        self.profile, self.scored = profile, scored

    def is_ready(self) -> bool:
        """Whether it can measure without a long wait."""
        return True

    def signature(self, score_name: str) -> str:
        return score_name

    def numbers(self, bodies: Sequence[Body], translations: Sequence[str]) -> Numbers:
        """What is kept of each judgement, beside the errors that are kept of all."""
        return {}

    def exported(self, bodies: Sequence[Body], translations: Sequence[str]) -> Numbers:
        """What each answer comes to, for the files that have a row a judgement."""
        return {}

    def weigh(self, kinds: Sequence[ErrorKind]) -> Floats:
        """The points that each adds to the score."""
        return np.zeros(len(kinds))

    @abstractmethod
    def score(self, numbers: Numbers, penalties: Floats) -> tuple[Floats, Floats]:
        """Each judgement's value and size, as in `Ratings`. `penalties` are the points of its errors."""


@dataclass(frozen=True)
class MeasuredJudgements:
    """One row a judgement, by rising id."""

    # The settings that they were measured with.
    stamp: str
    id: Ints
    # The id of the first save, where this is a correction.
    first: Ints
    rater: Ints
    # With the time of what it corrects. NaN where it is unknown.
    seconds: Floats
    prefilled: Mask
    automatic: Mask
    numbers: Numbers
    # `scoring.mqm.marked`, in hexadecimal.
    marks: list[str]
    # How many errors it has. They follow each other in `error_kind`, as indexes into `kinds`.
    errors: Ints
    error_kind: Ints
    kinds: list[ErrorKind]

    def rows(self, ids: Ints) -> Ints:
        return np.searchsorted(self.id, ids)

    def errors_of(self, rows: Ints) -> tuple[Ints, Ints]:
        """For each error of those rows: its place in `rows`, and its kind."""
        counts = self.errors[rows]
        starts = (np.cumsum(self.errors) - self.errors)[rows] - (np.cumsum(counts) - counts)
        owner = np.repeat(np.arange(len(rows)), counts)
        return owner, self.error_kind[starts[owner] + np.arange(len(owner))]


def measure_judgements(snapshot: Snapshot, measures: Sequence[Measure]) -> MeasuredJudgements:
    """Those of the snapshot's items. Only those that the last refresh did not store are read."""
    ids = np.union1d(np.append(snapshot.items.judgement, snapshot.items.review), snapshot.scratch.id)
    ids, stamp = ids[ids > 0], " ".join(measure.stamp for measure in measures)
    stored = StoredScores.objects.filter(pk=snapshot.campaign.pk, version=StoredScores.VERSION)
    earlier = (MeasuredJudgements(**unpack(one)) for one in stored.values_list("measured", flat=True))
    known = [one for one in earlier if one.stamp == stamp]
    kinds = {(category, severity): n for piece in known for n, (category, severity) in enumerate(piece.kinds)}
    missing = np.setdiff1d(ids, known[0].id, assume_unique=True) if known else ids
    pieces = known + [_read(some, measures, kinds) for some in list(chunks(missing.tolist())) or [[]]]
    joined = MeasuredJudgements(
        stamp=stamp,
        numbers={
            name: np.concatenate([piece.numbers[name] for piece in pieces]) for name in pieces[-1].numbers
        },
        marks=[mark for piece in pieces for mark in piece.marks],
        kinds=[ErrorKind(*kind) for kind in kinds],
        **{name: np.concatenate([getattr(p, name) for p in pieces]) for name in (*_COLUMNS, "error_kind")},
    )
    order = np.argsort(joined.id, kind="stable")
    return _take(joined, order[np.isin(joined.id[order], ids)])


def _take(measured: MeasuredJudgements, rows: Ints) -> MeasuredJudgements:
    """With only the kinds that those rows have, sorted, so that nothing depends on the order of reading."""
    error_kind = measured.errors_of(rows)[1]
    used = sorted(np.flatnonzero(np.bincount(error_kind)).tolist(), key=measured.kinds.__getitem__)
    place = np.zeros(len(measured.kinds), np.int64)
    place[used] = range(len(used))
    return MeasuredJudgements(
        stamp=measured.stamp,
        numbers={name: column[rows] for name, column in measured.numbers.items()},
        marks=[measured.marks[row] for row in rows.tolist()],
        error_kind=place[error_kind],
        kinds=[measured.kinds[kind] for kind in used],
        **{name: getattr(measured, name)[rows] for name in _COLUMNS},
    )


def _read(
    ids: list[int], measures: Sequence[Measure], kinds: dict[tuple[str, str], int]
) -> MeasuredJudgements:
    """A piece to be joined, without stamp and kinds. New kinds of error are added to `kinds`."""
    names = ["pk", "original", "rater", "total_seconds", "prefilled_from", "origin", "body"]
    names.append("translation__text" if any(one.reads_text for one in measures) else "translation")
    rows = list(Judgement.objects.filter(pk__in=ids).values_list(*names))
    pks, originals, raters, seconds, prefills, origins, bodies, texts = (
        zip(*rows, strict=True) if rows else [()] * len(names)
    )
    errors = [body.get("errors", ()) for body in bodies]
    marked_as = [(error.get("category") or "", error["severity"]) for own in errors for error in own]
    return MeasuredJudgements(
        stamp="",
        id=np.array(pks, np.int64),
        first=np.array([original or pk for original, pk in zip(originals, pks, strict=True)], np.int64),
        rater=np.array(raters, np.int64),
        seconds=np.array(seconds, float),
        prefilled=np.array(prefills, bool),
        automatic=np.array([origin == Origin.AUTOMATIC.value for origin in origins], bool),
        numbers={name: column for one in measures for name, column in one.numbers(bodies, texts).items()},
        marks=[f"{marked(own):x}" for own in errors],
        errors=np.array([len(own) for own in errors], np.int64),
        error_kind=np.array([kinds.setdefault(kind, len(kinds)) for kind in marked_as], np.int64),
        kinds=[],
    )
