"""Managers' own schemes, in the pages and the API."""

import pytest
from playwright.sync_api import expect

from annotations.models.schemes import Scheme
from annotations.workflow.schemes import change_scheme, copy_scheme, preset_scheme, project_schemes
from scoring.mqm import load_weights
from tests.editor.driver import Editor
from tests.factories.api import api_client, rater_client
from tests.factories.editor import bodies, labels
from tests.harness.browser import assert_accessible, assert_fits_a_phone, sign_in


def test_a_manager_changes_a_copy_and_a_rater_marks_with_it(page, manager, project, campaign_of):
    sign_in(page, manager, f"/projects/{project.pk}/schemes/")
    assert_accessible(page)
    page.get_by_role("button", name="Copy MQM 2021").click()
    page.get_by_label("Name", exact=True).fill("House style")
    page.locator("[value=Other]").fill("")
    page.get_by_label("Group/Category").last.fill("Brand / <Slogan>")
    page.get_by_label("Key", exact=True).last.fill("M")
    page.get_by_label("Severity", exact=True).last.fill("Fatal")
    page.get_by_label("Weight").last.fill("50")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("The key “M” is there 2 times")
    page.locator("[value='Brand / <Slogan>']").locator("xpath=ancestor::tr").get_by_label("Key").fill("X")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("The scheme is saved.")).to_be_visible()
    assert_accessible(page)
    assert_fits_a_phone(page)

    scheme = Scheme.objects.get(name="House style")
    campaign = campaign_of("mqm", scheme=scheme)
    editor = Editor.start(page, campaign.participants.get().rater)
    editor.mark("Haus", "Alt+Shift+X")
    editor.mark(".", "p")
    editor.confirm()
    editor.saved()

    body = bodies(campaign)[0]
    assert labels(body) == [("Brand/<Slogan>", "fatal"), ("Fluency/Punctuation", "minor")]
    assert load_weights(scheme.weights).penalty(body["errors"]) == 50.1


def test_a_scheme_freezes_at_first_use_but_its_guidelines_can_be_clarified(manager, project, campaign_of):
    api = api_client(manager)
    url = api.post(f"/api/v1/projects/{project.pk}/schemes/", {"name": "Mine", "max_errors": None}).json()[
        "url"
    ]
    campaign = campaign_of("mqm", scheme=Scheme.objects.get(name="Mine"))

    assert api.patch(url, {"max_errors": 3}).status_code == api.delete(url).status_code == 409
    changed = api.patch(url, api.get(url).json() | {"guidelines": "Be strict."}).json()

    assert (changed["frozen"], changed["max_errors"]) == (True, None)
    work = (
        rater_client(campaign.participants.get().rater).get(f"/api/v1/campaigns/{campaign.pk}/work/").json()
    )
    assert work["guide"]["text"] == "Be strict."
    assert work["guide"]["notes"][0]["date"][:10] == changed["clarified_at"][:10]


def test_a_preset_takes_new_guidelines_in_its_page_and_keeps_its_categories(pages, manager, project):
    preset = preset_scheme(project)
    assert "Non-translation" in pages.get(f"/schemes/{preset.pk}/").text
    pages.post(f"/schemes/{preset.pk}/", {"name": preset.name, "guidelines": "One.\r\n\r\nTwo."})
    pages.post(f"/schemes/{preset.pk}/delete/")
    refused = api_client(manager).patch(f"/api/v1/schemes/{preset.pk}/", {"categories": [{"name": "Bad"}]})

    preset.refresh_from_db()
    assert (refused.status_code, len(preset.categories), preset.guidelines) == (409, 22, "One.\n\nTwo.")


def test_a_copy_keeps_the_name_of_its_weights_until_one_changes(project):
    for preset in project_schemes(project):
        scheme = copy_scheme(
            preset,
            {"severities": [{"name": "Major", "weight": 5}, {"name": "neutral", "weight": 0}]},
            by=None,
        )
        assert scheme.weights == preset.weights
        change_scheme(
            scheme,
            {"severities": [{"name": "major", "weight": 10}, {"name": "neutral", "weight": 0}]},
            by=None,
        )
        assert load_weights(scheme.weights).penalty([{"category": "Other", "severity": "major"}]) == 10


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"categories": []}, "1 to 150 categories"),
        ({"categories": [{"name": "A"}, {"name": "a"}]}, "“a” is there 2 times"),
        ({"categories": [{"name": "A/"}]}, "Group/Category"),
        ({"categories": [{"name": "A", "key": "ж"}]}, "letter from A to Z"),
        ({"categories": [{"name": "A", "whole": True, "side": "source"}]}, "cannot lie in the source"),
        ({"severities": [{"name": "minor", "weight": 1}]}, "Source error: its fixed severity"),
        ({"severities": [{"name": "very bad", "weight": 1}]}, "one short word"),
        ({"copy_of": 10**30}, "There is no scheme"),
    ],
)
def test_a_scheme_that_cannot_work_is_refused(manager, project, changes, message):
    answer = api_client(manager).post(f"/api/v1/projects/{project.pk}/schemes/", changes)

    assert answer.status_code == 400
    assert message in answer.json()["message"]
    assert not project.schemes.filter(preset="").exists()
