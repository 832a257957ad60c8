"""Seeded studies whose truth is known. With 600 of them a rate of 5% or 95% has a standard error of 0.9%."""

import numpy as np
import pytest

from scoring import resampling
from scoring.ranking import rank
from tests.scoring.simulated import as_ratings, penalties

STUDIES = 600


@pytest.fixture(autouse=True)
def fewer_draws(monkeypatch):
    monkeypatch.setattr(resampling, "DRAWS", 400)
    monkeypatch.setattr(resampling, "TRIALS", 399)


def rates(make, truth, resampled):
    rng, covered, rejected = np.random.default_rng(1), [], []
    for _ in range(STUDIES):
        ranking = rank(make(rng), systems=2, lower_is_better=True)
        assert ranking.resampled == resampled
        covered += [standing.low <= truth <= standing.high for standing in ranking.standings]
        rejected.append(ranking.pairs[0].significant)
    print(f"covered {np.mean(covered):.1%}, rejected {np.mean(rejected):.1%}")
    return np.mean(covered), np.mean(rejected)


@pytest.mark.parametrize("documents", [20, 120])
def test_levels_hold_when_documents_are_resampled(documents):
    found = rates(lambda rng: as_ratings(*penalties(rng, documents, 10)), 1.9, "documents")
    assert found == pytest.approx((0.95, 0.05), abs=0.02)


def test_intervals_on_20_documents_cover_within_a_point_of_95_percent(monkeypatch):
    """With the product's own draws, and 7,500 systems for a standard error of 0.25%."""
    monkeypatch.undo()
    rng, covered = np.random.default_rng(5), []
    for _ in range(150):
        value = np.column_stack([penalties(rng, 20, 10, 1)[1].reshape(20, 10).sum(1) for _ in range(50)])
        low, high = resampling.intervals(value, np.full(value.shape, 10.0))
        covered.append((low <= 1.9) & (high >= 1.9))
    print(f"covered {np.mean(covered):.1%}")
    assert np.mean(covered) == pytest.approx(0.95, abs=0.01)


def test_with_few_documents_levels_hold_for_those_documents():
    pool_document, pool = penalties(np.random.default_rng(0), documents=5, length=4000, systems=1)

    def study(rng):
        """Fresh segments of the same five documents."""
        picks = rng.integers(4000, size=(2, 5, 40)) + 4000 * np.arange(5)[:, None]
        return as_ratings(pool_document[picks[0].ravel()], pool[0, picks.reshape(2, -1)])

    assert rates(study, pool.mean(), "segments") == pytest.approx((0.95, 0.05), abs=0.02)


def test_levels_hold_for_hter():
    def study(rng):
        document = np.repeat(np.arange(30), 5)
        tokens = rng.integers(3, 40, len(document)) + rng.integers(0, 4, (2, len(document)))
        edits = rng.binomial(tokens, rng.beta(3, 7, (2, 30))[:, document])
        return as_ratings(document, 100.0 * edits, tokens)

    assert rates(study, 30, "documents") == pytest.approx((0.95, 0.05), abs=0.02)


def test_levels_hold_when_units_are_merged_into_blocks(monkeypatch):
    monkeypatch.setattr(resampling, "MAX_UNITS", 60)
    found = rates(lambda rng: as_ratings(*penalties(rng, 200, 2)), 1.9, "documents")
    assert found == pytest.approx((0.95, 0.05), abs=0.02)


def test_the_segments_said_to_be_needed_find_the_difference_four_times_in_five():
    rng = np.random.default_rng(2)

    def compare(values):
        ratings = as_ratings(np.full(values.shape[1], -1), values)
        return rank(ratings, systems=2, lower_is_better=True).pairs[0]

    pilot = rng.normal(size=(2, 50))
    pilot += [[10], [10.3]] - pilot.mean(axis=1, keepdims=True)
    total = 50 + compare(pilot).more_segments
    found = [compare(pilot[:, rng.integers(50, size=total)]).significant for _ in range(400)]
    assert np.mean(found) == pytest.approx(0.8, abs=0.06)
