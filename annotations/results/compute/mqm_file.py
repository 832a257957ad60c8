"""The ranking and agreement of MQM ratings that come straight from a file. It needs no database."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from annotations.formats.names import is_reference
from annotations.formats.records import Rating
from annotations.results.schema import assembled
from scoring.agreement import Agreement, PairAgreement, agreement
from scoring.mqm import MQM_BINS, Weights, marked
from scoring.ranking import Difference, RankedScore, Standing, rank
from scoring.ratings import RaterMean, Ratings

T = TypeVar("T", bound=Hashable)


@dataclass
class NamedSystem(RankedScore):
    name: str
    version: str
    kind: str
    z_score: float


@dataclass
class NamedPair(Difference):
    better: str
    worse: str


@dataclass
class FileReport:
    """What `evalplatform mqm --json` prints. Systems and raters go by their names."""

    systems: list[NamedSystem]
    agreement: Agreement
    pairs: list[NamedPair]
    shared_segments: int
    resampled: str
    units: int
    raters: list[RaterMean]
    signature: str


def report_on(read: Sequence[Rating], weights: Weights) -> FileReport:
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
    agreed = agreement(ratings, [marked(rating.body["errors"]) for rating in read], MQM_BINS)
    agreed.pairs = [assembled(PairAgreement, one, a=raters[one.a], b=raters[one.b]) for one in agreed.pairs]
    z_scores = ratings.z_scored().scores(len(systems)).tolist()

    def named(one: Standing) -> NamedSystem:
        name = systems[one.system]
        kind = "human" if is_reference(name) else "machine"
        return assembled(NamedSystem, one, name=name, version="1", kind=kind, z_score=z_scores[one.system])

    return assembled(
        FileReport,
        ranking,
        systems=list(map(named, ranking.standings)),
        agreement=agreed,
        pairs=[
            assembled(NamedPair, one, better=systems[one.better], worse=systems[one.worse])
            for one in ranking.pairs
        ],
        raters=[assembled(RaterMean, one, rater=raters[one.rater]) for one in ratings.raters()],
        signature=f"MQM|{weights.signature}|{ranking.signature}",
    )


def _numbered(names: Iterable[T]) -> tuple[list[int], list[T]]:
    """Each name's number, and the distinct names in the order of their first appearance."""
    numbers: dict[T, int] = {}
    return [numbers.setdefault(name, len(numbers)) for name in names], list(numbers)
