"""The scores of what a query asks for, and its translations in order. It reads the report's arrays alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from annotations.models.campaigns import Campaign
from annotations.models.corpus import Output
from annotations.protocols import PROTOCOLS
from annotations.results.explorer.filters import ExplorerQuery, findings, in_scope
from annotations.results.scores.inputs import ComparedVersion, compared_versions
from annotations.results.scores.scored_items import ScoredItems
from scoring.agreement import extremes
from scoring.arrays import Floats, Ints, Mask, defined, denoised, divide, sums


@dataclass(frozen=True)
class ListedTranslation:
    """One side's translation of one segment."""

    side: ComparedVersion
    score: float | None
    # The rows of the scored items that are shown.
    rows: list[int]


@dataclass
class FilteredScore:
    name: str
    outputs: list[int]
    score: float | None
    segments: int
    judgements: Annotated[int, Meta(description="Those that are listed.")]
    wins: Annotated[int | None, Meta(description="With `versus`, the segments that it wins.")]


class Matches:
    """A sequence of results for a paginator: translations, or side by side the segments that both have."""

    def __init__(
        self, campaign: Campaign, items: ScoredItems, outputs: Sequence[Output], query: ExplorerQuery
    ) -> None:
        protocol = PROTOCOLS[campaign.protocol]
        self.items, self.query = items, query
        self._sign = 1 if protocol.lower_is_better else -1
        # The versions; side by side, what either parameter names.
        self.sides = compared_versions(outputs)
        if query.versus:
            self.sides = [_joined(self.sides, ids) for ids in (query.output, query.versus)]
        system = _side_of(items.output, self.sides)
        scope, value = in_scope(campaign, items, outputs, query) & (system >= 0), items.value
        shown = np.ones(len(scope), bool)
        # The errors asked for are counted over all in scope, so that a score is the one that linked here.
        self.partial = False
        for found in findings(items, query):
            if found.field == protocol.scored.field:
                self.partial, shown, value = True, found.rows, found.points
            else:
                scope &= found.rows
        if query.versus:
            scope &= self._on_both_sides(scope, system)

        self._rows = np.flatnonzero(scope)
        self._shown = shown[scope]
        self._ratings = items.ratings(system).with_values(value).where(scope)
        self._means = self._ratings.segment_means()
        self._rates = denoised(divide(self._means.value, self._means.size))
        self._results, self._keys = self._pairs() if query.versus else self._translations()

    def _on_both_sides(self, scope: Mask, system: Ints) -> Mask:
        first, second = (scope & (system == side) for side in (0, 1))
        both = np.isin(self.items.segment, self.items.segment[first])
        both &= np.isin(self.items.segment, self.items.segment[second])
        if self.query.changed:
            same = np.intersect1d(self.items.translation[first], self.items.translation[second])
            both &= ~np.isin(self.items.translation, same)
        return both

    def _with_shown(self) -> Mask:
        return sums(self._means.of_rating, self._shown, len(self._rates)) > 0

    def _translations(self) -> tuple[Ints, Floats]:
        """A row of `_means` for each result in the order of the test set, and the key that sorts them."""
        listed, keys = self._with_shown(), np.zeros(len(self._rates))
        if self.query.sort == "disagreement":
            low, high = extremes(self._ratings)
            keys = denoised(low - high)
            listed &= keys < 0
        elif self.query.sort in ("best", "worst"):
            keys = self._rates * self._sign * (1 if self.query.sort == "best" else -1)
        means = np.flatnonzero(listed)
        means = means[np.argsort(self._means.segment[means], kind="stable")]
        return means[:, None], keys[means]

    def _pairs(self) -> tuple[Ints, Floats]:
        """The same with two rows a result. They come by side, then by segment."""
        means = np.arange(len(self._rates)).reshape(2, -1).T
        means = means[self._with_shown()[means].any(axis=1)]
        turn = {"losses": -1, "position": 0}.get(self.query.sort, 1)
        return means, turn * self._lead_of_second(means)

    def _lead_of_second(self, pairs: Ints) -> Floats:
        first, second = self._rates[pairs].T
        return self._sign * (first - second)

    def __len__(self) -> int:
        return len(self._results)

    def __getitem__(self, part: slice) -> list[list[ListedTranslation]]:
        means = self._results[_lowest(self._keys, min(part.stop, len(self)))[part]]
        ratings = np.flatnonzero(np.isin(self._means.of_rating, means))
        if not self.query.versus:
            ratings = ratings[self._shown[ratings]]
        return [
            [
                ListedTranslation(
                    self.sides[self._means.system[mean]],
                    defined(self._rates[mean]),
                    self._rows[ratings[self._means.of_rating[ratings] == mean]].tolist(),
                )
                for mean in result
            ]
            for result in means.tolist()
        ]

    def scores(self) -> list[FilteredScore]:
        """Of each side that has anything in scope; best first, unless they are side by side."""
        count = len(self.sides)
        score, segments = self._means.scores(count), np.bincount(self._means.system, minlength=count)
        shown = np.bincount(self._ratings.system[self._shown], minlength=count)
        lead = self._lead_of_second(self._results) if self.query.versus else None
        order = range(count) if self.query.versus else np.argsort(self._sign * score, kind="stable").tolist()
        return [
            FilteredScore(
                name=self.sides[n].label,
                outputs=self.sides[n].output_ids,
                score=defined(score[n]),
                segments=int(segments[n]),
                judgements=int(shown[n]),
                wins=None if lead is None else int(np.sum(lead > 0 if n else lead < 0)),
            )
            for n in order
            if segments[n]
        ]


def _side_of(outputs: Ints, sides: list[ComparedVersion]) -> Ints:
    """The place in `sides` of each of these outputs, or -1."""
    highest = max((pk for side in sides for pk in side.output_ids), default=0)
    place = np.full(outputs.max(initial=highest) + 1, -1)
    for number, side in enumerate(sides):
        place[side.output_ids] = number
    return place[outputs]


def _joined(sides: list[ComparedVersion], ids: Sequence[int]) -> ComparedVersion:
    named = [side for side in sides if not set(side.output_ids).isdisjoint(ids)]
    outputs = [output for side in named for output in side.outputs if output.pk in ids]
    return ComparedVersion(" and ".join(side.label for side in named), outputs)


def _lowest(keys: Floats, count: int) -> Ints:
    """The first `count` places of a stable sort with NaN last, without sorting the rest."""
    if not count:
        return np.empty(0, np.int64)
    keys = np.where(np.isnan(keys), np.inf, keys)
    near = np.flatnonzero(keys <= np.partition(keys, count - 1)[count - 1])
    return near[np.argsort(keys[near], kind="stable")[:count]]
