import csv
import io
from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from annotations.masks import mask
from annotations.progress import tallies
from annotations.progress.raters import campaign_progress
from annotations.workflow import staffing
from annotations.workflow.campaigns import add_output
from annotations.workflow.planning.sampling import SampleDesign
from tests.factories.api import all_results, rater_client
from tests.factories.campaigns import judge, judge_all, make_raters
from tests.factories.corpus import make_output
from tests.factories.raters import WORDS_EACH, items_of, raters_of, teach
from tests.harness.background import run_background


def pay_rows(api, campaign, **period):
    text = api.get(reverse("api:campaign-pay", args=[campaign.pk]), period).content.decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def progress_of(campaign):
    campaign.refresh_from_db()
    return campaign_progress(campaign)


def test_reused_work_counts_once_and_a_correction_adds_only_its_time(start, api):
    campaign = start("post-edit")
    [rater] = raters_of(campaign)
    judge_all(campaign, seconds=45)
    judge(items_of(campaign, rater)[0], 360, post_edit="Better")
    first = campaign.campaign_outputs.get().output
    texts = [line.translation.text for line in first.lines.order_by("segment")]
    add_output(campaign, make_output(first.test_set, "System 0", ["Changed", *texts[1:]]), by=None)

    [listed] = all_results(api, reverse("api:campaign-raters", args=[campaign.pk]))
    figures = listed["progress"]
    assert [figures[name] for name in ("judged", "reused", "to_do", "active_seconds")] == [8, 7, 1, 720]
    assert figures["words_per_hour"] == pytest.approx(8 * WORDS_EACH / 0.2)
    assert figures["hours_to_do"] == pytest.approx(0.025)
    assert pay_rows(api, campaign) == [
        {"Rater": "Rater 1", "Group": "", "Status": "", "Items": "8", "Words": "56", "Hours": "0.2"}
    ]


def test_the_raters_figures_add_up_to_the_campaigns(start):
    campaign = start(raters=3, documents=3, raters_per_item=3)
    first, second, _ = raters_of(campaign)
    for item in items_of(campaign, first)[:5] + items_of(campaign, second)[:2]:
        judge(item, score=3)
    staffing.leave_out(campaign, second, by=None)
    progress = progress_of(campaign)
    assert (
        progress.total.judged
        == sum(one.judged for one in progress.raters.values())
        == campaign.items_done
        == 5
    )
    assert progress.in_pool == 12
    assert sum(one.to_do for one in progress.raters.values()) + 12 == campaign.items_to_do


def test_practice_and_left_out_work_are_still_paid(start, api, project):
    campaign = start()
    [rater] = raters_of(campaign)
    project.raters.update(name="=cmd()")
    teach(campaign, "practice", {"score": 0})
    judge(items_of(campaign, rater, "practice")[0], 36, score=0)
    judge(items_of(campaign, rater)[0], 72, score=0)
    staffing.leave_out(campaign, rater, by=None)
    [row] = pay_rows(api, campaign)
    assert [row[name] for name in ("Rater", "Status", "Words", "Hours")] == [
        "'=cmd()",
        "left out",
        "12",
        "0.03",
    ]
    assert (row["Work: Words"], row["Practice, test and checks: Hours"]) == ("7", "0.01")


def test_a_period_holds_both_of_its_days(start, api):
    campaign = start()
    moments = ["2024-02-29T23:59Z", "2024-03-01T00:00Z", "2024-03-31T23:59Z", "2024-04-01T00:00Z"]
    for item, moment in zip(items_of(campaign, *raters_of(campaign)), moments, strict=False):
        campaign.judgements.filter(pk=judge(item, score=3).pk).update(created_at=moment)
    assert pay_rows(api, campaign, since="2024-03-01", until="2024-03-31")[0]["Items"] == "2"
    assert pay_rows(api, campaign, since="2024-03-01")[0]["Items"] == "3"
    assert pay_rows(api, campaign, until="2024-02-29")[0]["Items"] == "1"


def test_untimed_work_has_no_speed(start, api):
    campaign = start()
    judge_all(campaign, lambda item: {"score": 3}, seconds=None)
    assert progress_of(campaign).total.words_per_hour is None
    assert pay_rows(api, campaign)[0]["Hours"] == ""


def test_a_timed_correction_of_untimed_work_is_paid_and_adds_nothing_to_a_speed(start, api):
    campaign = start()
    timed, untimed, *_ = items_of(campaign, *raters_of(campaign))
    judge(timed, 36, score=3)
    judge(untimed, None, score=3)
    untimed.refresh_from_db()
    judge(untimed, 2, score=4)
    total = progress_of(campaign).total
    assert (total.active_seconds, total.words_per_hour) == (38, pytest.approx(100 * WORDS_EACH))
    assert pay_rows(api, campaign)[0]["Hours"] == "0.011"


