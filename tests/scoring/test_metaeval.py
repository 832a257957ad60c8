from itertools import combinations

import numpy as np
import pytest

from scoring import metaeval
from scoring.metaeval import Scores, accuracy_with_ties, between_schemes, evaluate, swap_test

nan = np.nan


def scores(table, systems=None, sizes=None):
    table = np.array(table, dtype=float)
    return Scores(table, np.full(len(table), nan) if systems is None else np.array(systems), sizes)


def test_a_system_score_is_the_uploaded_one_or_the_mean_over_rated_segments():
    metric = scores([[1, 2, 90], [3, 4, 90]], systems=[nan, 7])
    assert metric.by_system(scores([[0, 0, nan], [0, 0, nan]])).tolist() == [1.5, 7]


def test_hter_stays_a_ratio_of_sums():
    assert scores([[100, 0]], sizes=np.array([[1, 9]])).by_system() == [10]


def test_system_scores_alone_give_system_figures_alone():
    found = vars(evaluate(scores([[nan]] * 3, systems=[1.0, 2, 3]), scores([[1], [3], [2]])))
    assert (found["system_pearson"], found["pairwise_accuracy"]) == pytest.approx((0.5, 2 / 3))
    assert (found["translations"], found["pearson"], found["soft_pairwise_accuracy"]) == (0, None, None)


def test_a_metric_that_is_the_human_score_is_perfect():
    table = np.random.default_rng(0).poisson(2, (4, 30)).astype(float)
    table[0, :5] = nan
    found = vars(evaluate(scores(table), scores(2 * table + 1)))
    assert (found.pop("systems"), found.pop("translations"), found.pop("tie_threshold")) == (4, 115, 0)
    assert found == pytest.approx(dict.fromkeys(found, 1))


@pytest.mark.parametrize("seed", range(4))
def test_the_tie_threshold_is_the_best_of_all(seed):
    rng = np.random.default_rng(seed)
    human = rng.integers(3, size=(5, 12)).astype(float)
    metric = (human + rng.normal(size=human.shape) / 2).round(1)
    human[rng.random(human.shape) < 0.3] = nan
    segments = [
        [(a[0] - b[0], a[1] - b[1]) for a, b in combinations(column[~np.isnan(column[:, 0])], 2)]
        for column in np.stack([human.T, metric.T], axis=2)
    ]

    def accuracy(threshold):
        right = [[np.sign(h) == np.sign(m) * (abs(m) > threshold) for h, m in pairs] for pairs in segments]
        return np.mean([np.mean(pairs) for pairs in right if pairs])

    best, threshold = accuracy_with_ties(human, metric)
    assert best == pytest.approx(accuracy(threshold))
    assert best == pytest.approx(max(map(accuracy, [0, *(abs(m) for pairs in segments for _, m in pairs)])))


@pytest.mark.parametrize("figure", metaeval.SEGMENT_FIGURES)
def test_the_closer_metric_wins_whatever_its_scale(figure, monkeypatch):
    monkeypatch.setattr(metaeval, "DRAWS", 60)
    human, noise, more = np.random.default_rng(1).normal(size=(3, 6, 30))
    close, far = (human + noise / 2) / 100, 50 + human + 3 * more
    assert swap_test(human, close, far, figure) < 0.05
    assert swap_test(human, far, close, figure) > 0.95


def test_the_quick_test_on_pearson_is_the_plain_one(monkeypatch):
    monkeypatch.setitem(metaeval.SEGMENT_FIGURES, "plain", metaeval.SEGMENT_FIGURES["pearson"])
    human, noise, more = np.random.default_rng(2).normal(size=(3, 4, 25))
    tables = human, human + noise, human + 1.1 * more
    assert 0.1 < swap_test(*tables) < 0.9
    assert swap_test(*tables) == pytest.approx(swap_test(*tables, "plain"), abs=0.06)


def test_equal_metrics_differ_one_time_in_twenty():
    rng = np.random.default_rng(3)
    draws = (rng.normal(size=(3, 1, 60)) for _ in range(500))
    assert np.mean([swap_test(h, h + a, h + b) < 0.05 for h, a, b in draws]) == pytest.approx(0.05, abs=0.025)


def test_a_metric_does_not_beat_itself_and_a_constant_is_not_tested():
    human, metric = np.random.default_rng(4).normal(size=(2, 3, 9))
    assert (swap_test(human, metric, metric), swap_test(human, metric, metric * 0)) == (1, None)


def test_two_schemes_are_compared_on_translations_with_errors_too():
    found = between_schemes(np.array([[0, 0, 1, 6, nan]]), np.array([[0, 1, 5, 5, 3.0]]))
    assert {name: (row.translations, row.raw) for name, row in found.items()} == {
        "all": (4, 0.5),
        "either": (3, pytest.approx(1 / 3)),
        "both": (2, 0.5),
    }
    assert found["all"].kappa == pytest.approx((0.5 - 5 / 16) / (1 - 5 / 16))
