"""The ranking and agreement of MQM ratings that come straight from a file. It needs no database."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import asdict
from typing import Any, TypeVar

from annotations.formats.names import is_reference
from annotations.formats.records import Rating
from scoring.agreement import agreement
from scoring.mqm import MQM_BINS, Weights, marked
from scoring.ranking import rank
from scoring.ratings import Ratings

T = TypeVar("T", bound=Hashable)


def report_on(read: Sequence[Rating], weights: Weights) -> dict[str, Any]:
    system, systems = _numbered(rating.system for rating in read)
    rater, raters = _numbered(rating.rater for rating in read)
    segment, _ = _numbered((rating.document, rating.segment) for rating in read)
    document, documents = _numbered(rating.document for rating in read)
    ratings = Ratings(
        system,
        segment,
        [number if documents[number] else -1 for number in document],
        rater,
        [weights.penalty(rating.body["errors"]) for rating in read],
    )
    ranking = rank(ratings, systems=len(systems), lower_is_better=True)
    agreed = asdict(agreement(ratings, [marked(rating.body["errors"]) for rating in read], MQM_BINS))
    for pair in agreed["pairs"]:
        pair.update(a=raters[pair["a"]], b=raters[pair["b"]])

    report = asdict(ranking)
    standings = report.pop("standings")
    z_scores = ratings.z_scored().scores(len(systems)).tolist()
    for standing in standings:
        number = standing.pop("system")
        kind = "human" if is_reference(systems[number]) else "machine"
        standing.update(name=systems[number], version="1", kind=kind, z_score=z_scores[number])
    for pair in report["pairs"]:
        pair.update(better=systems[pair["better"]], worse=systems[pair["worse"]])
    return {
        "systems": standings,
        "agreement": agreed,
        **report,
        "raters": [asdict(mean) | {"rater": raters[mean.rater]} for mean in ratings.raters()],
        "signature": f"MQM|{weights.signature}|{ranking.signature}",
    }


def _numbered(names: Iterable[T]) -> tuple[list[int], list[T]]:
    """Each name's number, and the distinct names in the order of their first appearance."""
    numbers: dict[T, int] = {}
    return [numbers.setdefault(name, len(numbers)) for name in names], list(numbers)
