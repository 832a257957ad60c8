import krippendorff
import numpy as np
import pytest
from scipy import stats

from scoring.agreement import agreement, disagreements
from scoring.correlation import kendall, kendall_by, pearson, pearson_by
from scoring.mqm import MQM_BINS, marked
from scoring.ratings import Ratings


def by_raters(table, size=None):
    """A row of scores a rater, NaN where unrated."""
    table = np.array(table, dtype=float)
    rater, segment = np.nonzero(~np.isnan(table))
    return Ratings(rater * 0, segment, rater * 0, rater, table[rater, segment], size)


@pytest.mark.parametrize("seed", range(5))
def test_alpha_is_the_krippendorff_packages(seed):
    rng = np.random.default_rng(seed)
    table = rng.poisson(rng.gamma(2, 2, 40), (4, 40)) + rng.integers(3, size=(4, 40)) / 10
    table[rng.random(table.shape) < 0.4] = np.nan
    found = agreement(by_raters(table))
    assert found.alpha == pytest.approx(krippendorff.alpha(table, level_of_measurement="interval"))
    for pair in found.pairs:
        assert pair.alpha == pytest.approx(
            krippendorff.alpha(table[[pair.a, pair.b]], level_of_measurement="interval")
        )


def test_alpha_takes_as_many_distinct_values_as_ratings():
    rng = np.random.default_rng(0)
    table = rng.normal(size=30_000) + rng.normal(size=(2, 30_000))
    assert agreement(by_raters(table)).alpha == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("distinct", [2, 7, 1000])
def test_correlations_by_group_are_scipys(distinct):
    rng = np.random.default_rng(distinct)
    group, x = rng.integers(12, size=600), rng.integers(distinct, size=600) / 10
    y = x + rng.integers(distinct, size=600) / 10
    for ours, theirs in ((pearson_by, stats.pearsonr), (kendall_by, stats.kendalltau)):
        expected = [theirs(x[group == n], y[group == n]).statistic for n in range(12)]
        assert ours(group, x, y, 13) == pytest.approx([*expected, np.nan], nan_ok=True)


@pytest.mark.parametrize(("x", "y"), [([], []), ([1], [2]), ([0.1] * 3, [1, 2, 3])])
def test_a_correlation_without_variation_is_undefined(x, y):
    assert (pearson(x, y), kendall(x, y)) == (None, None)


def test_all_zeros_agree_fully_with_alpha_undefined():
    found = agreement(by_raters([[0, 0, 0], [0, 0, 0]]), [0] * 6, MQM_BINS)
    assert (found.alpha, found.pearson, found.kendall, found.span_f1, found.kappa) == (None,) * 5
    assert found.raw == 1


def test_one_rater_an_item_gives_no_figures():
    found = agreement(by_raters([[1, np.nan], [np.nan, 2]]), [1, 1], MQM_BINS)
    assert (found.alpha, found.span_f1, found.raw, found.items, found.pairs) == (None, None, None, 0, [])


def test_bins_hold_their_upper_edges():
    assert agreement(by_raters([[0, 0.1, 20.1, 24.9], [0.1, 5, 24.9, 25]]), bins=MQM_BINS).raw == 0.5
    found = agreement(by_raters([[0, 0, 6, 6], [0, 6, 6, 6]]), bins=range(6))
    assert (found.raw, found.kappa) == (0.75, 0.5)


def test_span_f1_counts_target_characters_once():
    def marks(*spans):
        return marked({"side": side, "start": a, "end": b, "severity": "minor"} for side, a, b in spans)

    first = marks(("target", 0, 4), ("target", 2, 6), ("source", 0, 50), ("target", 9, 9))
    assert agreement(by_raters([[1], [1]]), [first, marks(("target", 4, 8))]).span_f1 == 2 * 2 / (6 + 4)


def test_a_post_edit_with_no_tokens_is_left_out():
    found = agreement(by_raters([[100, 200, 300], [100, 200, 0]], size=[4, 4, 0, 4, 4, 4]))
    assert (found.alpha, found.items) == (1, 2)


def test_the_widest_disagreement_comes_first():
    found = disagreements(by_raters([[1, 0, 3], [2, 25, 3]]), limit=5)
    assert [(one.segment, one.low, one.high) for one in found] == [(1, 0, 25), (0, 1, 2)]
