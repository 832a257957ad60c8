import pytest

import scoring
from scoring.errors import InputError
from scoring.ter.alignment import Edit, align
from scoring.ter.analysers import Apertium
from scoring.ter.morphemes import missing_segmenter, segmenter_for
from scoring.ter.settings import Settings
from scoring.ter.tokens import tokenize
from tests.support import need, shared


def installed(language):
    need(not missing_segmenter(language), missing_segmenter(language))
    return Settings("morphemes", language=language)


@pytest.fixture
def basque():
    return installed("eu")


def test_every_listed_basque_stem_is_found(basque):
    rows = [line.split("\t") for line in shared("basque/stems.tsv").read_text().splitlines()[1:]]
    assert len(rows) == 16
    assert [[word, tokenize([word], basque).of_text(0)[0]] for word, _ in rows] == rows


def test_hunspell_splits_a_word_that_apertium_does_not_know(basque):
    assert Apertium.find().lemmas(["smartphonearekin", "etxean"]) == [[], ["etxe"]]
    assert tokenize(["smartphonearekin."], basque).of_text(0) == ["smartphone", "+arekin", "."]


def test_right_stem_with_a_wrong_ending_is_one_edit_in_two_tokens(basque):
    found = align("etxeko", "etxean", basque)
    assert (found.counts.edits, found.counts.tokens) == (1, 2)
    assert found.edits == [Edit("substitution", (4, 6), (4, 6))]


def test_names_are_still_known_when_case_is_ignored(basque):
    assert scoring.hter(["BILBON"], ["Bilbotik"], "morphemes", True, language="eu-ES").hter == 50
    assert scoring.hter(["Etxean"], ["etxean"], "morphemes", language="eu").hter == 50


def test_different_words_never_become_the_same_morphemes(basque):
    text = shared("basque/newstest2019-ref.eus.txt").read_text(encoding="utf-8")
    words = tokenize([text[:30_000]], Settings()).vocabulary
    splits = segmenter_for("eu").split(words)
    assert len({split[:2] for split in splits}) == len(words)
    assert sum(bool(split.ending) for split in splits) > len(words) / 2


def test_signs_that_the_analysers_reserve_are_plain_tokens(basque):
    assert tokenize(["^a/b$ <x> \\ \0 \ud800", ""], basque).of_text(0) == [*"^a/b$<x>\\\0\ud800"]


def test_another_language_uses_its_hunspell_dictionary():
    spanish = installed("es")
    assert tokenize(["árboles cantemos"], spanish).of_text(0) == ["árbol", "+es", "cantar", "-ar+emos"]
    assert "segmenter:hunspell-es_ES." in spanish.signature


def test_signature_names_both_basque_analysers(basque):
    assert "segmenter:apertium-eu-es." in basque.signature
    assert "+hunspell-eu." in basque.signature


def test_basque_without_apertium_is_refused_with_what_to_install(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match=r"apt install .*apertium-eu-es"):
        scoring.hter(["etxean"], ["etxeko"], "morphemes", language="eu-FR")


def test_missing_dictionary_and_missing_language_are_named():
    assert "hunspell-tlh" in missing_segmenter("tlh")
    with pytest.raises(InputError, match="language"):
        scoring.hter(["a"], ["b"], "morphemes")
