"""Scales, side by side, review, and a rater's way through a campaign, in a browser."""

import pytest
from playwright.sync_api import expect

from annotations.models.notes import Note
from annotations.models.quality import Crowd
from annotations.protocols import PROTOCOLS
from annotations.workflow.guidelines import add_guideline_note, set_glossary
from annotations.workflow.notes import answer_note, return_item
from annotations.workflow.people.crowd import join, open_crowd
from annotations.workflow.planning.sampling import SampleDesign
from annotations.workflow.reviews import start_review
from tests.editor.driver import Editor
from tests.factories.campaigns import judge_all, make_campaign, make_raters
from tests.factories.corpus import make_output, make_test_set
from tests.factories.editor import SOURCES, TRANSLATIONS, bodies, labels, spans, teach
from tests.harness.browser import assert_accessible


def test_sqm_takes_one_key_or_click_a_segment(editor_of, page):
    editor = editor_of("sqm")
    expect(page.locator(".steps")).to_contain_text("Faithful and grammatical")
    editor.press("4")
    editor.click("Almost no meaning")
    # The key that is labelled 2 on a French keyboard.
    editor.text().dispatch_event("keydown", {"key": "é", "code": "Digit2"})
    editor.saved()

    assert editor.actions == 2
    assert bodies(editor.campaign) == [{"score": 4}, {"score": 0}, {"score": 2}]


@pytest.mark.parametrize(
    ("protocol", "keys"), [("sqm", "0 6 1 5 3"), ("da", "0 Enter 5 5 Enter ArrowLeft Enter")]
)
def test_an_editor_takes_its_scale_from_the_protocol(editor_of, monkeypatch, protocol, keys):
    monkeypatch.setattr(PROTOCOLS[protocol].scored, "low", 1)
    monkeypatch.setattr(PROTOCOLS[protocol].scored, "high", 5)
    editor = editor_of(protocol)
    editor.press(*keys.split())
    editor.saved()
    assert bodies(editor.campaign) == [{"score": 1}, {"score": 5}, {"score": 3}]


def test_da_has_no_preset_value_and_can_show_the_reference_alone(project, page):
    test_set = make_test_set(project, SOURCES, ["doc"] * 3)
    make_output(test_set, "ref", ["Das Haus ist klein.", "Der Hund ruht.", "Wir gehen."], kind="human")
    campaign = make_campaign([make_output(test_set, "A", TRANSLATIONS)], "da", shows="reference")
    editor = Editor.start(page, campaign.participants.get().rater)
    expect(page.locator(".line.current .reference")).to_have_text("Das Haus ist klein.")
    assert SOURCES[0] not in page.content()

    editor.confirm()
    expect(editor.hint).to_have_text("Give a score first.")
    page.get_by_role("slider").click()
    editor.confirm()
    editor.press("1", "0", "0", "Enter", "7", "ArrowRight", "Enter")
    editor.saved()

    assert bodies(campaign) == [{"score": 50}, {"score": 100}, {"score": 12}]


def test_esa_takes_spans_and_then_a_score(editor_of):
    editor = editor_of("esa", TRANSLATIONS[:1])
    editor.mark("gross", "Shift+E")
    editor.point("small", side="source")
    editor.click("Error, minor")
    editor.confirm()
    expect(editor.hint).to_have_text("Give a score first.")
    editor.press("3", "5", "Enter")
    editor.saved()

    [body] = bodies(editor.campaign)
    assert spans(body) == [("target", 13, 18), ("source", 13, 18)]
    assert (labels(body), body["score"]) == ([("", "major"), ("", "minor")], 35)


def test_a_long_document_opens_at_the_rater_s_place_and_is_all_there(campaign_of, page):
    campaign = campaign_of("sqm", [f"Satz {number}" for number in range(120)])
    campaign.items.filter(segment__position__lt=50).update(state="skipped")
    editor = Editor.start(page, campaign.participants.get().rater)

    expect(editor.text()).to_have_text("Satz 50")
    expect(editor.text()).to_be_in_viewport()
    expect(page.locator(".line.judged:visible")).to_have_count(120)


def test_two_outputs_stand_side_by_side_in_their_stored_order(project, page):
    test_set = make_test_set(project, SOURCES[:1], ["doc"])
    texts = {"A": "Das Haus ist gross.", "B": "Das Heim ist gross."}
    outputs = {make_output(test_set, name, [text]): text for name, text in texts.items()}
    campaign = make_campaign(list(outputs), "mqm", side_by_side=True)
    order = [next(one for one in outputs if one.pk == pk) for pk in campaign.tasks.get().outputs]
    editor = Editor.start(page, campaign.participants.get().rater)

    expect(page.locator(".cell .text")).to_have_text([outputs[one] for one in order])
    expect(page.locator(".differs")).to_have_count(0)
    editor.click("Differences")
    expect(page.locator(".differs")).to_have_text([outputs[one][4:8] for one in order])
    editor.mark("small", "o", side="source")
    editor.confirm()
    expect(editor.text("source").locator(".mark")).to_have_count(0)
    editor.mark("gross", "m")
    editor.confirm()
    editor.saved()

    stored = [spans(campaign.items.get(output=one).judgement.body) for one in order]
    assert stored == [[("source", 13, 18)], [("target", 13, 18)]]


