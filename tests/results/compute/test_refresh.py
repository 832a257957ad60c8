"""How a report comes to be stored."""

from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotations.models.reports import StoredScores
from annotations.results.compute import refresh
from annotations.results.scores import snapshot
from annotations.results.stored import read_report
from annotations.workflow.campaigns import rename, set_state
from annotations.workflow.rescoring import set_profile
from scoring.ter import engine
from tests.factories.campaigns import judge, judge_all, make_campaign
from tests.factories.reports import error, make_marked, make_outputs, refreshed


@pytest.mark.parametrize("protocol", ["mqm", "post-edit"])
def test_refreshing_save_by_save_gives_the_report_of_a_full_recomputation(project, protocol):
    random = Random(3)
    campaign = make_campaign(make_outputs(project, "AB", 2), protocol, 2, raters_per_item=2)
    items = list(campaign.items.order_by("pk"))
    marks = [error(), error("minor", "Style/Awkward", 2, 6), error("minor", "Fluency/Punctuation", 1, 3)]
    for item in [*random.sample(items, len(items)), *random.sample(items, 4)]:
        words = random.sample(item.translation.text.split(), 3)
        judge(item, errors=random.sample(marks, random.randrange(4)), post_edit=" ".join(words))
        stepwise = refreshed(campaign).row
    expected = stepwise.data, stepwise.details
    StoredScores.objects.all().delete()
    whole = refreshed(campaign).row
    assert (whole.data, whole.details) == expected


def test_a_slow_refresh_does_not_overwrite_a_newer_report(project, monkeypatch):
    campaign = make_marked(project, {"A": [error()]}, segments=1)
    older = snapshot.read_snapshot(campaign.pk)
    judge(campaign.items.get(), errors=[])
    refreshed(campaign)
    monkeypatch.setattr(refresh, "read_snapshot", lambda _: older)
    reading = refreshed(campaign)
    assert (reading.current, reading.standings[0].score) == (True, 0)


def test_a_save_during_the_snapshot_neither_waits_nor_is_half_seen(transactional_db, project, monkeypatch):
    campaign = make_marked(project, {"A": [error()]}, segments=1)
    outputs_of = snapshot.outputs_of

    def save():
        judge(campaign.items.get(), errors=[])
        connection.close()

    def save_meanwhile(found):
        with ThreadPoolExecutor(1) as pool:
            pool.submit(save).result(timeout=10)
        return outputs_of(found)

    monkeypatch.setattr(snapshot, "outputs_of", save_meanwhile)
    reading = refreshed(campaign)
    assert (reading.current, reading.standings[0].score) == (False, 5)


def test_a_refresh_does_not_wait_for_the_compiler(project, monkeypatch):
    campaign = make_campaign(make_outputs(project, "A", 1))
    judge_all(campaign)
    monkeypatch.setattr(engine, "ready", lambda: False)
    monkeypatch.setattr(engine, "is_compiled", lambda: False)
    refresh.refresh_report(campaign.pk)
    assert read_report(campaign) is None


def test_closing_keeps_a_final_report_and_rescoring_adds_another(project):
    def stored():
        refreshed(campaign)
        reports = campaign.reports.order_by("revision")
        return [(one.final, one.data["ranking"]["standings"][0]["score"]) for one in reports]

    campaign = make_marked(project, {"A": [error("minor", "Fluency/Punctuation")]}, segments=1)
    assert stored() == [(False, 0.1)]
    set_state(campaign, "closed", by=None)
    assert stored() == [(True, 0.1)]
    rename(campaign, "Another name", by=None)
    assert stored() == [(True, 0.1)]
    assert read_report(campaign).current
    set_profile(campaign, {"weights": "core"}, [], by=None)
    assert stored() == [(True, 0.1), (True, 1)]
    set_state(campaign, "open", by=None)
    judge(campaign.items.get(), errors=[])
    assert stored() == [(True, 0.1), (True, 1), (False, 0)]


def test_pages_make_no_more_queries_for_more_systems_and_segments(pages, project):
    def queries(systems, segments):
        campaign = make_campaign(
            make_outputs(project, systems, segments, name=systems), "da", 2, raters_per_item=2
        )
        judge_all(campaign, lambda item: {"score": item.pk % 100})
        refreshed(campaign)
        with CaptureQueriesContext(connection) as made:
            for page in ("", "analysis/", "agreement/"):
                assert pages.get(f"/campaigns/{campaign.pk}/{page}").status_code == 200
        return len(made)

    assert queries("AB", 2) == queries("CDEF", 5)