def test_the_expected_end_follows_the_pace_since_the_first_save(start):
    campaign = start(documents=4)
    for item in items_of(campaign, *raters_of(campaign))[:8]:
        judge(item, score=3)
    campaign.judgements.update(created_at=timezone.now() - timedelta(days=2))
    wait = progress_of(campaign).total.expected_end - timezone.now()
    assert wait / timedelta(days=1) == pytest.approx(2, abs=0.01)


def test_a_rater_far_faster_than_the_rest_is_pointed_out(start):
    campaign = start(raters=3, raters_per_item=3)
    for rater, seconds in zip(raters_of(campaign), (20, 30, 2), strict=True):
        for item in items_of(campaign, rater):
            judge(item, seconds, score=3)
    progress = progress_of(campaign)
    assert [progress.raters[rater.pk].too_fast for rater in raters_of(campaign)] == [False, False, True]


def test_translating_from_nothing_is_paid_in_columns_of_its_own(start, api):
    campaign = start(
        "post-edit", documents=4, design=SampleDesign(unit="documents", size=2, scratch_share=0.5)
    )
    judge_all(campaign, lambda item: {"post_edit": "Text"})
    [row] = pay_rows(api, campaign)
    assert [row[name] for name in ("Words", "Work: Words", "From nothing: Words")] == ["84", "56", "28"]


def test_a_large_campaign_is_counted_by_a_worker_and_its_pay_is_exact_meanwhile(
    start, api, pages, monkeypatch
):
    monkeypatch.setattr(tallies, "COUNTED_AT_ONCE", 0)
    campaign = start()
    [rater] = raters_of(campaign)
    first, second, *_ = items_of(campaign, rater)
    judge(first, 36, score=3)
    waiting = pages.get(reverse("campaign-raters", args=[campaign.pk])).text
    assert "counting" in waiting
    assert rater.token in waiting
    run_background()
    judge(second, 36, score=3)

    stale = progress_of(campaign)
    assert (stale.current, stale.total.judged) == (False, 1)
    assert pay_rows(api, campaign)[0]["Hours"] == "0.02"
    run_background()
    fresh = progress_of(campaign)
    assert (fresh.current, fresh.total.judged, fresh.total.active_seconds) == (True, 2, 72)
    assert campaign.project.jobs.count() == 1


def test_queries_do_not_grow_with_the_raters(start, api, pages, project):
    campaign = start(raters=2)

    def queries():
        with CaptureQueriesContext(connection) as captured:
            pages.get(reverse("campaign-raters", args=[campaign.pk]))
            pages.get(reverse("project-raters", args=[project.pk]))
            pages.get(reverse("campaign-pay", args=[campaign.pk]))
            api.get(reverse("api:campaign-raters", args=[campaign.pk]))
        return len(captured)

    few = queries()
    staffing.add_raters(campaign, make_raters(project, 10), by=None)
    assert queries() == few


def test_a_count_that_fails_shows_its_error(start, pages, monkeypatch):
    monkeypatch.setattr(tallies, "COUNTED_AT_ONCE", 0)
    monkeypatch.setattr(tallies, "count_items", lambda campaign: 1 / 0)
    url = reverse("campaign-raters", args=[start().pk])
    pages.get(url)
    run_background()
    assert "ZeroDivisionError" in pages.get(url).text


def test_time_on_a_skipped_item_is_paid_once_and_adds_no_words(start, api):
    campaign = start()
    [rater] = raters_of(campaign)
    judged, skipped, *_ = items_of(campaign, rater)
    judge(judged, 36, score=3)
    skip = {"id": uuid4(), "type": "skip", "text": "Not English", "seconds": 72}
    for _ in range(2):
        rater_client(rater).post(f"/api/v1/items/{mask(skipped.pk)}/notes/", skip)

    figures = progress_of(campaign).raters[rater.pk]
    assert (figures.active_seconds, figures.words_per_hour) == (108, pytest.approx(100 * WORDS_EACH))
    [row] = pay_rows(api, campaign)
    assert [row[name] for name in ("Items", "Words", "Hours", "Skipped: Hours")] == ["1", "7", "0.03", "0.02"]


def test_a_vanishing_time_gives_no_speed(start, api):
    campaign = start()
    [rater] = raters_of(campaign)
    url = f"/api/v1/items/{mask(items_of(campaign, rater)[0].pk)}/judgement/"
    rater_client(rater).put(url, {"id": uuid4(), "score": 3, "seconds": 5e-324})
    total = api.get(f"/api/v1/campaigns/{campaign.pk}/progress/").json()["total"]
    assert (total["judged"], total["words_per_hour"]) == (1, None)
