import numpy as np
import pytest
import sacrebleu
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.bleu import ReferenceScorer, bleu, chrf, segment_bleu, segment_chrf, tokenizer_for
from scoring.text import FIRST_TAG

FIRST = ["The cat sat on the mat.", "It rained all day, so we stayed in.", "Yes."]
SECOND = ["A cat was sitting on the mat.", None, "Yes, indeed."]
OUTPUT = ["The cat was sitting on a mat.", "It rained the whole day, so we stayed in.", ""]


def test_scores_and_signatures_are_sacrebleus():
    scorer = ReferenceScorer([FIRST, SECOND], "en-GB")
    statistics = scorer.statistics(OUTPUT)
    for name, ours, theirs in (("bleu", bleu, sacrebleu.BLEU()), ("chrf", chrf, sacrebleu.CHRF())):
        assert ours(statistics) == theirs.corpus_score(OUTPUT, [FIRST, SECOND]).score
        assert scorer.signatures[name] == str(theirs.get_signature())
        assert ours(statistics[:2]) == theirs.corpus_score(OUTPUT[:2], [FIRST[:2], SECOND[:2]]).score


def test_segment_scores_are_sacrebleus():
    statistics = ReferenceScorer([FIRST], "en").statistics(OUTPUT)
    for ours, theirs in ((segment_bleu, sacrebleu.sentence_bleu), (segment_chrf, sacrebleu.sentence_chrf)):
        assert ours(statistics) == pytest.approx(
            [theirs(a, [b]).score for a, b in zip(OUTPUT, FIRST, strict=True)]
        )


def test_chinese_needs_no_option():
    output, reference = ["我非常喜欢这只猫。"], ["我非常喜欢这只狗。"]
    expected = sacrebleu.corpus_bleu(output, [reference], tokenize="zh").score
    assert bleu(ReferenceScorer([reference], "zh-Hans").statistics(output)) == expected > 0


@pytest.mark.parametrize(("language", "tokenizer"), [("th", "char"), ("km-KH", "char"), ("eu", "13a")])
def test_the_language_picks_the_tokenizer(language, tokenizer):
    assert tokenizer_for(language) == tokenizer


def test_japanese_is_scored_with_or_without_mecab():
    scorer = ReferenceScorer([["私はこの猫がとても好きです。"]], "ja")
    assert 0 < bleu(scorer.statistics(["私はこの犬がとても好きです。"])) < 100


def test_a_missing_text_counts_nowhere():
    statistics = ReferenceScorer([[FIRST[0], None, FIRST[2]]], "en").statistics([FIRST[0], "Anything.", None])
    assert bleu(statistics) == pytest.approx(100)
    assert np.isnan(segment_chrf(statistics)).tolist() == [False, True, True]
    assert chrf(statistics[1:]) is None


def test_inline_tags_are_skipped():
    assert chrf(ReferenceScorer([FIRST[:1]], "en").statistics([chr(FIRST_TAG) + FIRST[0]])) == 100


TEXTS = st.text("ab c.é", min_size=1, max_size=20)


@given(st.lists(st.tuples(TEXTS, TEXTS, TEXTS), min_size=1, max_size=4))
@settings(deadline=None)
def test_any_short_texts_score_as_in_sacrebleu(rows):
    output, *references = map(list, zip(*rows, strict=True))
    statistics = ReferenceScorer(references, "en").statistics(output)
    assert bleu(statistics) == sacrebleu.corpus_bleu(output, references).score
    assert chrf(statistics) == sacrebleu.corpus_chrf(output, references).score
