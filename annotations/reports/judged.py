"""What each judgement amounts to. A judgement never changes, so it is read and measured only once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from annotations.db import chunks
from annotations.models.judgements import Judgement
from annotations.reports.measures import Measure
from scoring.arrays import Floats, Ints, Mask
from scoring.mqm import marked

_COLUMNS = ("id", "first", "rater", "seconds", "prefilled", "automatic", "numbers", "errors")


@dataclass(frozen=True)
class Judged:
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
    # The columns are the measure's.
    numbers: Floats
    # `scoring.mqm.marked`, in hexadecimal.
    marks: list[str]
    # How many errors it has. They follow each other in `error_kind`, as indexes into `kinds`.
    errors: Ints
    error_kind: Ints
    kinds: list[tuple[str, ...]]

    def rows(self, ids: Ints) -> Ints:
        return np.searchsorted(self.id, ids)

    def errors_of(self, rows: Ints) -> tuple[Ints, Ints]:
        """For each error of those rows: its place in `rows`, and its kind."""
        counts = self.errors[rows]
        starts = (np.cumsum(self.errors) - self.errors)[rows] - (np.cumsum(counts) - counts)
        owner = np.repeat(np.arange(len(rows)), counts)
        return owner, self.error_kind[starts[owner] + np.arange(len(owner))]


def measure_judgements(ids: Ints, measure: Measure, earlier: Judged | None) -> Judged:
    """The judgements with these distinct ids. Only those that `earlier` lacks are read."""
    known = [earlier] if earlier and earlier.stamp == measure.stamp else []
    kinds = {tuple(kind): n for piece in known for n, kind in enumerate(piece.kinds)}
    missing = np.setdiff1d(ids, known[0].id, assume_unique=True) if known else ids
    pieces = known + [_read(some, measure, kinds) for some in list(chunks(missing.tolist())) or [[]]]
    joined = Judged(
        stamp=measure.stamp,
        marks=[mark for piece in pieces for mark in piece.marks],
        kinds=list(kinds),
        **{name: np.concatenate([getattr(p, name) for p in pieces]) for name in (*_COLUMNS, "error_kind")},
    )
    order = np.argsort(joined.id, kind="stable")
    return _take(joined, order[np.isin(joined.id[order], ids)])


def _take(judged: Judged, rows: Ints) -> Judged:
    """With only the kinds that those rows have, sorted, so that nothing depends on the order of reading."""
    error_kind = judged.errors_of(rows)[1]
    used = sorted(np.flatnonzero(np.bincount(error_kind)).tolist(), key=judged.kinds.__getitem__)
    place = np.zeros(len(judged.kinds), np.int64)
    place[used] = range(len(used))
    return Judged(
        stamp=judged.stamp,
        marks=[judged.marks[row] for row in rows.tolist()],
        error_kind=place[error_kind],
        kinds=[judged.kinds[kind] for kind in used],
        **{name: getattr(judged, name)[rows] for name in _COLUMNS},
    )


def _read(ids: list[int], measure: Measure, kinds: dict[tuple[str, ...], int]) -> Judged:
    """New kinds of error are added to `kinds`."""
    names = ["pk", "replaces", "rater", "seconds", "prefilled_from", "origin", "body"]
    names.append("translation__text" if measure.reads_text else "translation")
    rows = list(Judgement.objects.filter(pk__in=ids).values_list(*names))
    pks, replaces, raters, seconds, prefills, origins, bodies, texts = (
        zip(*rows, strict=True) if rows else [()] * len(names)
    )
    errors = [body.get("errors", ()) for body in bodies]
    marked_as = [(error.get("category") or "", error["severity"]) for own in errors for error in own]
    first, total = _with_corrected(pks, replaces, seconds)
    return Judged(
        stamp=measure.stamp,
        id=np.array(pks, np.int64),
        first=first,
        rater=np.array(raters, np.int64),
        seconds=total,
        prefilled=np.array(prefills, bool),
        automatic=np.array([origin == Judgement.Origin.AUTOMATIC.value for origin in origins], bool),
        numbers=measure.numbers(bodies, texts),
        marks=[f"{marked(own):x}" for own in errors],
        errors=np.array([len(own) for own in errors], np.int64),
        error_kind=np.array([kinds.setdefault(kind, len(kinds)) for kind in marked_as], np.int64),
        kinds=[],
    )


def _with_corrected(
    ids: Sequence[int], replaces: Sequence[Any], seconds: Sequence[Any]
) -> tuple[Ints, Floats]:
    """The first save of each chain of corrections, and the time of all its saves."""
    first, total = np.array(ids, np.int64), np.array(seconds, float)
    pending = [(row, earlier) for row, earlier in enumerate(replaces) if earlier]
    while pending:
        found = Judgement.objects.filter(pk__in=[earlier for _, earlier in pending])
        steps = {pk: rest for pk, *rest in found.values_list("pk", "replaces", "seconds")}
        for row, earlier in pending:
            before, spent = steps[earlier]
            first[row] = earlier
            # Without the first save's time, that of a small correction would pass for the whole.
            unknown = np.nan if before is None else 0
            total[row] = np.nan_to_num(total[row]) + (unknown if spent is None else spent)
        pending = [(row, steps[earlier][0]) for row, earlier in pending if steps[earlier][0]]
    return first, total
