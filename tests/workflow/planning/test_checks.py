from itertools import pairwise
from random import Random

import pytest
from django.urls import reverse

from annotations.masks import mask, unmask
from annotations.models.quality import KnownAnswer, Rules
from annotations.progress.raters import campaign_progress
from annotations.workflow import curation, staffing
from annotations.workflow.next_task import take_next
from annotations.workflow.people.deletion import delete_project
from annotations.workflow.planning import checks
from annotations.workflow.quality_control import generated_checks, grades, known_answers
from scoring.errors import InputError
from tests.factories.api import all_results, rater_client
from tests.factories.campaigns import judge, judge_all, make_campaign, make_raters
from tests.factories.corpus import make_output, make_test_set
from tests.factories.raters import items_of, raters_of, teach
from tests.harness.background import run_background


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    monkeypatch.setattr(checks, "random", Random(1))
    monkeypatch.setattr(generated_checks, "random", Random(1))


def generate(campaign, count):
    return known_answers.add_known_answers(
        campaign, generated_checks.generate_checks(campaign, count), by=None
    )


def test_masked_ids_come_back_and_keep_no_order():
    shown = [mask(pk) for pk in range(1, 1001)]
    assert [unmask(one) for one in shown] == list(range(1, 1001))
    assert 400 < sum(a < b for a, b in pairwise(shown)) < 600
    assert unmask(2**60) == unmask(-1) == 0


def test_a_check_is_one_more_translation_of_a_document_that_the_rater_has(start):
    campaign = start(raters=2, documents=4, systems=3)
    generate(campaign, 4)
    for rater in raters_of(campaign):
        order = list(rater.tasks.order_by("position", "pk"))
        [task] = [task for task in order if task.kind == "check"]
        alike = [place for place, other in enumerate(order) if other.document_id == task.document_id]
        assert alike == list(range(alike[0], alike[0] + 4))
        assert sorted(item.segment_id for item in task.items.all()) == [
            s.pk for s in task.document.segments.order_by("pk")
        ]
        [check] = task.items.exclude(known=None)
        assert check.translation.segment.source == check.segment.source


def test_a_post_editor_gets_a_check_on_a_document_that_is_new_to_them(start):
    campaign = start("post-edit", raters=2, documents=4)
    generate(campaign, 4)
    for rater in raters_of(campaign):
        documents = [task.document_id for task in rater.tasks.all()]
        assert len(documents) == len(set(documents)) == 3


def test_checks_count_in_no_score_and_no_progress(start):
    campaign = start()
    [rater] = raters_of(campaign)
    generate(campaign, 2)
    judge_all(campaign, lambda item: {"score": 6})

    assert campaign.progress == {"items": 8, "done": 8, "reused": 0, "to_do": 0}
    assert campaign.items.scored().count() == 8
    figures = campaign_progress(campaign).raters[rater.pk]
    assert (figures.judged, figures.checks, figures.failed_checks) == (8, 1, 1)


@pytest.mark.parametrize(
    ("protocol", "careless"),
    [
        ("post-edit", lambda text: {"post_edit": text}),
        ("mqm", lambda text: {"errors": []}),
        ("da", lambda text: {"score": 70}),
        ("esa", lambda text: {"errors": [], "score": 70}),
    ],
)
def test_a_generated_check_tells_a_careful_rater_from_a_careless_one(start, protocol, careless):
    campaign = start(protocol, raters=2)
    generate(campaign, 1)
    good, bad = campaign.items.exclude(known=None)
    answer = {"errors": []} | good.known.answer
    answer["errors"] = [error | {"category": "Accuracy/Addition"} for error in answer["errors"]]
    judge(good, **answer)
    judge(bad, **careless(bad.translation.text))
    assert [campaign.items.get(pk=item.pk).passed for item in (good, bad)] == [True, False]


def test_the_rate_sets_how_many_come_and_none_comes_twice(start):
    campaign = start(documents=10)
    [rater] = raters_of(campaign)
    generate(campaign, 10)
    assert rater.tasks.filter(kind="check").count() == 1
    grades.change_rules(Rules(campaign=campaign, check_rate=30), by=None)
    dealt = [item.known_id for item in items_of(campaign, rater, "check") if item.known_id]
    assert rater.tasks.filter(kind="check").count() == len(dealt) == len(set(dealt)) == 3


