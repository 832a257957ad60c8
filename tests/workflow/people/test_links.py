import pytest
from django.urls import reverse

from annotations.web.access import rater_for
from annotations.workflow import staffing
from tests.factories.api import api_client
from tests.factories.campaigns import judge_all
from tests.factories.raters import raters_of


@pytest.fixture
def made(api, project):
    return api.post(reverse("api:project-raters", args=[project.pk]), {"name": "Editor 1"}).json()


def test_a_new_rater_has_a_link_and_a_token(made):
    assert rater_for(made["token"]).pk == made["id"]
    assert made["link"] == f"http://testserver{reverse('rater-link', args=[made['token']])}"


def test_a_revoked_link_stays_dead_after_a_new_one_is_made(api, made):
    url = reverse("api:rater-link", args=[made["id"]])
    api.delete(url)
    assert rater_for(made["token"]) is None
    assert api.get(made["url"]).json()["link"] is None
    assert rater_for(api.post(url).json()["token"]).pk == made["id"]
    assert rater_for(made["token"]) is None


def test_a_token_that_may_only_read_is_shown_no_link(manager, made):
    seen = api_client(manager, scope="read").get(made["url"]).json()
    assert (seen["name"], seen["link"], seen["token"]) == ("Editor 1", None, None)


def test_links_are_made_in_bulk_and_stay_text_in_a_spreadsheet(pages, project):
    url = reverse("project-raters", args=[project.pk])
    pages.post(url, {"names": "=1+1\r\n\r\n Rater  1 \r\n", "count": 2, "group": "crowd"})
    pages.post(url, {"count": 1, "group": "Crowd"})
    rows = [line.split(",") for line in pages.get(url, {"download": "links.csv"}).text.splitlines()[1:]]
    assert [name for name, _, _ in rows] == ["'=1+1", "Rater 1", "Rater 2", "Rater 3", "Rater 4"]
    assert {group for _, group, _ in rows} == {"crowd"}
    assert len({link for _, _, link in rows}) == 5


@pytest.mark.parametrize("body", [{"names": ["B", "Editor 1"]}, {"names": ["B", "B"]}, {}, {"count": 1001}])
def test_a_bad_list_of_names_adds_nobody(api, project, made, body):
    assert api.post(reverse("api:raters-in-bulk", args=[project.pk]), body).status_code == 400
    assert project.raters.count() == 1


def test_a_change_of_group_makes_reports_stale(start, api):
    campaign = start()
    before = campaign.revision
    changed = api.patch(
        reverse("api:rater", args=[raters_of(campaign)[0].pk]), {"group": "professional"}
    ).json()
    campaign.refresh_from_db()
    assert (changed["name"], changed["group"]) == ("Rater 1", "professional")
    assert campaign.revision > before


def test_an_anonymous_rater_leaves_work_and_no_name(start, pages, project, manager):
    campaign = start()
    [rater] = raters_of(campaign)
    url = reverse("rater", args=[rater.pk])
    pages.post(url, {"name": "Secret name"})
    project.raters.update(worker_id="W77")
    judge_all(campaign, lambda item: {"score": 3})
    rater.refresh_from_db()
    staffing.remove_rater(campaign, rater, by=manager)
    pages.post(url, {"action": "anonymise"})

    assert rater_for(rater.token) is None
    assert list(project.raters.values_list("name", "worker_id")) == [("Anonymous 1", "")]
    assert not project.audit_entries.filter(action__contains="Secret").exists()
    assert campaign.items.scored().count() == 8