def test_a_reviewer_accepts_or_corrects_an_earlier_judgement(campaign_of, project, page):
    campaign = campaign_of("mqm", TRANSLATIONS[:2])
    error = {"side": "target", "start": 4, "end": 8, "category": "Fluency/Grammar", "severity": "minor"}
    judge_all(campaign, lambda item: {"errors": [error]})
    second = campaign.items.get(segment__position=1).judgement
    # As an automatic annotator's file can have it.
    second.body = {"errors": [error | {"category": "Hallucination"}]}
    second.save()
    [reviewer] = make_raters(project)
    start_review(campaign, campaign.items.all(), [reviewer], by=None)
    editor = Editor.start(page, reviewer)

    editor.click("Accept")
    editor.confirm()
    expect(editor.hint).to_contain_text("does not fit the scheme")
    editor.press("Shift+A", "Enter")
    editor.saved()

    work = campaign.items.filter(kind="work").order_by("segment__position")
    assert [labels(item.review.body) for item in work] == [
        [("Fluency/Grammar", "minor")],
        [("Accuracy/Addition", "major")],
    ]
    assert work[1].judgement == second


def test_a_rater_asks_skips_and_hears_back_from_the_manager(campaign_of, page):
    campaign = campaign_of("sqm")
    set_glossary(campaign, [{"source": "house", "target": "Gebäude"}], by=None)
    editor = Editor.start(page, campaign.participants.get().rater)
    expect(page.locator(".terms")).to_contain_text("house → Gebäude")
    editor.press("Control+m")
    page.keyboard.type("Is 3 <b>formal</b>?")
    editor.press("Tab", "Tab", "Enter", "5")
    editor.click("Comment, ask, skip")
    page.keyboard.type("Not English")
    editor.click("Skip this segment")
    editor.press("6")
    expect(page.get_by_role("heading", name="Nothing is left to do here")).to_be_visible()
    assert bodies(campaign) == [{"score": 5}, None, {"score": 6}]

    answer_note(Note.objects.get(type="question"), "Yes, always.")
    return_item(campaign.items.get(segment__position=2), "Too kind.", by=None)
    add_guideline_note(campaign, "Ignore quotation marks.", by=None)
    editor.click("All your work", role="link")
    expect(page.locator(".said")).to_contain_text(
        ["Too kind.", "Is 3 <b>formal</b>?", "Ignore quotation marks."]
    )
    assert_accessible(page)
    editor.click("Open the segment", role="link")
    editor.ready()
    expect(page.locator("#panel")).to_contain_text("Ignore quotation marks.")
    expect(page.locator(".notes")).to_contain_text(["Yes, always.", "Skipped: Not English", "Too kind."])
    editor.press("4")
    editor.saved()
    assert bodies(campaign)[2] == {"score": 4}


def test_an_item_returned_meanwhile_comes_up_before_the_end(editor_of, page):
    editor = editor_of("sqm", TRANSLATIONS[:2])
    editor.press("6")
    editor.saved()
    return_item(editor.campaign.items.get(segment__position=0), "Too kind.", by=None)
    editor.press("6")

    expect(page.locator(".cell.current")).to_contain_text("Too kind.")
    editor.confirm()
    expect(page.get_by_role("heading", name="Nothing is left to do here")).to_be_visible()
    assert not editor.campaign.items.open().exists()


def test_a_crowd_worker_practises_takes_the_test_and_the_pool_and_gets_a_code(campaign_of, page):
    campaign = campaign_of("sqm", TRANSLATIONS[:2], documents=["a", "b"], raters=0, assignment="pool")
    teach(campaign, "practice", {"score": 1}, explanation="Night is not morning.")
    teach(campaign, "test", {"score": 6}, translation="Guten Morgen.")
    crowd = Crowd(campaign=campaign, completion_code="DONE-42")
    open_crowd(crowd, by=None)
    editor = Editor.start(page, join(crowd, "worker-1", None))

    assert "Night is not morning." not in page.content()
    editor.press("6")
    expect(page.locator(".notes")).to_contain_text(
        "The expected answer is different:Score: 1Night is not morning."
    )
    editor.confirm()
    expect(page.locator("#place")).to_contain_text("Test")
    editor.press("6")
    for _ in range(2):
        editor.click("Take the next document")
        editor.ready().press("3")

    expect(page.locator(".completion")).to_have_text("DONE-42")
    assert [item.judgement.body for item in campaign.items.filter(kind="work")] == [{"score": 3}] * 2


def test_translating_from_nothing_shows_no_translation(campaign_of, page):
    design = SampleDesign(unit="documents", size=1, scratch_share=1)
    campaign = campaign_of("post-edit", documents=["a", "b", "c"], design=design)
    item = campaign.items.filter(kind="scratch").first()
    campaign.items.exclude(pk=item.pk).update(state="skipped")
    editor = Editor.start(page, item.rater)

    assert not any(text[:8] in page.content() for text in TRANSLATIONS)
    editor.confirm()
    expect(editor.hint).to_contain_text("The text is empty")
    page.keyboard.type("Von Hand.")
    editor.confirm()
    editor.saved()
    item.refresh_from_db()
    assert item.judgement.body == {"post_edit": "Von Hand."}


@pytest.mark.parametrize("protocol", ["post-edit", "mqm", "sqm", "da", "esa"])
def test_axe_finds_no_serious_fault_in_light_or_dark(editor_of, page, protocol):
    editor = editor_of(protocol, TRANSLATIONS * 4, design=SampleDesign(unit="segments", size=11))
    if protocol == "post-edit":
        editor.text().fill("Garten ist ein anderes Haus")
        expect(page.locator(".tally")).to_be_visible()
    if protocol in ("mqm", "esa"):
        editor.press("ArrowRight", "e", "ArrowRight", "Shift+E", "ArrowRight", "Alt+e")
    if protocol in ("sqm", "da", "esa"):
        editor.press("4")
    assert_accessible(page)

    page.emulate_media(color_scheme="dark")
    editor.press("F1", "Control+m")
    assert_accessible(page)
