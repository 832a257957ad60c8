"""The report, the explorer, studies and exports give one answer, and a closed report says what is so."""

import pytest

from annotations.models.jobs import Job
from annotations.results.studies.loading import load
from annotations.results.studies.sources import sources_of
from annotations.workflow import staffing
from annotations.workflow.campaigns import set_state
from annotations.workflow.people.raters import change_rater
from annotations.workflow.rechecks import run_rechecks
from annotations.workflow.rescoring import set_profile
from annotations.workflow.reviews import start_review
from annotations.workflow.revisions import mark_reports_stale
from tests.factories.campaigns import judge, judge_all, make_campaign, make_raters
from tests.factories.corpus import make_output
from tests.factories.exports import exported_rows, fetch_report, reported_scores, scores_from_export
from tests.factories.reports import error, make_marked, make_outputs, refreshed
from tests.harness.background import run_background


def get(api, campaign, rest, **query):
    return api.get(f"/api/v1/campaigns/{campaign.pk}/{rest}", query)


def system_score(api, campaign, **query):
    return b"".join(get(api, campaign, "export/sys.score", **query).streaming_content).decode()


def explored(api, campaign, **query):
    return [system["score"] for system in get(api, campaign, "segments/", **query).json()["systems"]]


@pytest.fixture
def grouped(project):
    """The professional gives 10 and the crowd worker 90."""
    raters = [*make_raters(project, group="pro"), *make_raters(project, group="crowd")]
    campaign = make_campaign(make_outputs(project, "A", 2), "da", raters, raters_per_item=2)
    judge_all(campaign, lambda item: {"score": 10 if item.rater.group == "pro" else 90})
    return campaign


def test_swapping_groups_in_a_closed_campaign_adds_a_final_report_and_keeps_the_first(api, grouped):
    set_state(grouped, "closed", by=None)
    first = fetch_report(api, grouped)["id"]
    for rater in grouped.project.raters.all():
        change_rater(rater, name=rater.name, group="crowd" if rater.group == "pro" else "pro", by=None)
    assert (
        reported_scores(api, grouped, group="pro")
        == scores_from_export(api, grouped, "pro")
        == {("A", "1"): 90}
    )
    assert explored(api, grouped, group="pro") == [90]
    assert get(api, grouped, "report/", report=first, group="pro").json()["systems"][0]["score"] == 10
    assert grouped.reports.filter(final=True).count() == 2
    saved = {(row["group"], row["group_at_save"], row["score"]) for row in exported_rows(api, grouped)}
    assert saved == {("pro", "crowd", 90), ("crowd", "pro", 10)}


def test_reviewed_work_stays_with_its_own_rater_and_group(api, project, grouped):
    pro, [reviewer] = project.raters.get(group="pro"), make_raters(project, group="crowd")
    start_review(grouped, grouped.items.filter(rater=pro), [reviewer], by=None)
    judge_all(grouped, lambda item: {"score": 30})
    assert reported_scores(api, grouped, group="pro") == {("A", "1"): 30}
    assert explored(api, grouped, group="pro") == explored(api, grouped, rater=pro.pk) == [30]
    assert explored(api, grouped, group="crowd") == [90]
    assert system_score(api, grouped, rater=pro.pk) == "A\t30.0\n"
    [output] = load(sources_of(project)[f"campaign:{grouped.pk}:pro"]).outputs
    assert output.values.tolist() == [30, 30]


def test_a_score_file_has_the_saves_that_no_refresh_has_seen(api, grouped):
    assert reported_scores(api, grouped) == {("A", "1"): 50}
    judge(grouped.items.filter(rater__group="pro").earliest("pk"), score=50)
    assert system_score(api, grouped) == "A\t60.0\n"


def test_the_refresh_starts_bleu_and_each_final_report_keeps_its_own(api, project):
    def bleu(**query):
        [system] = get(api, campaign, "report/", **query).json()["systems"]
        return (metrics := system["test_sets"][0]["metrics"]) and round(metrics["whole"]["bleu"])

    def add_reference(name, texts):
        make_output(test_set, name, texts, kind="human")
        mark_reports_stale(project.campaigns.all())

    campaign = make_marked(project, {"A": [error()]}, segments=2)
    test_set = project.test_sets.get()
    set_state(campaign, "closed", by=None)
    first = fetch_report(api, campaign)["id"]
    add_reference("far", ["ganz und gar anders"] * 2)
    jobs = Job.objects.count()
    assert (bleu(), Job.objects.count()) == (None, jobs)
    run_background()
    assert (fetch_report(api, campaign)["id"], bleu()) == (first, 0)

    set_profile(
        campaign,
        {"weights": [{"severity": name, "weight": 2} for name in campaign.scheme.severities]},
        [],
        by=None,
    )
    add_reference("near", [f"A sagt Satz {n}" for n in range(2)])
    run_background()
    assert fetch_report(api, campaign)["id"] != first
    assert (bleu(report=first), bleu()) == (0, 100)


@pytest.fixture
def reusing(project):
    """A campaign, and one that reuses all its work."""
    [output] = make_outputs(project, "A", 2)
    first = make_campaign([output])
    judge_all(first)
    return first, make_campaign([output], name="Round 2")


def leave_out_the_author(first, second):
    staffing.leave_out(first, first.participants.get().rater, by=None)
    run_rechecks(second.pk)


def test_a_closed_campaign_says_that_its_reused_work_has_changed(api, pages, reusing):
    first, second = reusing
    set_state(second, "closed", by=None)
    assert fetch_report(api, second)["holds_outdated_work"] is False
    page = f"/campaigns/{second.pk}/"
    seen = {"X-Seen": pages.get(page).context["stamp"]}
    assert pages.get(page, headers=seen).status_code == 204

    leave_out_the_author(first, second)
    assert pages.get(page, headers=seen).status_code == 200
    for rest in ("", "analysis/", "agreement/", "segments/", "report.html"):
        assert "Reopen the campaign" in pages.get(page + rest).text
    report = fetch_report(api, second)
    assert report["holds_outdated_work"] is True
    assert "Reopen the campaign" in report["notes"][-1]
    set_state(second, "open", by=None)
    assert fetch_report(api, second)["holds_outdated_work"] is False


def test_an_open_page_hears_that_its_report_is_no_longer_current(pages, grouped):
    refreshed(grouped)
    page = f"/campaigns/{grouped.pk}/"
    seen = {"X-Seen": pages.get(page).context["stamp"]}
    grouped.rechecks.create(text_key="any")
    assert "A newer report is on its way" in pages.get(page, headers=seen).text


def test_a_rater_left_out_elsewhere_is_counted_as_left_out(api, reusing):
    leave_out_the_author(*reusing)
    for campaign in reusing:
        assert "Left out: the work of 1 rater." in fetch_report(api, campaign)["notes"]
