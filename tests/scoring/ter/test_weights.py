import dataclasses

import pytest

import scoring
from scoring.errors import InputError
from scoring.ter.settings import Costs, Settings, read_synonyms
from tests.scoring.ter.data import mlqe

SYNONYMS = [["big", "Large"], ["a lot of", "many"], ["large", "wide"]]


@pytest.mark.parametrize(
    ("translation", "post_edit", "cost"),
    [
        ("the house", "The house", 0.1),
        ("he walked", "he walks", 0.2),
        ("a Big dog", "a large dog", 0.3),
        ("a big dog", "a wide dog", 2),
        ("saw a lot of dogs", "saw many dogs", 0.9),
        ("saw a lot dogs", "saw many dogs", 2 + 4),
        ("a b", "a b c", 3),
        ("c d a b", "a b c d", 5),
        ("\ud800", "\ud801", 2),
    ],
    ids=ascii,
)
def test_each_edit_has_its_cost(translation, post_edit, cost):
    costs = {
        "case": 0.1,
        "stem": 0.2,
        "synonym": 0.3,
        "substitution": 2,
        "insertion": 3,
        "deletion": 4,
        "shift": 5,
    }
    result = scoring.hter(
        ["x", translation], ["x", post_edit], language="en-GB", costs=costs, synonyms=SYNONYMS
    )
    assert result.segments.weighted_edits.tolist() == pytest.approx([0, cost])


def test_near_misses_cost_half_by_default():
    result = scoring.hter(["the dogs bark"], ["The dog sleeps now"], language="en", weighted=True)
    assert result.hter == 100
    assert scoring.hter(["the dogs"], ["The dog"], language="en", weighted=True).weighted_hter == 50


def test_with_all_costs_at_one_it_is_plain_hter():
    ones = dict.fromkeys(dataclasses.asdict(Costs()), 1)
    result = scoring.hter(
        *mlqe("ro-en"), language="en", costs=ones, synonyms=[["a", "the"], ["of the", "of"]]
    )
    assert result.segments.weighted_edits.tolist() == result.segments.edits.tolist()
    assert result.weighted_hter == result.hter
    assert scoring.hter(*mlqe("ro-en"), language="en", weighted=True).weighted_hter < result.hter


def test_every_setting_shows_in_a_signature():
    changes = [{}, {"tokenizer": "characters"}, {"ignore_case": True}, {"language": "de"}]
    changes += [{"costs": Costs(shift=0.5)}, {"synonyms": SYNONYMS}, {"synonyms": SYNONYMS[1:]}]
    assert len({Settings(**change).weighted_signature for change in changes}) == len(changes)
    assert len({Settings(**change).signature for change in changes}) == 3
    assert "stemmer:none" in Settings(language="zh").weighted_signature
    assert Settings(synonyms=SYNONYMS[::-1]) == Settings(synonyms=SYNONYMS)


@pytest.mark.parametrize(
    "profile",
    [
        {"tokenizer": "bpe"},
        {"ignore_case": "yes"},
        {"costs": {"swap": 1}},
        {"costs": {"shift": -1}},
        {"costs": {"shift": float("nan")}},
        {"costs": {"shift": "1"}},
        {"costs": [1]},
        {"synonyms": ["big"]},
        {"synonyms": [["big", "BIG"]]},
        {"synonyms": "big"},
    ],
)
def test_bad_profile_names_its_field(profile):
    with pytest.raises(InputError) as refused:
        Settings.from_profile(profile, "en")
    assert [refused.value.field] == list(profile)


def test_synonyms_are_read_a_group_a_line():
    assert read_synonyms(["Big = large ", "", "a  lot of\tmany"]) == [["big", "large"], ["a lot of", "many"]]
    with pytest.raises(InputError, match="Line 2"):
        read_synonyms(["", "big, large"])
