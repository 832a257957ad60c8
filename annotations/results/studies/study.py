"""Compute a study. Its lists by system and by source follow `systems` and `against`."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from itertools import combinations
from math import inf
from typing import Any

import numpy as np

from annotations.results.studies.loading import Frame, LoadedScores, load
from annotations.results.studies.sources import ScoreSource
from scoring.arrays import Floats, defined
from scoring.errors import InputError
from scoring.metaeval import Scores, between_schemes, evaluate, swap_test
from scoring.ranking import rank
from scoring.ratings import Ratings

# Pairs of sources × translations. A test on any figure but pooled Pearson computes it 2,000 times a pair.
MAX_SLOW_TESTS = 200_000


def study_data(
    people: ScoreSource, against: Sequence[ScoreSource], test: str, progress: Callable[[float], None]
) -> dict[str, Any]:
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
            described[-1]["schemes"] = between_schemes(-human.segments, -table.segments)
        progress(0.4 * number / len(against))

    def compared(rows: Any, start: float) -> dict[str, Any]:
        chosen = [table.of(rows) for table in tables]
        return _compare(human.of(rows), chosen, test, lambda share: progress(start + 0.3 * share))

    return {
        "people": _describe(frame.people, human.by_system()),
        "against": described,
        "systems": _systems(frame, human),
        "ranking": _ranking(frame, human) if people.origin == "scores" else None,
        "without_humans": compared(~frame.human, 0.4),
        "with_humans": compared(slice(None), 0.7) if frame.human.any() else None,
    }


def _refuse_slow_tests(test: str, sources: int, translations: int) -> None:
    pairs = sources * (sources - 1) // 2
    if test != "pearson" and pairs * translations > MAX_SLOW_TESTS:
        raise InputError(
            f"Testing {pairs:,} pairs on {translations:,} translations is too slow on this figure. "
            f"The limit is {MAX_SLOW_TESTS:,} for pairs × translations. "
            "Compare fewer, or test on pooled Pearson.",
            field="test",
        )


def _describe(loaded: LoadedScores, by_system: Floats) -> dict[str, Any]:
    names = ("key", "name", "human", "lower_is_better", "revision", "url")
    return {
        **{name: getattr(loaded.source, name) for name in names},
        "signature": loaded.signature,
        "incomplete": list(loaded.incomplete),
        "scores": [defined(loaded.sign * score + 0.0) for score in by_system],
    }


def _systems(frame: Frame, human: Scores) -> list[dict[str, Any]]:
    rated = np.sum(~np.isnan(human.segments), axis=1).tolist()
    return [
        {
            "name": name,
            "version": version,
            "human": outputs[0].human,
            "outputs": [one.output.pk for one in outputs if one.output],
            "segments": segments,
        }
        for ((name, version), outputs), segments in zip(frame.systems.items(), rated, strict=True)
    ]


def _ranking(frame: Frame, human: Scores) -> dict[str, Any] | None:
    """Of published scores. A campaign's own ranking is in its report."""
    system, segment = np.nonzero(~np.isnan(human.segments))
    if not len(system):
        return None
    values = frame.people.sign * human.segments[system, segment]
    ranking = rank(
        Ratings(system, segment, frame.documents[segment], np.zeros(len(system)), values),
        systems=len(frame.systems),
        lower_is_better=frame.people.source.lower_is_better,
        bounds=(0 if values.min() >= 0 else -inf, inf),
    )
    return asdict(ranking)


def _compare(
    human: Scores, tables: list[Scores], test: str, progress: Callable[[float], None]
) -> dict[str, Any]:
    figures = [evaluate(human, table) for table in tables]
    pairs = list(combinations(range(len(tables)), 2))
    by_system = [(human.by_system(table)[None], table.by_system(human)[None]) for table in tables]
    tests: dict[str, list[dict[str, Any]]] = {"system_tests": [], "segment_tests": []}
    for number, pair in enumerate(pairs, 1):
        if found := _in_order(pair, figures, "system_pearson"):
            a, b = found
            p = swap_test(*by_system[a], by_system[b][1])
            tests["system_tests"].append({"better": a, "worse": b, "p": p})
        if found := _in_order(pair, figures, test):
            a, b = found
            p = swap_test(human.segments, tables[a].segments, tables[b].segments, test)
            tests["segment_tests"].append({"better": a, "worse": b, "p": p})
        progress(number / len(pairs))
    return {"figures": figures, **tests}


def _in_order(pair: tuple[int, int], figures: list[dict[str, Any]], name: str) -> list[int]:
    """The one that does better on this figure first; empty where either lacks it."""
    if any(figures[place][name] is None for place in pair):
        return []
    return sorted(pair, key=lambda place: -figures[place][name])
