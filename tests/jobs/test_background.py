import threading
from datetime import timedelta

import pytest
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from annotations.jobs import refreshes, runner, sweep
from annotations.jobs.locks import exclusively
from annotations.jobs.registry import JOBS
from annotations.models.jobs import Heartbeat, Job, Refresh
from annotations.results.compute import refresh
from annotations.selectors.reports import refresh_error, stale_campaigns
from annotations.workflow import jobs
from scoring.errors import InputError
from tests.factories.api import api_client
from tests.factories.campaigns import judge, make_campaign
from tests.factories.corpus import make_output, make_test_set
from tests.harness.background import run_background


class Killed(BaseException):
    """Ends a task as a dying process would: with nothing written afterwards."""


def double(job, number):
    return 2 * number


def fail(job, kind):
    raise {"input": InputError("Line 3 is empty."), "bug": KeyError("x"), "database": OperationalError()}[
        kind
    ]


def add_rater_and_die(job):
    with transaction.atomic():
        job.project.raters.create(name=f"Rater {job.attempts}")
        jobs.finish(job, "added")
    raise Killed


def die(*arguments):
    raise Killed


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    for function in (double, fail, add_rater_and_die, die):
        monkeypatch.setitem(JOBS, function.__name__, function)


@pytest.fixture
def campaigns(project):
    output = make_output(make_test_set(project, ["One.", "Two."]), "A", ["Eins.", "Zwei."])
    return [make_campaign([output], "da") for _ in range(2)]


def test_a_job_gives_its_result_to_the_api(manager, project):
    job = jobs.start_job("double", project, by=manager, number=21)
    api, url = api_client(manager), f"/api/v1/jobs/{job.pk}/"
    assert api.get(url).json()["state"] == "working"
    run_background()
    assert api.get(url).json().items() >= {"state": "ready", "result": 42, "progress": 1}.items()
    assert jobs.find_job("double", project, number=21) == job
    assert jobs.find_job("double", project, number=22) is None


@pytest.mark.parametrize(("kind", "error"), [("input", "Line 3 is empty."), ("bug", "An internal error")])
def test_a_failed_job_says_why(project, kind, error):
    jobs.start_job("fail", project, by=None, kind=kind)
    run_background()
    assert Job.objects.get(state="failed").error.startswith(error)


def test_a_job_that_lost_the_database_is_offered_again(project):
    job = jobs.start_job("fail", project, by=None, kind="database")
    with pytest.raises(OperationalError):
        runner.run_job(job.pk)
    assert sweep.due_jobs() == [(job.pk,)]


def test_a_job_killed_after_its_commit_is_not_done_again(project):
    job = jobs.start_job("add_rater_and_die", project, by=None)
    with pytest.raises(Killed):
        runner.run_job(job.pk)
    runner.run_job(job.pk)
    assert project.raters.count() == 1


def test_a_job_that_kills_every_worker_is_given_up(project):
    jobs.start_job("die", project, by=None)
    for _ in range(runner.MAX_ATTEMPTS):
        with pytest.raises(Killed):
            run_background()
    run_background()
    assert Job.objects.get().error == runner.INTERRUPTED


def test_work_in_hand_elsewhere_is_left_alone(transactional_db, project):
    job = jobs.start_job("double", project, by=None, number=1)

    def other_worker():
        runner.run_job(job.pk)
        connection.close()

    with exclusively(f"job-{job.pk}"):
        thread = threading.Thread(target=other_worker)
        thread.start()
        thread.join()
    assert Job.objects.get().attempts == 0


def test_a_failing_refresh_shows_its_error_and_holds_up_no_other(campaigns, pages, monkeypatch):
    broken, sound = campaigns
    real = refresh.refresh_report
    with monkeypatch.context() as patch:
        patch.setattr(refresh, "refresh_report", lambda pk: {sound.pk: real}[pk](pk))
        patch.setattr(sweep, "QUIET", 0)
        patch.setattr(refreshes, "SHORTEST_REST", 60)
        run_background()
        assert list(stale_campaigns()) == [broken]
        assert sweep.DueRefreshes()() == []
    assert "KeyError" in pages.get(broken.get_absolute_url()).text
    assert "1 failed last time" in pages.get("/status/").text
    run_background()
    assert refresh_error(broken.pk) == ""
    assert not stale_campaigns()


def test_a_refresh_that_kills_its_worker_comes_to_show_an_error(campaigns, monkeypatch):
    monkeypatch.setattr(refresh, "refresh_report", die)
    for _ in range(refreshes.SUSPECT_ATTEMPTS):
        with pytest.raises(Killed):
            refreshes.run_refresh(campaigns[0].pk, 0)
    refreshes.run_refresh(campaigns[0].pk, 0)
    assert refresh_error(campaigns[0].pk) == refreshes.CUT_OFF


def test_a_resting_campaign_is_refreshed_once_its_saves_pause(campaigns, monkeypatch):
    run_background()
    Refresh.objects.update(rest_until=timezone.now() + timedelta(minutes=1))
    due, item, clock = sweep.DueRefreshes(), campaigns[0].items.first(), [0]
    monkeypatch.setattr(sweep.time, "monotonic", lambda: clock[0])
    for score in range(3):
        judge(item, score=score)
        clock[0] += sweep.QUIET
        assert due() == []
    clock[0] += 2 * sweep.QUIET
    assert due() == [(campaigns[0].pk, 1)]


def test_a_second_message_for_one_turn_makes_no_second_refresh(campaigns):
    refreshes.run_refresh(campaigns[0].pk, 0)
    judge(campaigns[0].items.first(), score=1)
    refreshes.run_refresh(campaigns[0].pk, 0)
    assert campaigns[0] in stale_campaigns()


def test_the_status_page_counts_only_workers_heard_from_lately(campaigns, pages):
    now = timezone.now()
    Heartbeat.objects.create(worker="here:1", queue="reports", seen_at=now)
    Heartbeat.objects.create(worker="here:2", queue="jobs", seen_at=now - timedelta(minutes=5))
    page = pages.get("/status/").text
    assert "1 for reports and 0 for imports" in page
    assert "2 reports and 0 jobs" in page
