"""Ratings as parallel arrays, their scores, and their correction by rater."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from scoring.arrays import Floats, Ints, Mask, codes, defined, denoised, divide, joint, means, sums


@dataclass(frozen=True)
class SegmentMeans:
    """Ratings averaged over their raters: one row for each rated segment of each system."""

    system: Ints
    segment: Ints
    document: Ints
    value: Floats
    size: Floats
    # For each rating, the row here that it went into.
    of_rating: Ints

    def scores(self, systems: int) -> Floats:
        value, size = (denoised(sums(self.system, column, systems)) for column in (self.value, self.size))
        return divide(value, size)


@dataclass(frozen=True)
class RaterMean:
    rater: int
    ratings: int
    mean: float | None
    # To the mean of all ratings.
    ratio: float | None


class Ratings:
    """One row for each rater's score of a system's segment.

    Any score is `sum(value) / sum(size)` after averaging each segment over its raters. With sizes of 1 that
    is a mean; with 100 × edits as values and tokens as sizes it is HTER.

    `system` counts from 0; segments, documents and raters are any ids. A negative document means none.
    `counted` marks the rows that say something about their rater: a reused judgement does so only once.
    """

    def __init__(
        self,
        system: ArrayLike,
        segment: ArrayLike,
        document: ArrayLike,
        rater: ArrayLike,
        value: ArrayLike,
        size: ArrayLike | None = None,
        counted: ArrayLike | None = None,
    ) -> None:
        self.system: Ints = np.asarray(system, dtype=np.int64)
        self.segment: Ints = np.asarray(segment, dtype=np.int64)
        self.document: Ints = np.asarray(document, dtype=np.int64)
        self.rater: Ints = np.asarray(rater, dtype=np.int64)
        self.value: Floats = np.asarray(value, dtype=float)
        self.size: Floats = np.ones(len(self)) if size is None else np.asarray(size, dtype=float)
        self.counted: Mask = np.ones(len(self), bool) if counted is None else np.asarray(counted, dtype=bool)
        # Shared with the copies that differ only in their values.
        self._grouping: dict[str, tuple[Ints, int]] = {}

    def __len__(self) -> int:
        return len(self.value)

    def where(self, rows: Any) -> "Ratings":
        columns = (self.system, self.segment, self.document, self.rater, self.value, self.size, self.counted)
        return Ratings(*(column[rows] for column in columns))

    def with_values(self, value: ArrayLike) -> "Ratings":
        copy = Ratings(self.system, self.segment, self.document, self.rater, value, self.size, self.counted)
        copy._grouping = self._grouping
        return copy

    @property
    def rates(self) -> Floats:
        """Each rating's own score; NaN where its size is 0."""
        return divide(self.value, self.size)

    def translation_codes(self) -> tuple[Ints, int]:
        if "translation" not in self._grouping:
            self._grouping["translation"] = codes(joint(self.system, self.segment))
        return self._grouping["translation"]

    def segment_means(self) -> SegmentMeans:
        translation, count = self.translation_codes()
        row = np.empty(count, np.int64)
        row[translation] = np.arange(len(self))
        value, size = means(translation, self.value, count), means(translation, self.size, count)
        return SegmentMeans(self.system[row], self.segment[row], self.document[row], value, size, translation)

    def scores(self, systems: int) -> Floats:
        """Each system's score on its own rated segments; NaN where it has none."""
        return self.segment_means().scores(systems)

    def shared_by(self, chosen: Mask) -> Mask:
        """The ratings of the segments on which all the chosen systems are rated."""
        averaged = self.segment_means()
        segment, count = codes(averaged.segment)
        return (sums(segment, chosen[averaged.system], count) == chosen.sum())[segment][averaged.of_rating]

    def raters(self) -> list[RaterMean]:
        own = self.where(self.counted)
        ids, rater, counts = np.unique(own.rater, return_inverse=True, return_counts=True)
        mean = own.rates_by(rater, len(ids))
        ratio = divide(mean, own.rate())
        return [
            RaterMean(int(ids[n]), int(counts[n]), defined(mean[n]), defined(ratio[n]))
            for n in range(len(ids))
        ]

    def z_scored(self) -> "Ratings":
        """In sample deviations from each rater's mean. A rater whose scores never vary gives 0 throughout."""
        rater, count = codes(self.rater)
        rows = self._telling(rater, count)
        own, group = self.where(rows), rater[rows]
        residual = self.value - own.rates_by(group, count)[rater] * self.size
        variance = divide(sums(group, residual[rows] ** 2, count), np.bincount(group, minlength=count) - 1)
        deviation = divide(denoised(np.sqrt(variance)), means(group, own.size, count))
        return self.with_values(np.nan_to_num(divide(residual, deviation[rater])))

    def scaled(self) -> "Ratings":
        """Each rater's scores multiplied so that their mean is the mean of all ratings."""
        rater, count = codes(self.rater)
        rows = self._telling(rater, count)
        own = self.where(rows)
        factor = np.nan_to_num(divide(own.rate(), own.rates_by(rater[rows], count)), nan=1)
        return self.with_values(self.value * factor[rater])

    def _telling(self, rater: Ints, count: int) -> Mask:
        """The counted rows, and all the rows of a rater who has none of those."""
        return self.counted | (sums(rater, self.counted, count) == 0)[rater]

    def rate(self) -> Floats:
        return divide(self.value.sum(), self.size.sum())

    def rates_by(self, group: Ints, count: int) -> Floats:
        return divide(sums(group, self.value, count), sums(group, self.size, count))
