"""The scores of what a query asks for, and its translations in order. It reads the report's arrays alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from annotations.models.campaigns import Campaign
from annotations.models.corpus import Output
from annotations.protocols import PROTOCOLS
from annotations.results.explorer.filters import ExplorerQuery, findings, in_scope
from annotations.results.scores.inputs import compared_versions
from annotations.results.scores.scored_items import ScoredItems
from scoring.agreement import extremes
from scoring.arrays import Floats, Ints, Mask, defined, divide, settled, sums


@dataclass(frozen=True)
class Side:
    """A version of a system, on however many test sets; side by side, what either parameter names."""

    name: str
    outputs: list[int]


@dataclass(frozen=True)
class ListedTranslation:
    """One side's translation of one segment."""

    side: Side
    segment: int
    score: float | None
    # The rows of the sheet that are shown.
    rows: list[int]


def sides_of(outputs: Sequence[Output]) -> list[Side]:
    return [Side(contender.label, contender.output_ids) for contender in compared_versions(outputs)]


class Matches:
    """A sequence of results for a paginator: translations, or side by side the segments that both have."""

    def __init__(
        self, campaign: Campaign, sheet: ScoredItems, outputs: Sequence[Output], query: ExplorerQuery
    ) -> None:
        protocol = PROTOCOLS[campaign.protocol]
        self.sheet, self.query = sheet, query
        self._sign = 1 if protocol.lower_is_better else -1
        self.sides = sides_of(outputs)
        if query.versus:
            self.sides = [_joined(self.sides, ids) for ids in (query.output, query.versus)]
        system = _side_of(sheet.output, self.sides)
        scope, value = in_scope(campaign, sheet, outputs, query) & (system >= 0), sheet.value
        shown = np.ones(len(scope), bool)
        # The errors asked for are counted over all in scope, so that a score is the one that linked here.
        self.partial = False
        if found := findings(sheet, query):
            having, points = found
            self.partial = protocol.measure != "score"
            if self.partial:
                shown, value = having, points
            else:
                scope &= having
        if query.versus:
            scope &= self._on_both_sides(scope, system)

        self._rows = np.flatnonzero(scope)
        self._shown = shown[scope]
        self._ratings = sheet.ratings(system).with_values(value).where(scope)
        self._cells = self._ratings.segment_means()
        self._rates = settled(divide(self._cells.value, self._cells.size))
        self._results, self._keys = self._pairs() if query.versus else self._translations()

    def _on_both_sides(self, scope: Mask, system: Ints) -> Mask:
        first, second = (scope & (system == side) for side in (0, 1))
        both = np.isin(self.sheet.segment, self.sheet.segment[first])
        both &= np.isin(self.sheet.segment, self.sheet.segment[second])
        if self.query.changed:
            same = np.intersect1d(self.sheet.translation[first], self.sheet.translation[second])
            both &= ~np.isin(self.sheet.translation, same)
        return both

    def _with_shown(self) -> Mask:
        return sums(self._cells.of_rating, self._shown, len(self._rates)) > 0

    def _translations(self) -> tuple[Ints, Floats]:
        """A cell for each result in the order of the test set, and the key that sorts them."""
        listed, keys = self._with_shown(), np.zeros(len(self._rates))
        if self.query.sort == "disagreement":
            low, high = extremes(self._ratings)
            keys = settled(low - high)
            listed &= keys < 0
        elif self.query.sort in ("best", "worst"):
            keys = self._rates * self._sign * (1 if self.query.sort == "best" else -1)
        cells = np.flatnonzero(listed)
        cells = cells[np.argsort(self._cells.segment[cells], kind="stable")]
        return cells[:, None], keys[cells]

    def _pairs(self) -> tuple[Ints, Floats]:
        """The same with two cells a result. Cells come by side, then by segment."""
        cells = np.arange(len(self._rates)).reshape(2, -1).T
        cells = cells[self._with_shown()[cells].any(axis=1)]
        turn = {"losses": -1, "position": 0}.get(self.query.sort, 1)
        return cells, turn * self._lead_of_second(cells)

    def _lead_of_second(self, pairs: Ints) -> Floats:
        return self._sign * (self._rates[pairs[:, 0]] - self._rates[pairs[:, 1]])

    def __len__(self) -> int:
        return len(self._results)

    def __getitem__(self, part: slice) -> list[list[ListedTranslation]]:
        cells = self._results[_lowest(self._keys, min(part.stop, len(self)))[part]]
        ratings = np.flatnonzero(np.isin(self._cells.of_rating, cells))
        if not self.query.versus:
            ratings = ratings[self._shown[ratings]]
        return [
            [
                ListedTranslation(
                    self.sides[self._cells.system[cell]],
                    int(self._cells.segment[cell]),
                    defined(self._rates[cell]),
                    self._rows[ratings[self._cells.of_rating[ratings] == cell]].tolist(),
                )
                for cell in result
            ]
            for result in cells.tolist()
        ]

    def scores(self) -> list[dict[str, Any]]:
        """Of each side that has anything in scope; best first, unless they are side by side."""
        count = len(self.sides)
        score, segments = self._cells.scores(count), np.bincount(self._cells.system, minlength=count)
        shown = np.bincount(self._ratings.system[self._shown], minlength=count)
        lead = self._lead_of_second(self._results) if self.query.versus else None
        order = range(count) if self.query.versus else np.argsort(self._sign * score, kind="stable").tolist()
        return [
            {
                "name": self.sides[n].name,
                "outputs": self.sides[n].outputs,
                "score": defined(score[n]),
                "segments": int(segments[n]),
                "judgements": int(shown[n]),
                "wins": None if lead is None else int(np.sum(lead > 0 if n else lead < 0)),
            }
            for n in order
            if segments[n]
        ]


def _side_of(outputs: Ints, sides: list[Side]) -> Ints:
    """The place in `sides` of each of these outputs, or -1."""
    highest = max((pk for side in sides for pk in side.outputs), default=0)
    place = np.full(outputs.max(initial=highest) + 1, -1)
    for number, side in enumerate(sides):
        place[side.outputs] = number
    return place[outputs]


def _joined(sides: list[Side], ids: Sequence[int]) -> Side:
    named = [side for side in sides if not set(side.outputs).isdisjoint(ids)]
    outputs = [pk for side in named for pk in side.outputs if pk in ids]
    return Side(" and ".join(side.name for side in named), outputs)


def _lowest(keys: Floats, count: int) -> Ints:
    """The first `count` places of a stable sort with NaN last, without sorting the rest."""
    if not count:
        return np.empty(0, np.int64)
    keys = np.where(np.isnan(keys), np.inf, keys)
    near = np.flatnonzero(keys <= np.partition(keys, count - 1)[count - 1])
    return near[np.argsort(keys[near], kind="stable")[:count]]