def test_a_rater_who_has_finished_gets_no_lone_check(start):
    campaign = start()
    judge_all(campaign, lambda item: {"score": 6})
    generate(campaign, 2)
    assert not campaign.tasks.filter(kind="check").exists()


def test_the_pool_gives_checks_one_at_a_time_like_any_document(start):
    campaign = start(documents=8, assignment="pool")
    [rater] = raters_of(campaign)
    generate(campaign, 8)
    kinds = []
    while task := take_next(campaign, rater):
        assert campaign.items.open().filter(rater=rater).count() == 4
        kinds.append(task.kind)
        judge_all(campaign, lambda item: {"score": 6})
    assert sorted(kinds) == ["check"] + ["work"] * 8


def test_a_check_with_its_own_source_takes_a_row_and_goes_when_withdrawn(start):
    campaign = start()
    [rater] = raters_of(campaign)
    [check] = teach(campaign, "check", {"score": 0})
    assert [item.known_id for item in items_of(campaign, rater, "check")].count(None) == 3
    known_answers.withdraw(check, by=None)
    assert items_of(campaign, rater, "check") == []


def test_checks_stay_behind_when_a_rater_is_removed(start):
    campaign = start(raters=2)
    gone, other = raters_of(campaign)
    generate(campaign, 2)
    staffing.remove_rater(campaign, gone, by=None)
    assert other.tasks.filter(kind="check").count() == 1
    assert not campaign.tasks.filter(rater=None).exists()


def test_a_wider_tolerance_grades_again(start):
    campaign = start()
    teach(campaign, "check", {"score": 0})
    item = campaign.items.get(known__isnull=False)
    judge(item, score=2)
    assert campaign.items.get(pk=item.pk).passed is False
    grades.change_rules(Rules(campaign=campaign, tolerance=40), by=None)
    assert campaign.items.get(pk=item.pk).passed is True


@pytest.mark.parametrize(
    ("protocol", "setup"),
    [("post-edit", {}), ("mqm", {"side_by_side": True}), ("da", {"shows": "both"})],
)
def test_nothing_that_a_rater_is_sent_marks_a_check(project, protocol, setup):
    numbers = range(8)
    test_set = make_test_set(project, [f"This is source number {n} here" for n in numbers], list("aaaabbbb"))
    texts = {name: [f"Hier ist der {name} Text Nummer {n}" for n in numbers] for name in ("A", "B", "ref")}
    *outputs, _ = (make_output(test_set, name, texts[name], kind=None) for name in texts)
    campaign = make_campaign(outputs, protocol, **setup)
    [rater] = raters_of(campaign)
    generate(campaign, 2)

    def outline(sent):
        """Everything but the ids and the wording."""
        if isinstance(sent, dict):
            return {name: value if name == "kind" else outline(value) for name, value in sent.items()}
        return [outline(one) for one in sent] if isinstance(sent, list) else (type(sent), bool(sent))

    client = rater_client(rater)
    check, work = (rater.tasks.filter(kind=kind).first() for kind in ("check", "work"))
    shown = [client.get(reverse("api:task", args=[task.pk])).json() for task in (check, work)]
    assert outline(shown[0]) == outline(shown[1])
    listed = all_results(client, reverse("api:campaign-items", args=[campaign.pk]))
    assert len(listed) == campaign.items.count()
    assert all(outline(item) == outline(listed[0]) for item in listed)
    assert "check" not in client.get(reverse("api:campaign-work", args=[campaign.pk])).text


@pytest.mark.django_db(transaction=True)
def test_known_answers_reach_no_report_and_go_with_their_project(start, api, project, manager):
    campaign = start()
    generate(campaign, 2)
    teach(campaign, "practice", {"score": 0})
    judge(campaign.items.get(kind="practice"), score=0)
    judge_all(campaign, lambda item: {"score": 5 if item.kind == "work" else 0})
    run_background()
    [system] = api.get(reverse("api:campaign-report", args=[campaign.pk])).json()["systems"]
    assert (system["score"], system["segments"], system["complete"]) == (5, 8, True)
    delete_project(project, project.name, by=manager)
    assert not KnownAnswer.objects.exists()


