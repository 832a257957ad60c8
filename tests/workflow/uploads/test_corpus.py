import pytest

from annotations import languages
from annotations.errors import Conflict
from annotations.models.corpus import Output, Translation
from annotations.workflow.uploads.corpus import store_output
from scoring.errors import InputError
from tests.factories.corpus import make_output, make_test_set


def test_segments_without_documents_go_in_batches(project):
    test_set = make_test_set(project, [f"Sentence {n}" for n in range(45)])
    documents = test_set.documents.order_by("position")
    assert [(one.name, one.is_batch, one.segments.count()) for one in documents] == [
        ("Segments 1–20", True, 20),
        ("Segments 21–40", True, 20),
        ("Segments 41–45", True, 5),
    ]


def test_outputs_that_agree_share_a_translation(project):
    test_set = make_test_set(project, ["one", "two"])
    make_output(test_set, "A", ["eins", "zwei"])
    second = make_output(test_set, "A", [" eins ", "zwo"])
    assert second.version.name == "2"
    assert Translation.objects.count() == 3
    assert [line.translation.text for line in second.lines.order_by("segment")] == ["eins", "zwo"]


def test_the_same_text_twice_makes_one_output(project):
    test_set = make_test_set(project, ["one"])
    assert make_output(test_set, "A", ["eins"]) == make_output(test_set, "A", ["eins"])


def test_other_text_under_a_version_that_exists_is_refused(project):
    test_set = make_test_set(project, ["one"])
    make_output(test_set, "A", ["eins"], version="1")
    with pytest.raises(InputError, match="already has a version 1"):
        make_output(test_set, "A", ["ein"], version="1")
    assert Output.objects.count() == 1


def test_a_gap_has_no_line_and_an_empty_translation_has_one(project):
    output = make_output(make_test_set(project, ["one", "two"]), "A", [None, ""])
    assert [(line.segment.source, line.translation.text) for line in output.lines.all()] == [("two", "")]


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("ref", "human"),
        ("refA", "human"),
        ("Human-B.0", "human"),
        ("Reformer", "machine"),
        ("x_refA", "machine"),
    ],
)
def test_a_name_like_a_reference_makes_a_human_system(project, name, kind):
    assert store_output(make_test_set(project, ["one"]), name, ["eins"]).system.kind == kind


def test_a_system_does_not_change_its_kind_by_an_upload(project):
    test_set = make_test_set(project, ["one"])
    make_output(test_set, "A", ["eins"])
    with pytest.raises(Conflict, match="machine system"):
        make_output(test_set, "A", ["ein"], kind="human")


@pytest.mark.parametrize(("typed", "tag"), [("EN_us", "en-US"), ("deu", "de"), (" basque", "eu")])
def test_a_language_is_read_as_people_type_it(typed, tag):
    assert languages.clean_tag(typed) == tag


@pytest.mark.parametrize("typed", ["", "*all*", "xx", "und", "en\0", "e" * 99])
def test_what_is_no_language_is_refused(typed):
    with pytest.raises(InputError, match="not a language"):
        languages.clean_tag(typed)


def test_a_region_counts_only_where_both_tags_state_it():
    assert languages.same_language("en", "en-US")
    assert not languages.same_language("pt-BR", "pt-PT")


def test_direction_and_name():
    assert [languages.direction(tag) for tag in ("he", "ar-EG", "ckb", "de")] == ["rtl", "rtl", "rtl", "ltr"]
    assert languages.display_name("pt-BR") == "Portuguese (BR)"
