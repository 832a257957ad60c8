import math

import numpy as np
import pytest
from scipy import stats

from scoring.ranking import rank, weight_stability
from scoring.ratings import Ratings
from tests.scoring.simulated import as_ratings, penalties, ratings_of

VARIED = [0, 1, 5, 2, 0, 6, 1, 1, 3, 0, 7, 2] * 3


def ranked(ratings, **options):
    return rank(ratings, **{"systems": ratings.system.max() + 1, "lower_is_better": True, **options})


def plus(amount, scores=VARIED):
    return [score + amount for score in scores]


def test_raters_are_averaged_before_segments():
    ratings = Ratings([0, 0, 0], [1, 1, 2], [0, 0, 0], [1, 2, 1], [92, 19, 10])
    assert ratings.where([0, 1]).scores(1) == [55.5]
    assert ratings.scores(1) == [32.75]


def test_counts_are_summed_before_they_are_divided():
    assert ratings_of([100, 100, 100], sizes=[[1, 9, 0]]).scores(1) == [30]


def test_an_unrated_segment_is_not_a_zero():
    (standing,) = ranked(ratings_of([5, None])).standings
    assert (standing.score, standing.segments, standing.low, standing.high) == (5, 1, None, None)


def test_a_system_with_no_ratings_has_no_score_and_comes_last():
    last = ranked(ratings_of([None], [3]), systems=2).standings[-1]
    assert (last.system, last.score, last.rank, last.complete) == (0, None, None, False)


def test_nothing_rated_gives_nothing_ranked():
    ranking = rank(Ratings([], [], [], [], []), systems=2, lower_is_better=True)
    assert [standing.score for standing in ranking.standings] == [None, None]
    assert (ranking.pairs, ranking.shared_segments) == ([], 0)


def test_no_tokens_gives_no_score():
    ranking = ranked(ratings_of([100, 0], [0, 100], sizes=[[0, 0], [2, 2]]))
    assert [(standing.score, standing.rank) for standing in ranking.standings] == [(25, 1), (None, None)]


def test_higher_can_be_better():
    ranking = ranked(ratings_of(VARIED, plus(1)), lower_is_better=False)
    assert [standing.system for standing in ranking.standings] == [1, 0]


def test_ties_stay_ties():
    ranking = ranked(ratings_of([0.1, 0.2, 0.3], [0.3, 0.3, 0]))
    assert len({(standing.score, standing.rank) for standing in ranking.standings}) == 1
    assert (ranking.pairs[0].p, ranking.pairs[0].more_segments) == (1, None)


def test_an_incomplete_system_is_last_and_moves_no_other():
    alone = ranked(ratings_of(VARIED)).standings[0]
    ranking = ranked(ratings_of(VARIED, [0, 0, 1]), complete=[True, False])
    assert ranking.standings[0] == alone
    assert (ranking.standings[1].rank, ranking.standings[1].segments, ranking.pairs) == (None, 3, [])


def test_systems_are_ordered_on_the_segments_that_they_share():
    ranking = ranked(ratings_of([2, 2, None], [1, 1, 25]))
    assert [(s.system, s.score, s.shared_score) for s in ranking.standings] == [(1, 9, 1), (0, 2, 2)]
    assert ranking.shared_segments == 2


def test_systems_that_share_no_segment_are_not_ranked():
    ranking = ranked(ratings_of([2, None], [None, 1]))
    assert [(standing.score, standing.rank) for standing in ranking.standings] == [(1, None), (2, None)]


def test_a_cluster_ends_only_where_all_above_beat_all_below():
    noisy = [score + (9, -8)[n % 2] for n, score in enumerate(plus(10))]
    ranking = ranked(ratings_of(plus(10), plus(10.2), noisy, plus(30)))
    assert ranking.pairs[0].significant
    assert [standing.cluster for standing in ranking.standings] == [1, 1, 1, 2]


def test_p_is_that_of_the_exact_permutation_test():
    edits, tokens = np.random.default_rng(3).integers([[[0]], [[5]]], [[[6]], [[20]]], (2, 2, 10))

    def gap(a, b):
        return edits.flat[a].sum() / tokens.flat[a].sum() - edits.flat[b].sum() / tokens.flat[b].sum()

    exact = stats.permutation_test(np.arange(20).reshape(2, 10), gap, permutation_type="samples").pvalue
    assert ranked(as_ratings(np.zeros(10), 100.0 * edits, tokens)).pairs[0].p == pytest.approx(
        exact, abs=0.015
    )


def test_p_is_never_zero():
    assert ranked(ratings_of(VARIED, plus(9))).pairs[0].p == 1 / 10_000


def test_on_normal_scores_the_interval_is_students():
    scores = np.random.default_rng(4).normal(50, 10, 60)
    (standing,) = ranked(ratings_of(scores)).standings
    assert (standing.low, standing.high) == pytest.approx(
        stats.ttest_1samp(scores, 0).confidence_interval(), abs=0.3
    )


def test_a_few_segments_give_a_wide_interval_within_the_scale():
    (standing,) = ranked(ratings_of([0, 0, 100]), bounds=(0, 100)).standings
    assert (standing.low, standing.high) == (0, 100)


def test_documents_are_resampled_from_twenty():
    def unit(documents):
        return ranked(ratings_of(VARIED, documents=[n % documents for n in range(36)])).resampled

    assert (unit(19), unit(20)) == ("segments", "documents")


def test_a_change_of_rater_makes_no_winner():
    (pair,) = ranked(ratings_of([score * 3 + 2 for score in VARIED], VARIED, raters=[1, 2])).pairs
    assert pair.p < 0.05
    assert (pair.mixed_raters, pair.significant, pair.more_segments) == (True, False, None)


def test_a_difference_that_holds_for_every_rater_is_called():
    both = ratings_of(VARIED, plus(6))
    rater = both.segment < np.where(both.system, 15, 20)
    (pair,) = ranked(Ratings(both.system, both.segment, both.document, rater, both.value)).pairs
    assert (pair.mixed_raters, pair.significant) == (True, True)


def test_corrections_put_raters_on_one_scale():
    ratings = ratings_of([1, 2, 3], [3, 6, 9], [4, 4, 4], raters=[1, 2, 3])
    assert ratings.z_scored().value == pytest.approx([-1, 0, 1, -1, 0, 1, 0, 0, 0])
    assert ratings.scaled().value == pytest.approx([2, 4, 6, 2, 4, 6, 4, 4, 4])
    assert [mean.ratio for mean in ratings.raters()] == [0.5, 1.5, 1]


def test_a_reused_judgement_counts_once_for_its_rater():
    ratings = Ratings([0, 0, 1], [1, 2, 2], [0] * 3, [7] * 3, [0, 2, 2], counted=[True, True, False])
    assert (ratings.raters()[0].ratings, ratings.raters()[0].mean) == (2, 1)
    assert ratings.z_scored().value == pytest.approx(np.array([-1, 1, 1]) / math.sqrt(2))


def test_stability_is_lowest_at_the_weight_where_two_systems_cross():
    document, values = penalties(np.random.default_rng(5), 30, 10)
    rest = as_ratings(document, values - values.mean(axis=1, keepdims=True) + [[14], [10]])
    study = weight_stability(rest, rest.system * 1.0, systems=2)
    assert [row.weight for row in study] == list(range(1, 11))
    assert [row.weight for row in study if row.share < 0.9 or not row.separated] == [4]
