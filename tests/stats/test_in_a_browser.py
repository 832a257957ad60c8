from playwright.sync_api import expect

from tests.factories.imports import import_ted
from tests.harness.background import run_background
from tests.harness.browser import assert_accessible, assert_fits_a_phone, sign_in
from tests.support import shared


def test_published_scores_are_uploaded_studied_and_followed_to_the_segments(page, project, manager):
    campaign = import_ted(project)
    run_background()
    sign_in(page, manager, f"/projects/{project.pk}/metrics/")
    page.get_by_label("Score files").set_input_files(shared("mqm/mqm_ted_ende.avg_seg_scores.tsv"))
    page.get_by_label("Test set").select_option(index=1)
    page.get_by_role("button", name="Upload scores").click()
    expect(page.locator("#scores tbody tr").first).to_contain_text("0.91")

    page.get_by_role("link", name="Metrics").click()
    page.get_by_label(f"Start a study on {campaign.name} (MQM)").click()
    for metric in ("BLEU", "chrF"):
        page.get_by_label(metric).uncheck()
    page.get_by_role("button", name="Compute").click()
    expect(page.get_by_role("status")).to_contain_text("Computing")
    run_background()
    expect(page.locator("#schemes tbody tr").first).to_contain_text("100.0%")
    assert_accessible(page)
    assert_fits_a_phone(page)

    page.locator("#system-scores").get_by_role("link", name="1.06").click()
    page.get_by_label("Beside").select_option(label="Nemo")
    page.get_by_role("button", name="Show").click()
    expect(page.locator(".pair").first.get_by_role("heading")).to_have_text(
        ["Facebook-AI MQM 0.00", "Nemo MQM 25.00"]
    )
    assert_fits_a_phone(page)
