"""A change to work reaches the campaigns that reuse it. These tests commit, as a server does."""

import pytest

from annotations.models.work import Recheck
from annotations.selectors.reports import holds_outdated_work
from annotations.workflow import campaigns, rechecks, staffing
from annotations.workflow.campaigns import set_state
from tests.factories.campaigns import judge, judge_all, make_campaign, make_raters
from tests.factories.exports import exported_rows, reported_scores

pytestmark = pytest.mark.django_db(transaction=True)
CARELESS = {"post_edit": "Egal"}


@pytest.fixture
def first(version):
    campaign = make_campaign([version()])
    judge_all(campaign, lambda item: CARELESS)
    return campaign


def author_of(campaign):
    return campaign.participants.earliest("pk").rater


def progress(campaign):
    campaign.refresh_from_db()
    return campaign.progress


def is_current(api, campaign):
    return api.get(f"/api/v1/campaigns/{campaign.pk}/report/").json()["current"]


def test_an_exclusion_opens_reused_items_at_once_and_can_be_undone(api, first, version):
    second = make_campaign([version()])
    assert reported_scores(api, second) == {("A", "1"): 400}
    staffing.leave_out(first, author_of(first), by=None)
    assert progress(second) == {"items": 12, "done": 0, "reused": 0, "to_do": 12}
    assert (exported_rows(api, second), is_current(api, second)) == ([], False)
    assert reported_scores(api, second) == {}

    judge(second.items.open().earliest("segment"), post_edit="Satz 0 alt.")
    staffing.bring_back(first, author_of(first), by=None)
    assert progress(second) == {"items": 13, "done": 13, "reused": 12, "to_do": 0}


def test_a_correction_reaches_the_other_campaign_with_its_save(api, first, version):
    second = make_campaign([version()])
    judge(first.items.earliest("segment"), post_edit="Besser.")
    assert exported_rows(api, second)[0]["post_edit"] == "Besser."


def test_a_closed_campaign_keeps_its_numbers_and_says_so_until_it_is_reopened(api, first, version):
    second = make_campaign([version()])
    set_state(second, "closed", by=None)
    staffing.leave_out(first, author_of(first), by=None)
    assert (reported_scores(api, second), holds_outdated_work(second)) == ({("A", "1"): 400}, True)
    staffing.bring_back(first, author_of(first), by=None)
    assert not holds_outdated_work(second)
    staffing.leave_out(first, author_of(first), by=None)
    set_state(second, "open", by=None)
    assert (reported_scores(api, second), holds_outdated_work(second)) == ({}, False)


def test_a_large_exclusion_runs_in_batches_that_a_worker_finishes_after_a_crash(
    api, project, first, version, monkeypatch
):
    second = make_campaign([version()])
    staffing.add_raters(first, make_raters(project), by=None)
    assert reported_scores(api, first) == reported_scores(api, second)
    monkeypatch.setattr(rechecks, "BATCH", 5)
    with monkeypatch.context() as crashed:
        crashed.setattr(rechecks, "run_rechecks", lambda *_, **__: None)
        staffing.leave_out(first, author_of(first), by=None)
    assert (progress(first)["done"], progress(second)["done"]) == (7, 12)
    assert not is_current(api, first)
    assert not is_current(api, second)
    assert reported_scores(api, first) == reported_scores(api, second) == {}
    assert progress(first) == progress(second) == {"items": 12, "done": 0, "reused": 0, "to_do": 12}
    assert not Recheck.objects.exists()


def test_closing_takes_in_the_changes_that_are_on_their_way(api, first, version, monkeypatch):
    second = make_campaign([version()])
    with monkeypatch.context() as delayed:
        delayed.setattr(rechecks, "run_rechecks", lambda *_, **__: None)
        staffing.leave_out(first, author_of(first), by=None)
    set_state(second, "closed", by=None)
    assert (reported_scores(api, second), holds_outdated_work(second)) == ({}, False)


def test_work_that_is_left_out_while_a_campaign_is_planned_is_not_reused(first, version, monkeypatch):
    make_plan = campaigns.make_plan

    def plan_and_be_overtaken(*arguments):
        plan = make_plan(*arguments)
        staffing.leave_out(first, author_of(first), by=None)
        return plan

    monkeypatch.setattr(campaigns, "make_plan", plan_and_be_overtaken)
    assert progress(make_campaign([version()])) == {"items": 12, "done": 0, "reused": 0, "to_do": 12}
