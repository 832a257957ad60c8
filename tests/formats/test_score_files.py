import pytest

from annotations.formats.records import File
from annotations.formats.scores import read_scores
from scoring.errors import InputError


def read(name, text):
    return read_scores(File(name, text.encode()))


@pytest.mark.parametrize(
    "text",
    [
        "My MT\t-1.5\nMy MT\tNone\n",
        "My MT  -1,5\r\n\r\nMy MT \t nan\r\n",
        "My MT;-1,5\nMy MT;\n",
        "My MT,-1.5\nMy MT,NA\n",
        'Scores of May\n"Score","System"\n"-1.5","My MT"\n"","My MT"\n',
    ],
)
def test_segment_scores_however_they_were_saved(text):
    assert read("m.seg.score", text).segments == {"My MT": [-1.5, None]}


@pytest.mark.parametrize(
    "text",
    [
        "system mqm_avg_score seg_id\nA\t-2 10\nA\t-1.5 9\n",
        "Seg Id;System;Avg Score;Remarks\n9.0;A;-1,5;ok\n10.0;A;-2;\n",
    ],
)
def test_scores_with_segment_ids(text):
    scores = read("mqm_news.avg_seg_scores.tsv", text)
    assert (scores.segment_ids, scores.segments, scores.human) == (["9", "10"], {"A": [-1.5, -2]}, True)


def test_a_score_a_system():
    scores = read("en-de.COMET-refA.sys.score", "system 0.5\nB 0.25\n")
    assert (scores.name, scores.human, scores.systems) == ("COMET-refA", False, {"system": 0.5, "B": 0.25})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A 1\nA\nA 2\n", "Line 2 needs one cell for each of: system, score"),
        ("A 1\nA 1e999\n", "Line 2: '1e999' is not a number"),
        ("system score seg_id\nA 1 7\nA 2 7\n", "Line 3 needs a segment id that A has not had yet"),
        ("system,bleu,chrf\nA,1,2\n", "exactly one column of scores"),
    ],
)
def test_a_broken_score_file_says_what_is_wrong(text, message):
    with pytest.raises(InputError, match=message):
        read("m.seg.score", text)
