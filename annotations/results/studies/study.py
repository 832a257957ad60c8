"""Compute a study."""

from collections.abc import Callable, Sequence
from itertools import combinations
from math import inf
from typing import Any

import numpy as np

from annotations.results.schema import assembled
from annotations.results.studies.loading import Frame, LoadedScores, load
from annotations.results.studies.schema import (
    SourceComparison,
    SourceScores,
    StudiedSystem,
    StudyData,
    SwapTest,
)
from annotations.results.studies.sources import ScoreSource
from scoring.arrays import Floats, defined
from scoring.errors import InputError
from scoring.metaeval import MetricFigures, Scores, between_schemes, evaluate, swap_test
from scoring.ranking import Ranking, rank
from scoring.ratings import Ratings

# Pairs of sources × translations. A test on any figure but pooled Pearson computes it 2,000 times a pair.
MAX_SLOW_TESTS = 200_000


def study_data(
    people: ScoreSource, against: Sequence[ScoreSource], test: str, progress: Callable[[float], None]
) -> StudyData:
    frame = Frame(load(people))
    if not frame.systems:
        reason = "no completely judged system" if frame.people.incomplete else "no scores"
        raise InputError(f"{people.name} has {reason} yet. Compute this again once it has.")
    human = frame.table(frame.people)
    _refuse_slow_tests(test, len(against), int(np.sum(~np.isnan(human.segments))))

    described, tables = [], []
    for number, source in enumerate(against, 1):
        loaded = load(source, frame.people)
        tables.append(table := frame.table(loaded))
        described.append(_describe(loaded, table.by_system(human)))
        if people.is_mqm and source.is_mqm and frame.people.sign == loaded.sign == -1:
            described[-1].schemes = between_schemes(-human.segments, -table.segments)
        progress(0.4 * number / len(against))

    def compared(rows: Any, start: float) -> SourceComparison:
        chosen = [table.of(rows) for table in tables]
        return _compare(human.of(rows), chosen, test, lambda share: progress(start + 0.3 * share))

    return StudyData(
        people=_describe(frame.people, human.by_system()),
        against=described,
        systems=_systems(frame, human),
        ranking=_ranking(frame, human) if people.origin == "scores" else None,
        without_humans=compared(~frame.human, 0.4),
        with_humans=compared(slice(None), 0.7) if frame.human.any() else None,
    )


def _refuse_slow_tests(test: str, sources: int, translations: int) -> None:
    pairs = sources * (sources - 1) // 2
    if test != "pearson" and pairs * translations > MAX_SLOW_TESTS:
        raise InputError(
            f"Testing {pairs:,} pairs on {translations:,} translations is too slow on this figure. "
            f"The limit is {MAX_SLOW_TESTS:,} for pairs × translations. "
            "Compare fewer, or test on pooled Pearson.",
            field="test",
        )


def _describe(loaded: LoadedScores, by_system: Floats) -> SourceScores:
    scores = [defined(loaded.sign * score + 0.0) for score in by_system]
    return assembled(SourceScores, loaded.source, loaded, key=loaded.source.key, scores=scores)


def _systems(frame: Frame, human: Scores) -> list[StudiedSystem]:
    rated = np.sum(~np.isnan(human.segments), axis=1).tolist()
    return [
        StudiedSystem(
            name, version, outputs[0].human, [one.output.pk for one in outputs if one.output], segments
        )
        for ((name, version), outputs), segments in zip(frame.systems.items(), rated, strict=True)
    ]


def _ranking(frame: Frame, human: Scores) -> Ranking | None:
    system, segment = np.nonzero(~np.isnan(human.segments))
    if not len(system):
        return None
    values = frame.people.sign * human.segments[system, segment]
    return rank(
        Ratings(system, segment, frame.documents[segment], np.zeros(len(system)), values),
        systems=len(frame.systems),
        lower_is_better=frame.people.source.lower_is_better,
        bounds=(0 if values.min() >= 0 else -inf, inf),
    )


def _compare(
    human: Scores, tables: list[Scores], test: str, progress: Callable[[float], None]
) -> SourceComparison:
    figures = [evaluate(human, table) for table in tables]
    compared, pairs = SourceComparison(figures, [], []), list(combinations(range(len(tables)), 2))
    by_people = [human.by_system(table)[None] for table in tables]
    by_source = [table.by_system(human)[None] for table in tables]
    for number, pair in enumerate(pairs, 1):
        if found := _in_order(pair, figures, "system_pearson"):
            a, b = found
            compared.system_tests.append(SwapTest(a, b, swap_test(by_people[a], by_source[a], by_source[b])))
        if found := _in_order(pair, figures, test):
            a, b = found
            p = swap_test(human.segments, tables[a].segments, tables[b].segments, test)
            compared.segment_tests.append(SwapTest(a, b, p))
        progress(number / len(pairs))
    return compared


def _in_order(pair: tuple[int, int], figures: list[MetricFigures], name: str) -> list[int]:
    """The one that does better on this figure first; empty where either lacks it."""
    if any(getattr(figures[place], name) is None for place in pair):
        return []
    return sorted(pair, key=lambda place: -getattr(figures[place], name))
