from playwright.sync_api import expect

from tests.factories.campaigns import judge_all, make_campaign
from tests.factories.corpus import make_test_set
from tests.harness.background import run_background
from tests.harness.browser import assert_accessible, assert_fits_a_phone, sign_in
from tests.results.studies.test_studies import SOURCES, outputs_on, quality, score_file


def test_a_metric_is_uploaded_studied_and_followed_to_the_segments(page, project, manager):
    campaign = make_campaign(outputs_on(make_test_set(project, SOURCES)), "da")
    judge_all(campaign, lambda item: {"score": 10 * quality(item)})
    run_background()
    sign_in(page, manager, f"/projects/{project.pk}/metrics/")
    file = {"name": "comet.tsv", "mimeType": "text/plain", "buffer": score_file().read()}
    page.get_by_label("Score files").set_input_files(file)
    page.get_by_label("Test set").select_option(label="news")
    page.get_by_role("button", name="Upload scores").click()
    expect(page.locator("#scores tbody tr").first).to_contain_text("7.83")

    page.get_by_role("link", name="Choose human scores").click()
    page.get_by_label("Start a study on Round 1 (DA)").click()
    page.get_by_role("button", name="Compute").click()
    expect(page.get_by_role("status")).to_contain_text("Computing")
    run_background()
    expect(page.get_by_text("comet follows Round 1 (DA) with pooled Pearson 1.000")).to_be_visible()
    assert_accessible(page)
    assert_fits_a_phone(page)

    page.locator("#system-scores").get_by_role("link", name="78.33").click()
    page.get_by_label("Beside").select_option(label="C")
    page.get_by_role("button", name="Show").click()
    expect(page.locator(".pair").first.get_by_role("heading")).to_have_text(["A DA 90.00", "C DA 0.00"])
    assert_accessible(page)
    assert_fits_a_phone(page)