@pytest.mark.parametrize("systems", [1, 3])
def test_no_check_is_left_alone_when_all_work_is_moved(start, systems):
    campaign = start(raters=2, documents=4, systems=systems)
    source, target = raters_of(campaign)
    generate(campaign, 4)
    assert source.tasks.filter(kind="check").count() == 1
    staffing.move_work(campaign, source, target, by=None)
    assert not source.tasks.exists()
    staffing.move_work(campaign, target, source, by=None)
    assert source.tasks.filter(kind="check").exists()


def test_checks_follow_the_documents_that_a_rater_keeps(start):
    campaign = start(raters=2, documents=8, systems=2)
    source, target = raters_of(campaign)
    grades.change_rules(Rules(campaign=campaign, check_rate=50), by=None)
    generate(campaign, 8)
    staffing.move_work(campaign, source, target, share=0.5, by=None)
    work, checked = (source.tasks.filter(kind=kind).values_list("document") for kind in ("work", "check"))
    assert (len(work), sorted(checked)) == (4, sorted(set(work)))


def test_a_check_that_the_rater_has_begun_stays_when_their_work_is_moved(start):
    campaign = start(raters=2)
    source, target = raters_of(campaign)
    generate(campaign, 2)
    judge(items_of(campaign, source, "check")[0], score=3)
    staffing.move_work(campaign, source, target, by=None)
    assert len(items_of(campaign, source, "check")) == 4


def test_a_segment_that_is_taken_out_leaves_the_checks_too(start):
    campaign = start(raters=2, documents=1, raters_per_item=2)
    early, late = raters_of(campaign)
    [check] = generate(campaign, 1)
    bad = check.place.document.segments.filter(pk=check.place_id)
    judge(campaign.items.get(known=check, rater=early), score=6)

    curation.take_out(campaign, bad, "Not English", by=None)
    assert items_of(campaign, late, "check") == []
    assert campaign_progress(campaign).total.failed_checks == 0
    [newcomer] = make_raters(campaign.project)
    staffing.add_raters(campaign, [newcomer], by=None)
    staffing.move_work(campaign, late, newcomer, by=None)
    assert items_of(campaign, newcomer, "check") == []

    curation.put_back(campaign, bad, by=None)
    assert campaign_progress(campaign).raters[early.pk].failed_checks == 1


def test_side_by_side_a_check_needs_a_source_that_the_systems_translated(start):
    campaign = start(systems=2, side_by_side=True)
    with pytest.raises(InputError, match="not in the sample"):
        teach(campaign, "check", {"score": 0})
    teach(campaign, "check", {"score": 0}, source="Source number 0 has seven words too")
    assert campaign.items.filter(known__isnull=False).count() == 1


def test_a_check_never_takes_the_column_that_is_only_context(start):
    campaign = start(systems=3, documents=10, side_by_side=True)
    grades.change_rules(Rules(campaign=campaign, check_rate=50), by=None)
    generate(campaign, 10)
    assert {task.items.count() for task in campaign.tasks.filter(kind="check")} == {4, 8}


@pytest.mark.parametrize("side_by_side", [False, True])
def test_at_most_one_row_in_four_is_a_check(start, side_by_side):
    campaign = start(systems=2, documents=1, side_by_side=side_by_side)
    assert len(generate(campaign, 4)) == 4
    [task] = campaign.tasks.filter(kind="check")
    assert (task.document.segments.count(), task.items.exclude(known=None).count()) == (4, 1)


def test_checks_with_their_own_sources_are_spread_over_the_tasks_that_are_due(start):
    campaign = start(documents=4)
    grades.change_rules(Rules(campaign=campaign, check_rate=0), by=None)
    for number in range(3):
        teach(campaign, "check", {"score": 0}, source=f"Not in the sample {number}")
    grades.change_rules(Rules(campaign=campaign, check_rate=100), by=None)
    assert [task.items.exclude(known=None).count() for task in campaign.tasks.filter(kind="check")] == [1] * 3
