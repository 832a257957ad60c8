"""The tables of the Analysis page."""

import pytest
from sacrebleu.metrics import BLEU, CHRF

from annotations.results.present.sections import analysis_sections
from annotations.workflow.planning.sampling import SampleDesign
from annotations.workflow.rescoring import set_profile
from annotations.workflow.schemes import preset_scheme
from scoring.ter.morphemes import missing_segmenter
from tests.factories.campaigns import judge, judge_all, make_campaign
from tests.factories.corpus import make_output, make_test_set
from tests.factories.imports import import_files
from tests.factories.reports import error, make_marked, make_outputs, refreshed, report_of, rows_of
from tests.harness.background import run_background
from tests.support import need


def said(reading):
    return " ".join(sentence for section in analysis_sections(reading) for sentence in section.says)


def edited(project, pairs, name="news", language="de"):
    """An output whose sources are the post-edits that it should get."""
    test_set = make_test_set(project, [pe for _, pe in pairs], name=name, target_language=language)
    return make_output(test_set, "A", [translation for translation, _ in pairs])


def post_edited(*outputs, **setup):
    campaign = make_campaign(outputs, **setup)
    judge_all(campaign, lambda item: {"post_edit": item.segment.source})
    return campaign


def test_table_1_has_each_test_set_with_the_mean_and_the_pooled_figure(project):
    news = edited(project, [("Hallo Welt", "Hallo, Welt!")])
    talks = edited(project, [("c d a b e f x", "a b c d e f"), ("gut so", "gut so")], "talks")
    reading = refreshed(post_edited(news, talks))
    rows = [row for row in rows_of(reading, "operations") if row["Tokens as"] == "Normal"]
    assert [list(row.values())[2:] for row in rows] == [
        ["news", 2, 0, 0, 0, 0, 2, 4, 50, 37.5, pytest.approx(100 * 4 / 12)],
        ["talks", 0, 1, 0, 1, 2, 2, 8, 25, "", ""],
    ]
    assert rows_of(reading, "weighted")[0]["Left unedited"] == pytest.approx(1 / 3)


def test_segmented_hter_counts_a_wrong_ending_as_half_a_word(project):
    need(not missing_segmenter("eu"), "the Basque analysers are not installed")
    reading = refreshed(post_edited(edited(project, [("etxera", "etxean")], language="eu")))
    rows = rows_of(reading, "operations")
    assert [(row["Tokens as"], row["HTER"]) for row in rows] == [("Normal", 100), ("Segmented", 50)]


def test_without_a_segmenter_the_page_says_so_and_gives_no_weaker_figure(project):
    reading = refreshed(post_edited(edited(project, [("a", "b")], language="tlh")))
    assert [row["Tokens as"] for row in rows_of(reading, "operations")] == ["Normal"]
    assert missing_segmenter("tlh") in said(reading)


def test_the_most_frequent_edit_comes_first(project):
    pairs = [("der Haus", "das Haus"), ("der Auto", "das Auto"), ("ja", "ja!")]
    first, second = rows_of(refreshed(post_edited(edited(project, pairs))), "frequent")
    assert list(first.values()) == ["Substitution", "der", "das", 2]
    assert list(second.values()) == ["Insertion", "", "!", 1]


def test_two_editors_are_averaged_and_compared(project):
    campaign = make_campaign([edited(project, [("a b c d", "source")])], raters=2, raters_per_item=2)
    for item, text in zip(campaign.items.all(), ["a b c d", "a b x y"], strict=True):
        judge(item, post_edit=text)
    report = report_of(campaign)
    assert (report["systems"][0]["score"], report["agreement"]["ter"]) == (25, 50)


def test_speed_counts_first_sights_with_their_corrections(project):
    a, b = make_outputs(project, "AB", 1)
    campaign = make_campaign([a, b])
    first = campaign.items.get(output=a)
    judge(first, 20, post_edit="Eins")
    judge(campaign.items.get(output=b), 1, post_edit="Eins")
    judge(first, 10, post_edit="Zwei")
    judge(first, 6, post_edit="Drei")
    rows = {
        row["Work"]: (row["Words"], row["Words an hour"]) for row in rows_of(refreshed(campaign), "speed")
    }
    assert rows == {"A": (3, 300), "B": (0, None), "All post-editing": (3, 300)}

    again = make_campaign([b], raters=[first.rater], reuse="off")
    judge_all(again, seconds=1)
    assert "first sight" in said(refreshed(again))


