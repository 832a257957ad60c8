import pytest

from annotations.protocols import PROTOCOLS

TEXT = "Der alte Hund bellt jede Nacht sehr laut im Garten hinter dem großen Haus der Nachbarn."


def mark(words, severity="major", side="target"):
    start = TEXT.index(words)
    return {"side": side, "start": start, "end": start + len(words), "severity": severity}


def grade(protocol, answer, given, text=TEXT):
    return PROTOCOLS[protocol].agrees(text, answer, given, 0.25)


@pytest.mark.parametrize(
    ("protocol", "known", "given", "right"),
    [("sqm", 2, 3, True), ("sqm", 2, 4, False), ("da", 10, 35, True), ("da", 10, 36, False)],
)
def test_a_score_may_be_off_by_a_share_of_its_scale(protocol, known, given, right):
    assert grade(protocol, {"score": known}, {"score": given}) is right


@pytest.mark.parametrize(
    ("known", "given", "right"),
    [
        ([mark("Hund")], [mark("alte Hund", "minor")], True),
        ([mark("Hund")], [mark("Hund"), mark("Garten")], True),
        ([mark("Hund"), mark("Garten", "minor")], [mark("Hund")], True),
        ([mark("Hund"), mark("Garten")], [mark("Hund")], False),
        ([mark("Hund")], [], False),
        ([mark("Hund")], [mark(" bellt")], False),
        ([mark("Hund")], [mark(TEXT)], False),
        ([mark("Hund")], [mark("Hund", "neutral")], False),
        ([mark("Hund")], [mark("Hund", side="source")], False),
        ([mark("Hund") | {"end": 9}], [mark("Hund")], True),
        ([], [mark("Hund", "minor")], True),
        ([], [mark("Hund")], False),
    ],
)
def test_the_gravest_known_errors_must_be_found(known, given, right):
    assert grade("mqm", {"errors": known}, {"errors": given}) is right


@pytest.mark.parametrize(
    ("post_edit", "right"),
    [
        (TEXT.replace("Hund", "Fuchs"), True),
        (TEXT.replace("alte Hund", "greise Rotfuchs").replace("großen", "hohen"), True),
        (TEXT, False),
        (TEXT.replace("Garten", "Hof"), False),
        ("", False),
        ("x", False),
    ],
)
def test_a_post_edit_must_change_what_is_wrong_in_any_words(post_edit, right):
    assert grade("post-edit", {"post_edit": TEXT.replace("Hund", "Fuchs")}, {"post_edit": post_edit}) is right


def test_a_sound_translation_must_be_left_nearly_alone():
    assert grade("post-edit", {"post_edit": TEXT}, {"post_edit": TEXT.replace("sehr ", "")})
    assert not grade("post-edit", {"post_edit": TEXT}, {"post_edit": "Nachts bellt ein Hund."})


def test_chinese_is_compared_by_character():
    text, answer = "我喜欢猫，它每天都在花园里玩。", {"post_edit": "我喜欢狗，它每天都在花园里玩。"}
    assert not grade("post-edit", answer, {"post_edit": "我喜欢猫，它每天都在公园里玩。"}, text)
    assert grade("post-edit", answer, {"post_edit": "我喜欢小狗，它每天都在花园里玩。"}, text)


def test_spans_and_score_must_both_agree_where_the_body_has_both():
    answer = {"errors": [mark("Hund")], "score": 30}
    assert grade("esa", answer, answer)
    assert not grade("esa", answer, answer | {"score": 90})
    assert not grade("esa", answer, answer | {"errors": []})


def test_a_score_that_is_off_by_exactly_the_tolerance_is_right():
    assert all(PROTOCOLS["da"].agrees(TEXT, {"score": 0}, {"score": n}, n / 100) for n in range(100))
