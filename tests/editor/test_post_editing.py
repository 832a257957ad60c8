"""Post-editing in a browser."""

import pytest
from playwright.sync_api import expect

from annotations.formats.records import ParsedCell, SourceSegment
from annotations.models.judgements import Judgement
from annotations.workflow.campaigns import add_output
from scoring.ter import engine
from scoring.text import FIRST_TAG
from tests.editor.driver import Editor
from tests.factories.campaigns import judge_all
from tests.factories.corpus import make_output
from tests.factories.editor import TRANSLATIONS, bodies

OPEN, CLOSE = chr(FIRST_TAG), chr(FIRST_TAG + 1)
TAGS = [{"label": "<1>", "markup": "<g id='1'>"}, {"label": "</1>", "markup": "</g>"}]


def post_edits(campaign):
    return [body and body["post_edit"] for body in bodies(campaign)]


def test_a_letter_typed_just_before_confirming_is_stored(editor_of):
    editor = editor_of("post-edit")
    editor.press("End", "x", "Enter")
    editor.actions = 0
    editor.confirm()
    editor.saved()

    assert editor.actions == 1
    assert post_edits(editor.campaign) == [TRANSLATIONS[0] + "x", TRANSLATIONS[1], None]


def test_edits_show_as_they_are_made_with_undo_and_reset(editor_of, page):
    engine.warm_up()
    editor = editor_of("post-edit", ["gestern kam der alte Mann nach Haus"])
    editor.text().fill("kam der Mann nach Hause gestern!")

    expect(page.locator(".tally > *")).to_have_text(
        ["4 edits", "1 inserted", "1 deleted", "1 replaced", "1 moved"]
    )
    expect(page.locator(".tracked del")).to_have_text(["alte", "Haus"])
    editor.click("Reset")
    expect(editor.text()).to_have_text("gestern kam der alte Mann nach Haus")
    expect(page.locator(".tally")).to_have_count(0)
    editor.press("Control+z")
    expect(editor.text()).to_have_text("kam der Mann nach Hause gestern!")
    editor.press("Control+z", "Control+Shift+z", "End", "?")
    expect(editor.text()).to_have_text("kam der Mann nach Hause gestern!?")
    editor.press("Escape", "?")
    expect(page.get_by_role("heading", name="Keys")).to_be_visible()


