"""What the parts of a report are computed from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from annotations.models.corpus import Output
from annotations.protocols import PROTOCOLS
from annotations.results.scores.measured import Measure, MeasuredJudgements
from annotations.results.scores.scored_items import ScoredItems, score_items
from annotations.results.scores.snapshot import Snapshot
from scoring.arrays import Floats, Ints, Mask, denoised, divide, sums
from scoring.ratings import Ratings
from scoring.resampling import SEED


@dataclass(frozen=True)
class ComparedVersion:
    """One version of a system, pooled over its test sets: a row of the ranking."""

    label: str
    outputs: list[Output]

    @property
    def test_sets(self) -> set[int]:
        return {output.test_set_id for output in self.outputs}

    @property
    def output_ids(self) -> list[int]:
        return [output.pk for output in self.outputs]


def compared_versions(outputs: Sequence[Output]) -> list[ComparedVersion]:
    grouped: dict[tuple[str, str], list[Output]] = {}
    for output in outputs:
        grouped.setdefault((output.system.name, output.version.name), []).append(output)
    return list(map(ComparedVersion, labels_of(list(grouped)), grouped.values()))


def labels_of(systems: Sequence[tuple[str, str]]) -> list[str]:
    """For each (name, version): the name, with the version where that system has several."""
    versions = Counter(name for name, _ in systems)
    return [
        name
        if versions[name] == 1
        else f"{name} v{version}"
        if version[:1].isdigit()
        else f"{name} ({version})"
        for name, version in systems
    ]


class ReportInputs:
    """The finished work of a campaign, or of the raters of one group."""

    def __init__(
        self, snapshot: Snapshot, measured: MeasuredJudgements, measures: Sequence[Measure], group: str = ""
    ) -> None:
        self.snapshot, self.measured, self.measures = snapshot, measured, measures
        self.campaign, self.profile = snapshot.campaign, measures[0].profile
        self.protocol = PROTOCOLS[self.campaign.protocol]
        self.versions = compared_versions(snapshot.outputs)
        self.count = len(self.versions)
        self.raters = [rater for rater, name in snapshot.groups.items() if group in ("", name)]
        done = snapshot.items.where(snapshot.items.judgement > 0)
        self._done = done.where(np.isin(measured.rater[measured.rows(done.judgement)], self.raters))
        self.items = score_items(self._done, snapshot.segments, measured, measures)
        self.ratings = self.items.ratings(self.version_of(self.items.output))

    def version_of(self, outputs: Ints) -> Ints:
        owner = {output.pk: n for n, version in enumerate(self.versions) for output in version.outputs}
        return np.array([owner[output.pk] for output in self.snapshot.outputs], np.int64)[self.place(outputs)]

    def place(self, outputs: Ints) -> Ints:
        """The index of each of these outputs in the snapshot."""
        ids = np.array([output.pk for output in self.snapshot.outputs], np.int64)
        order = np.argsort(ids)
        return order[np.searchsorted(ids, outputs, sorter=order)]

    @cached_property
    def share(self) -> Floats:
        """Each row's part in its segment's score: a third where three raters judged it."""
        translation = self.ratings.translation_codes()[0]
        return 1 / np.bincount(translation)[translation]

    def number(self, name: str) -> Floats:
        """One of the measures' numbers for each row of `items`."""
        return self.measured.numbers[name][self.measured.rows(self.items.judgement)]

    def totals(
        self, values: np.ndarray | float, group: Ints | None = None, groups: int | None = None
    ) -> Floats:
        """Sums after averaging each segment over its raters: by version, or else by `group`."""
        group = self.ratings.system if group is None else group
        return denoised(sums(group, self.share * values, self.count if groups is None else groups))

    def scores(self, group: Ints, groups: int, rows: Mask | bool = True) -> Floats:
        value, size = (
            self.totals(part * rows, group, groups) for part in (self.items.value, self.items.size)
        )
        return divide(value, size)

    def scores_within(self, part: Ints, parts: int) -> Floats:
        """A row for each version, with its score in each part of the segments."""
        return self.scores(self.ratings.system * parts + part, self.count * parts).reshape(self.count, parts)

    @cached_property
    def own(self) -> ScoredItems:
        """The raters' own judgements, whatever reviewers made of them."""
        if not self.items.reviewed.any():
            return self.items
        return score_items(self._done, self.snapshot.segments, self.measured, self.measures, reviews=False)

    @cached_property
    def independent(self) -> Ratings:
        """The rows of `own` that are `counted`."""
        return self.own.ratings(self.ratings.system).where(self.own.counted)


def listed(values: Floats) -> list:
    """For JSON, which has no NaN."""
    return np.where(np.isfinite(values), values, None).tolist()  # type: ignore[call-overload]


def at_most(rows: Ints, most: int) -> Ints:
    """All the rows, or a seeded random sample of `most`."""
    return (
        rows if len(rows) <= most else np.sort(np.random.default_rng(SEED).choice(rows, most, replace=False))
    )