def test_translating_from_nothing_is_timed_and_outside_hter(project):
    outputs = make_outputs(project, "A", 4, documents=list("abcd"))
    campaign = make_campaign(outputs, design=SampleDesign(unit="documents", size=2, scratch_share=0.5))
    judge(campaign.items.get(kind="scratch"), 36, post_edit="Ganz neu")
    judge_all(campaign, seconds=12)
    reading = refreshed(campaign)
    assert reading.standings[0].score == 0
    assert "900 words an hour when post-editing and 300 when translating" in said(reading)


def test_table_2_has_sacrebleus_figures_and_says_where_they_contradict_hter(project):
    reference = ["我们今天去学校看书", "他昨天在家里做饭了", "这个问题非常重要啊"]
    close, free = [text[:-1] + "错" for text in reference], ["今天上学读书", "昨日他下厨", "此事很要紧"]
    test_set = make_test_set(project, ["one", "two", "three"], target_language="zh")
    outputs = [make_output(test_set, "Close", close), make_output(test_set, "Free", free)]
    campaign = make_campaign(outputs, design=SampleDesign(unit="segments", size=2))
    judge_all(campaign, lambda item: {"post_edit": item.translation.text.replace("错", "")})
    assert "need a reference" in said(refreshed(campaign))

    make_output(test_set, "ref", reference, kind="human")
    assert "being computed" in said(refreshed(campaign))
    run_background()
    reading = refreshed(campaign)
    row = rows_of(reading, "metrics")[1]
    sampled = list(campaign.sample.values_list("segment__position", flat=True))
    in_sample = [close[n] for n in sampled], [[reference[n] for n in sampled]]
    assert row["Whole test set: BLEU"] == BLEU(tokenize="zh").corpus_score(close, [reference]).score
    assert row["Sample: chrF"] == CHRF().corpus_score(*in_sample).score
    [part] = report_of(campaign)["systems"][1]["test_sets"]
    assert part["metrics"]["whole"]["bleu"] == row["Whole test set: BLEU"]
    assert "On all of news, BLEU contradicts HTER: it puts Close above Free." in said(reading)


def test_an_imported_major_source_error_weighs_0_and_5_under_wmt21(project):
    rows = [
        "system\tdoc\tdoc_id\tseg_id\trater\tsource\ttarget\tcategory\tseverity",
        "A\td\t1\t1\tr\t<v>Helo</v>\tHallo\tSource error\tMajor",
    ]
    campaign = import_files(project, ("mqm.tsv", "\n".join(rows)))
    assert report_of(campaign)["systems"][0]["score"] == 0
    set_profile(campaign, {"weights": "wmt21"}, [], by=None)
    assert report_of(campaign)["systems"][0]["score"] == 5


def test_systems_are_ranked_by_each_severity_and_category_alone(project):
    grammar = error("minor", "Fluency/Grammar")
    reading = refreshed(make_marked(project, {"A": [error()], "B": [grammar] * 5}, segments=2))
    a, b = rows_of(reading, "parts")
    assert list(a.values()) == ["A", 5, 1, 5, 2, 0, 1, 5, 2, 0, 1]
    assert list(b.values()) == ["B", 5, 1, 0, 1, 5, 2, 0, 1, 5, 2]
    assert [row["Fluency: Grammar"] for row in rows_of(reading, "strengths")] == [0, 2]
    assert "2 of 4 ratings (50.0%) reached the scheme's cap of 5" in said(reading)


def test_an_agency_passes_or_fails_each_output(project):
    scheme = preset_scheme(project, "core")
    minor, major, critical = (error(name, scheme.choices[0].name) for name in ("minor", "major", "critical"))
    campaign = make_marked(project, {"A": [minor], "B": [major], "C": [critical]}, segments=2, scheme=scheme)
    set_profile(campaign, {"pass_mark": 500, "fail_on_critical": True}, [], by=None)
    rows = rows_of(refreshed(campaign), "per-words")
    assert [(round(row["Per 1,000 words"]), row["Result"]) for row in rows] == [
        (333, "Pass"),
        (1667, "Fail"),
        (8333, "Fail: critical error"),
    ]
    report = report_of(campaign)
    assert [system["passed"] for system in report["systems"]] == [True, False, False]
    assert "Passed (at most 500 points per 1,000 words and no critical error): A." in report["notes"]


def test_documents_set_human_against_machine(project):
    [machine] = make_outputs(project, "A", 4, documents=["easy", "easy", "hard", "hard"])
    human = make_output(machine.test_set, "ref", ["Gut"] * 4, kind="human")
    campaign = make_campaign([machine, human], "mqm")
    judge_all(campaign, lambda i: {"errors": [error()] * (i.segment.position if i.output == machine else 0)})
    rows = rows_of(refreshed(campaign), "documents")
    assert [(row["Document"], row["Machine translation"], row["Human translation"]) for row in rows] == [
        ("hard", 12.5, 0),
        ("easy", 2.5, 0),
    ]
