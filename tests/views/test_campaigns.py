import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.factories.campaigns import judge_all, make_campaign, make_raters
from tests.harness.browser import sign_in

SETUP = {
    "protocol": "post-edit",
    "new_raters": "Editor 1\r\n\r\nEditor 2",
    "raters_per_item": 1,
    "unit": "all",
    "seed": 1,
    "assignment": "advance",
    "shows": "source",
}


def text(response):
    return " ".join(response.text.split())


def test_the_form_shows_the_cost_and_then_starts_the_campaign_with_new_raters(pages, project, version):
    url, form = reverse("new-campaign", args=[project.pk]), SETUP | {"outputs": [version().pk]}
    assert "12 <small>items, 36 words" in text(pages.post(url, form, headers={"HX-Request": "true"}))
    assert not project.raters.exists()
    started = pages.post(url, form)
    campaign = project.campaigns.get()
    assert started.url == reverse("campaign-raters", args=[campaign.pk])
    assert sorted(campaign.participants.values_list("rater__name", flat=True)) == ["Editor 1", "Editor 2"]


def test_a_refused_setup_says_why_and_makes_no_raters(pages, project, version):
    form = SETUP | {"outputs": [version().pk], "unit": "segments", "size": 50}
    assert "has 12 segments that fit" in text(pages.post(reverse("new-campaign", args=[project.pk]), form))
    assert not project.raters.exists()


def test_adding_a_version_shows_its_cost_first_and_then_what_is_left(pages, version):
    campaign = make_campaign([version()])
    judge_all(campaign)
    url, second = reverse("campaign-outputs", args=[campaign.pk]), {"output": version(2, 5).pk}
    assert "10 <small>items, 30 words" in text(pages.get(url, second))
    assert campaign.campaign_outputs.count() == 1
    assert "Added A, version 2: 10 reused, 2 left to do." in text(pages.post(url, second, follow=True))


def test_segments_are_taken_out_and_put_back(pages, news, version):
    campaign = make_campaign([version()])
    form = {"document": news.documents.first().pk, "reason": "<b>Spam</b>", "next": "//elsewhere.example/"}
    shown = pages.post(reverse("campaign-take-out", args=[campaign.pk]), form, follow=True)
    assert shown.redirect_chain == [(reverse("campaign-sample", args=[campaign.pk]), 302)]
    assert text(shown).count("&lt;b&gt;Spam") == 4
    assert "Put 4 segments back" in text(
        pages.post(reverse("campaign-put-back", args=[campaign.pk]), form, follow=True)
    )


def test_a_review_starts_from_a_link_to_one_segment(pages, project, news, version):
    campaign = make_campaign([version()])
    judge_all(campaign)
    url = f"{reverse('campaign-reviews', args=[campaign.pk])}?segment={news.segments.first().pk}"
    assert "Start a review of 1 judgement" in text(pages.get(url))
    assert "Asked for 1 review," in text(
        pages.post(url, {"reviewers": make_raters(project)[0].pk}, follow=True)
    )


def test_a_campaign_is_paused_and_renamed(pages, version):
    campaign = make_campaign([version()])
    url = reverse("campaign-settings", args=[campaign.pk])
    pages.post(url, {"state": "paused"})
    pages.post(url, {"name": "Spring"})
    campaign.refresh_from_db()
    assert (campaign.state, campaign.name) == ("paused", "Spring")


@pytest.fixture
def light(version):
    """Finished work under guidelines of its own."""
    campaign = make_campaign([version()], name="Light", guidelines="Edit lightly.")
    judge_all(campaign)
    return campaign


def test_a_new_campaign_reuses_offered_work_only_once_it_is_ticked(light, version, project, manager, page):
    sign_in(page, manager, f"{reverse('new-campaign', args=[project.pk])}?outputs={version(2, 5).pk}")
    offer, cost = page.get_by_label("Reuse Light: 10 items, 30 words"), page.locator("aside")
    expect(offer).not_to_be_checked()
    expect(cost).to_contain_text("12 items, 36 words")
    offer.check()
    expect(cost).to_contain_text("2 items, 6 words")
    # Refused, as there is no rater.
    page.get_by_role("button", name="Start the campaign").click()
    expect(page.get_by_role("alert")).to_contain_text("There is no rater")
    expect(offer).to_be_checked()
    page.get_by_label("Raters per item").fill("0")
    expect(offer).to_have_count(0)
    page.get_by_label("Raters per item").fill("1")
    expect(offer).to_be_checked()
    page.get_by_label("New raters").fill("Editor")
    page.get_by_text("Guidelines", exact=True).click()
    page.get_by_label("What raters read").fill("Edit fully.")
    page.get_by_role("button", name="Start the campaign").click()
    expect(page.get_by_text("The campaign is open.")).to_be_visible()
    started = project.campaigns.latest("pk")
    assert (started.guidelines, started.reuse_from, started.items_reused) == ("Edit fully.", [light.pk], 10)


def test_a_further_output_reuses_offered_work_once_it_is_ticked(light, version, manager, page):
    campaign = make_campaign([version(*range(12), system="B")])
    sign_in(page, manager, f"{reverse('campaign-outputs', args=[campaign.pk])}?output={version(2, 5).pk}")
    page.get_by_label("Reuse Light: 10 items, 30 words").check()
    expect(page.locator("#cost dd").nth(1)).to_have_text("10 items, 30 words")
    page.get_by_role("button", name="Add to the campaign").click()
    expect(page.get_by_text("10 reused")).to_be_visible()


def test_any_campaign_can_withhold_its_work(pages, light, version):
    url = reverse("campaign-settings", args=[light.pk])
    assert "Withhold them" in text(pages.get(url))
    assert "Let them be reused" in text(pages.post(url, {"reusable": "no"}, follow=True))
    assert make_campaign([version()], guidelines="Edit lightly.").items_reused == 0