def test_enter_ends_a_composition_and_does_not_confirm(editor_of, page):
    editor = editor_of("post-edit", ["我喜欢", "你好"], language="zh")
    ime = page.context.new_cdp_session(page)
    editor.press("End")
    ime.send("Input.imeSetComposition", {"text": "mao", "selectionStart": 3, "selectionEnd": 3})
    enter = {"key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 13}
    ime.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", **enter})
    ime.send("Input.insertText", {"text": "猫"})
    ime.send("Input.dispatchKeyEvent", {"type": "keyUp", **enter})

    expect(editor.text()).to_have_text("我喜欢猫")
    expect(page.locator("#done")).to_have_text("0 of 2 done")
    editor.confirm()
    editor.saved()
    assert post_edits(editor.campaign) == ["我喜欢猫", None]


def test_a_tag_is_one_piece_and_is_not_lost_unnoticed(editor_of, page):
    source = SourceSegment(f"a {OPEN}red{CLOSE} car", "doc", tags=TAGS)
    editor = editor_of("post-edit", [ParsedCell(f"ein {OPEN}rot{CLOSE} Auto", TAGS)], [source])
    assert editor.text().locator(".tag").evaluate_all("tags => tags.map(tag => tag.dataset.label)") == [
        "<1>",
        "</1>",
    ]

    editor.press("End", *["ArrowLeft"] * 5, "Backspace")
    page.keyboard.type("es")
    editor.confirm()
    expect(editor.hint).to_contain_text("A tag is missing")
    expect(page.get_by_role("button", name="Insert the tag </1>")).to_be_visible()
    editor.press("F8", ",")
    editor.confirm()
    editor.saved()

    assert post_edits(editor.campaign) == [f"ein {OPEN}rotes{CLOSE}, Auto"]


def test_typing_works_before_between_and_after_tags_and_on_a_new_last_line(editor_of, page):
    sources = [SourceSegment(f"{OPEN}red{CLOSE} {number}", "doc", tags=TAGS) for number in range(3)]
    texts = [
        ParsedCell(f"{OPEN}rot{CLOSE}", TAGS),
        ParsedCell(f"{OPEN}{CLOSE}", TAGS),
        ParsedCell(f"{OPEN}rot{CLOSE}x", TAGS),
    ]
    editor = editor_of("post-edit", [*texts, "a\nb"], [*sources, "c\nd"])
    editor.press("A", "End", "Z", "Home", "B", "Enter")
    editor.press("ArrowRight", "M", "ArrowRight", "Z", "Enter")
    editor.press("End", "Backspace", "Z")
    editor.text().locator(".tag").first.click()
    editor.press("End", "Y", "Enter")
    editor.press("Control+End", "Shift+Enter", "c", "Enter")
    editor.saved()

    assert post_edits(editor.campaign) == [
        f"BA{OPEN}rot{CLOSE}Z",
        f"{OPEN}M{CLOSE}Z",
        f"{OPEN}rot{CLOSE}ZY",
        "a\nb\nc",
    ]


def test_pasted_text_is_plain_and_stays_on_one_line(editor_of):
    editor = editor_of("post-edit", ["Haus"])
    editor.press("End")
    editor.text().evaluate("""field => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", " und\\r\\n<i>Hof</i>");
      clipboardData.setData("text/html", "<img src=x>");
      field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }""")
    editor.press("!", "Enter")
    editor.saved()

    assert post_edits(editor.campaign) == ["Haus und <i>Hof</i>!"]


def test_an_earlier_post_edit_is_taken_with_one_key_and_marked_as_prefilled(campaign_of, page):
    campaign = campaign_of("post-edit")
    judge_all(campaign, lambda item: {"post_edit": item.translation.text.replace("gross", "klein")})
    earlier = campaign.items.get(segment__position=0).judgement
    test_set = campaign.campaign_outputs.get().output.test_set
    changed = ["Das Heim ist gross.", TRANSLATIONS[1], "Wir gehen weg."]
    add_output(campaign, make_output(test_set, "Secret engine", changed), by=None)
    editor = Editor.start(page, earlier.rater)

    expect(editor.text()).to_have_text("Das Heim ist gross.")
    expect(page.locator(".line:not(.head, .judged)")).to_contain_text(TRANSLATIONS[1])
    editor.click("Earlier post-edit")
    expect(page.locator(".differs")).to_have_text(["Heim", "Haus"])
    editor.press("Control+e", "Enter")
    editor.press("Control+e", "Control+e", "Control+u", "Enter")
    editor.saved()

    taken, left = Judgement.objects.order_by("pk")[3:]
    assert (taken.body["post_edit"], taken.prefilled_from) == ("Das Haus ist klein.", earlier)
    assert (left.body["post_edit"], left.prefilled_from) == ("Wir gehen weg.", None)


def test_active_time_leaves_out_an_hour_away(campaign_of, page):
    campaign = campaign_of("post-edit")
    page.clock.install()
    editor = Editor.start(page, campaign.participants.get().rater)
    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 2)

    def type_for(seconds):
        for _ in range(seconds):
            editor.press("x")
            page.clock.fast_forward(1000)

    type_for(10)
    page.clock.fast_forward("01:00:00")
    type_for(5)
    editor.confirm()
    type_for(3)
    editor.confirm()
    type_for(4)
    editor.click("Comment, ask, skip")
    page.keyboard.type("Unclear")
    editor.click("Skip this segment")
    expect(page.get_by_role("heading", name="Nothing is left to do here")).to_be_visible()

    first, second = Judgement.objects.order_by("pk").values_list("seconds", flat=True)
    allowance, opening = 60, 5
    assert 15 <= first <= 15 + allowance + opening
    assert (second, campaign.notes.get().seconds) == pytest.approx((3, 4), abs=0.2)
