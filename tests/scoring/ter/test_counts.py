import random

import numpy as np
import pytest

import scoring
from scoring.errors import InputError
from scoring.ter import layout
from scoring.ter.score import score
from scoring.ter.settings import Settings
from scoring.text import FIRST_TAG
from tests.scoring.ter import oracle
from tests.scoring.ter.data import PAIRS, mlqe
from tests.support import shared


@pytest.mark.parametrize("pair", PAIRS)
@pytest.mark.parametrize(("table", "joined"), [("tercom", 1), ("tercom.joined5", 5), ("tercom.joined10", 10)])
def test_every_count_is_tercoms(pair, table, joined):
    expected = np.genfromtxt(shared(f"mlqe-pe/{pair}/{table}.tsv"), names=True, dtype=int)
    result = scoring.hter(*mlqe(pair, joined), tokenizer="whitespace", ignore_case=True)
    assert len(expected) == 1000 // joined
    for name in expected.dtype.names:
        assert getattr(result.segments, name).tolist() == expected[name].tolist()
    assert result.over_budget == 0


def edited(rng, tokens, vocabulary, edits, longest):
    tokens = list(tokens)
    for _ in range(edits):
        start, length = rng.randint(0, len(tokens)), rng.randint(1, longest)
        block, tokens = tokens[start : start + length], tokens[:start] + tokens[start + length :]
        new = [str(rng.randrange(vocabulary)) for _ in range(length)]
        place, added = rng.choice([(start, []), (start, new), (start, new + block), (None, block)])
        place = rng.randint(0, len(tokens)) if place is None else place
        tokens[place:place] = added
    return tokens


def random_pairs(seed, pairs, lengths, vocabulary, edits, longest):
    rng = random.Random(seed)
    for _ in range(pairs):
        mt = [str(rng.randrange(vocabulary)) for _ in range(rng.randint(*lengths))]
        yield mt, edited(rng, mt, vocabulary, rng.randint(1, edits), longest)


SHAPES = {
    "short and repetitive": (500, (0, 9), 3, 4, 3),
    "sentences": (100, (10, 22), 15, 5, 4),
    "around one machine word": (8, (58, 70), 150, 4, 4),
    "several machine words": (5, (125, 140), 2000, 8, 3),
    "gaps wider than the beam": (14, (30, 50), 300, 2, 30),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_engine_agrees_with_the_five_rules(shape):
    pairs = list(random_pairs(1, *SHAPES[shape]))
    result = scoring.hter(*([" ".join(tokens) for tokens in side] for side in zip(*pairs, strict=True)))
    assert result.shifts > 0
    assert result.segments.rows[:, : layout.TOKENS].tolist() == [oracle.counts(*pair) for pair in pairs]


@pytest.mark.parametrize(
    ("translation", "post_edit", "expected"),
    [
        ("das haus", "das Haus", {"hter": 50}),
        ("Hallo Welt", "Hallo, Welt!", {"insertions": 2, "edits": 2, "tokens": 4}),
        ("我喜欢猫", "我喜欢狗", {"hter": 25}),
        ("a b c", "x", {"hter": 300, "deletions": 2}),
        ("Hallo", "", {"edits": 1, "tokens": 0, "hter": None}),
        ("", "", {"edits": 0, "hter": None}),
        ("e\u0301", "\u00e9", {"edits": 0, "tokens": 1}),
        ("c d a b", "a b c d", {"shifts": 1, "shifted_tokens": 2, "edits": 1}),
        (f"Ha{chr(FIRST_TAG)}us {chr(FIRST_TAG + 1)}", "Haus", {"edits": 0, "tokens": 1}),
        ("a \0 \ud800", "a \0 \ud801", {"edits": 1, "tokens": 3}),
    ],
    ids=ascii,
)
def test_small_cases_with_no_option_set(translation, post_edit, expected):
    result = scoring.hter([translation], [post_edit])
    assert {name: getattr(result, name) for name in expected} == expected


def test_counts_are_summed_before_dividing():
    result = scoring.hter(["x", "a b c d e f g h i"], ["y", "a b c d e f g h i"])
    assert result.hter == 10
    assert [segment.hter for segment in result.segments] == [100, 0]


def test_no_segments_have_no_score():
    assert scoring.hter([], []).hter is None


def test_ignoring_case_is_lower_casing():
    assert scoring.hter(["ΟΔΟΣ Straße"], ["οδος STRASSE"], ignore_case=True).edits == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["a"], ["a", "b"]), "1 translations but 2 post-edits"),
        (("ab", "cd"), "list of strings"),
        ((["a"], [None]), "list of strings"),
        ((["a"], ["a"], "13a"), "words, whitespace"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        scoring.hter(*arguments)


def test_repetitive_segment_stops_and_says_so():
    rng = random.Random(1)
    mt, pe = (" ".join(rng.choices("ab", k=2000)) for _ in range(2))
    result = scoring.hter([mt, "b a"], [pe, "a b"])
    assert result.segments.over_budget.tolist() == [1, 0]
    assert 0 < result.segments[0].hter < 50


def test_very_long_segment_is_scored_in_pieces_and_says_so():
    mt = [f"w{index}" for index in range(30_000)]
    pe = [word for index, word in enumerate(mt) if index % 100 != 50]
    result = scoring.hter([" ".join(mt)] * 3, [" ".join(pe), " ".join(mt), ""])
    assert result.segments.edits.tolist() == [300, 0, 30_000]
    assert result.segments.over_budget.tolist()[:2] == [1, 0]


def test_frequent_edits_name_words_and_moved_blocks():
    translations, post_edits = ["the cat", "the cat sat", "c d a b e"], ["a cat", "a cat", "a b c d e !"]
    assert score(translations, post_edits, Settings(), frequent=True).frequent_edits == {
        ("substitution", "the", "a"): 2,
        ("deletion", "sat", ""): 1,
        ("insertion", "", "!"): 1,
        ("shift", "a b", "a b"): 1,
    }
