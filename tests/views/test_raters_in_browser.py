from uuid import uuid4

from django.urls import reverse
from playwright.sync_api import expect

from annotations.workflow import notes
from tests.editor.driver import Editor
from tests.factories.campaigns import judge
from tests.factories.raters import items_of, raters_of, teach
from tests.harness.browser import assert_accessible, assert_fits_a_phone, sign_in


def test_a_manager_sets_a_test_and_a_crowd_worker_passes_it(start, manager, page, new_page, live_server):
    campaign = start("mqm", raters=0, assignment="pool")
    sign_in(page, manager, reverse("campaign-quality", args=[campaign.pk]))
    page.get_by_label("Use it for").select_option("Test")
    page.get_by_label("Source", exact=True).fill("The dog barks")
    translation = page.get_by_label("Translation", exact=True)
    translation.fill("Die Katze bellt")
    translation.evaluate("box => box.setSelectionRange(4, 10)")
    page.get_by_label("Category").select_option("Accuracy/Mistranslation")
    page.get_by_role("button", name="Mark the selected words").click()
    expect(translation).to_have_value("Die [[Katze|major|Accuracy/Mistranslation]] bellt")
    page.get_by_role("button", name="Add", exact=True).click()

    page.get_by_role("link", name="Raters").click()
    page.get_by_text("Crowd link", exact=True).click()
    page.get_by_label("Documents for each worker").fill("1")
    page.get_by_label("Completion code").fill("DONE7")
    page.get_by_role("button", name="Open the link").click()
    link = page.get_by_role("button", name="Copy crowd link").get_attribute("data-copy")

    worker = new_page(live_server.url)
    worker.goto(f"{link}?worker=W1")
    assert_accessible(worker)
    worker.get_by_role("button", name="Start").click()
    worker.locator("main .primary").first.click()
    editor = Editor(worker).ready()
    editor.mark("Katze", "Shift+M")
    editor.confirm()
    editor.click("Take the next document")
    for _ in range(4):
        expect(editor.text("source")).to_contain_text("Source number", timeout=20_000)
        editor.confirm()
    expect(worker.get_by_text("DONE7")).to_be_visible(timeout=20_000)


def test_the_managers_pages_are_accessible_and_fit_a_phone(start, manager, project, page):
    campaign = start(assignment="advance", raters=2)
    rater = raters_of(campaign)[0]
    work, skipped, *_ = items_of(campaign, rater)
    teach(campaign, "check", {"score": 0})
    judge(campaign.items.get(rater=rater, known__isnull=False), score=6)
    judge(work, score=3)
    notes.add_note(rater, work, id=uuid4(), type="question", text="Which sense?")
    notes.add_note(rater, skipped, id=uuid4(), type="skip", text="Garbled")
    sign_in(page, manager)
    for route, *arguments in [
        ("project-raters", project.pk),
        ("rater", rater.pk),
        ("participant", campaign.pk, rater.pk),
        *((f"campaign-{name}", campaign.pk) for name in ("raters", "pay", "inbox", "guidelines", "quality")),
        ("item-return", work.pk),
        ("item-known-answer", work.pk),
    ]:
        assert page.goto(reverse(route, args=arguments)).ok
        page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
        assert_accessible(page)
        assert_fits_a_phone(page)
