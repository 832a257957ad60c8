"""Each protocol's rules of entry."""

import pytest

from annotations.models.schemes import Scheme
from annotations.protocols import PROTOCOLS
from annotations.protocols.presets import PRESETS
from scoring.errors import InputError
from scoring.mqm import load_weights
from scoring.text import FIRST_TAG
from tests.support import ROOT

TAG = chr(FIRST_TAG)
GARBLED = {"start": 0, "end": 5, "category": "Non-translation"}


def clean(protocol, preset="mqm2021", source="a good day", **data):
    scheme = Scheme(**PRESETS[preset])
    return PROTOCOLS[protocol].clean(data, source=source, translation="😀 gut", scheme=scheme)


def error(**changes):
    return {
        "side": "target",
        "start": 2,
        "end": 5,
        "category": "Fluency/Grammar",
        "severity": "minor",
    } | changes


@pytest.mark.parametrize(
    ("errors", "message"),
    [
        (None, "list of spans"),
        (["gut"], "list of spans"),
        (
            [error(), error(end=6)],
            "Error 2: the span 2 to 6 is outside the translation, which runs from 0 to 5",
        ),
        ([error(start=-1)], "outside the translation"),
        ([error(start=4, end=3)], "starts at 4, after its end"),
        ([error(start=True)], "whole numbers"),
        ([error(side="left")], "unknown side 'left'"),
        ([error(severity="huge")], "unknown severity 'huge'. Use one of: minor, major, neutral"),
        ([error(severity="critical")], "unknown severity"),
        ([error(category="Vibes")], "unknown category 'Vibes'"),
        ([error(category=["Other"])], "unknown category"),
        ([error(category="Accuracy/Omission")], "marked in the source"),
        ([error(side="source")], "marked in the target"),
        ([error(category="Non-translation")], "covers the whole translation"),
        ([GARBLED | {"severity": "huge"}], "unknown severity"),
        ([GARBLED, error()], "stands alone"),
        ([error()] * 6, "Keep the 5 most severe"),
        ([error(note="\0")], "U\\+0000"),
        ([error(note="x" * 2001)], "The limit is 2,000"),
    ],
)
def test_mqm_says_which_error_breaks_which_rule(errors, message):
    with pytest.raises(InputError, match=message):
        clean("mqm", errors=errors)


def test_mqm_stores_the_names_of_its_scheme_and_nothing_unknown():
    sent = error(category="fluency/GRAMMAR", severity="MAJOR", note=" why ", suggestion="", colour="red")
    assert clean("mqm", errors=[sent]) == {"errors": [error(severity="major", note="why")]}


def test_source_errors_are_neutral_and_beyond_the_limit_and_non_translation_is_major():
    source_error = error(side="source", end=10, category="Source error", severity="major")
    assert clean("mqm", errors=[*[error()] * 5, source_error])["errors"][5]["severity"] == "neutral"
    assert clean("mqm", errors=[GARBLED | {"category": "Non-translation!"}])["errors"] == [
        error(**GARBLED, severity="major")
    ]


def test_mqm_core_has_no_cap_and_its_own_weights():
    errors = clean("mqm", "core", errors=[error(category="Accuracy/Addition", severity="critical")] * 6)[
        "errors"
    ]
    assert load_weights(PRESETS["core"]["weights"]).penalty(errors) == 150


def test_a_post_edit_is_stored_composed_and_trimmed_and_may_be_empty():
    assert clean("post-edit", post_edit=" cafe\u0301\n") == {"post_edit": "café"}
    assert clean("post-edit", post_edit="") == {"post_edit": ""}
    assert clean("post-edit", source=TAG, post_edit=TAG) == {"post_edit": TAG}


@pytest.mark.parametrize("text", [None, 5, "\ud83d", TAG, "x" * 10_001], ids=range(5))
def test_what_is_no_post_edit_is_refused(text):
    with pytest.raises(InputError) as refusal:
        clean("post-edit", post_edit=text)
    assert refusal.value.field == "post_edit"


@pytest.mark.parametrize(
    ("protocol", "score"),
    [("sqm", 7), ("sqm", 2.5), ("sqm", True), ("da", -1), ("da", "50"), ("da", float("nan")), ("esa", None)],
)
def test_a_score_off_the_scale_is_refused(protocol, score):
    with pytest.raises(InputError, match="score must be"):
        clean(protocol, score=score, errors=[])


def test_esa_has_only_minor_and_major_spans_and_no_categories():
    assert clean("esa", errors=[error()], score=0) == {"errors": [error(category="")], "score": 0}
    with pytest.raises(InputError, match="Use one of: minor, major"):
        clean("esa", errors=[error(severity="neutral")], score=0)


def test_every_question_has_its_module_in_the_editor():
    asked = {field.replace("_", "-") for protocol in PROTOCOLS.values() for field in protocol.fields}
    assert {module.stem for module in (ROOT / "static/js/rate/questions").iterdir()} == {*asked, "index"}
