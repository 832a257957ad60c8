import pytest
from django.test import Client
from django.urls import reverse

from annotations.selectors.rater_status import rater_status
from annotations.workflow.campaigns import set_state
from annotations.workflow.next_task import take_next
from annotations.workflow.quality_control import generated_checks, known_answers
from tests.factories.campaigns import judge, judge_all
from tests.factories.raters import items_of, raters_of, teach


@pytest.fixture
def campaign(start):
    return start(raters=0, documents=3, assignment="pool")


@pytest.fixture
def open_link(api, campaign):
    def open_link(to=campaign, **terms):
        return api.put(reverse("api:campaign-crowd", args=[to.pk]), terms).json()["link"]

    return open_link


def enter(link, worker, browser=None):
    return (browser or Client()).post(link, {"worker_id": worker})


def work_through(campaign, rater):
    while take_next(campaign, rater):
        assert rater_status(campaign, rater).completion_code == ""
        judge_all(campaign, lambda item: {"score": 3})


def test_a_worker_does_their_share_and_gets_the_code(campaign, open_link):
    link = open_link(documents_each=2, completion_code="DONE7")
    assert 'value="W1"' in Client().get(link, {"PROLIFIC_PID": "W1"}).text
    assert raters_of(campaign) == []
    response = enter(link, " W1 ")
    [rater] = raters_of(campaign)
    assert (rater.worker_id, rater.group, response.url) == (
        "W1",
        "crowd",
        reverse("rater-link", args=[rater.token]),
    )
    work_through(campaign, rater)
    assert campaign.items_done == 8
    assert rater_status(campaign, rater).completion_code == "DONE7"
    set_state(campaign, "paused", by=None)
    assert rater_status(campaign, rater).completion_code == "DONE7"


def test_a_worker_with_one_document_still_meets_a_check(campaign, open_link):
    known_answers.add_known_answers(campaign, generated_checks.generate_checks(campaign, 3), by=None)
    enter(open_link(documents_each=1), "W1")
    [rater] = raters_of(campaign)
    work_through(campaign, rater)
    assert sorted(task.kind for task in rater.tasks.all()) == ["check", "work"]


def test_own_codes_differ_and_stand_in_the_export(campaign, open_link, api):
    link = open_link(documents_each=1)
    for worker in ("W1", "W2"):
        enter(link, worker)
    for rater in raters_of(campaign):
        work_through(campaign, rater)
    first, second = (rater_status(campaign, rater).completion_code for rater in raters_of(campaign))
    assert first != second
    assert f"W1,{first}," in api.get(reverse("api:campaign-pay", args=[campaign.pk])).text


def test_an_id_alone_does_not_lead_to_its_workers_link(campaign, open_link):
    link, own = open_link(), Client()
    personal = enter(link, "W1", own).url
    for same in ("W1", "w1"):
        refused = enter(link, same)
        assert "already started" in refused.text
        assert personal not in refused.text
    assert enter(link, "W1", own).url == personal
    assert "another worker id" in enter(link, "W2", own).text
    assert len(raters_of(campaign)) == 1


def test_another_campaigns_link_leads_to_a_known_worker_only_in_their_browser(start, open_link):
    own = Client()
    personal = enter(open_link(), "W1", own).url
    second, third = (open_link(start(raters=0, assignment="pool")) for _ in range(2))
    assert enter(second, "W1", own).url == personal
    assert enter(third, "W1").url != personal


def test_an_invited_raters_name_is_no_way_in(start, open_link, project):
    project.raters.create(name="W1", secret="invited")
    assert project.raters.get(name="W1").token not in enter(open_link(), "W1").url


def test_the_link_is_capped_and_can_be_closed(campaign, open_link, api):
    link = open_link(max_workers=1)
    enter(link, "W1")
    assert "all the workers" in enter(link, "W2").text
    api.delete(reverse("api:campaign-crowd", args=[campaign.pk]))
    assert open_link() != link
    assert Client().get(link).status_code == 404


def test_who_fails_the_test_gets_no_code_and_no_second_try(campaign, open_link):
    teach(campaign, "test", {"score": 0})
    link, own = open_link(completion_code="DONE7"), Client()
    enter(link, "W1", own)
    [rater] = raters_of(campaign)
    judge(items_of(campaign, rater, "test")[0], score=6)
    enter(link, "W1", own)
    now = rater_status(campaign, rater)
    assert (now.stage, now.completion_code) == ("failed", "")


def test_a_crowd_needs_a_pool(start, api):
    assert api.put(reverse("api:campaign-crowd", args=[start().pk]), {}).json()["code"] == "no_pool"


def test_the_page_opens_the_link_and_changes_its_terms(campaign, pages):
    url = reverse("campaign-raters", args=[campaign.pk])
    form = {"action": "crowd", "max_workers": 5, "group": "crowd"}
    link = pages.post(url, form, follow=True).context["crowd_link"]
    again = pages.post(url, form | {"max_workers": 9}, follow=True).context
    assert (again["crowd_link"], again["forms"]["crowd"].instance.max_workers) == (link, 9)
    assert pages.post(url, {"action": "close-crowd"}, follow=True).context["crowd_link"] is None


def test_nobody_joins_while_all_the_work_is_held(start, open_link):
    campaign = start(raters=0, documents=1, assignment="pool")
    link = open_link(campaign)
    enter(link, "W1")
    take_next(campaign, *raters_of(campaign))
    assert "all the workers" in enter(link, "W2").text
    campaign.tasks.update(claimed_at="2020-01-01T00:00Z")
    assert enter(link, "W2").status_code == 302
