"""What counts for an item under reviews and exclusions, in the report and the export alike."""

import pytest

from annotations.workflow import curation, staffing
from annotations.workflow.campaigns import add_output, set_state
from annotations.workflow.guidelines import set_guidelines
from annotations.workflow.next_task import take_next
from annotations.workflow.people.raters import change_rater
from annotations.workflow.reviews import start_review
from scoring.errors import InputError
from tests.factories.campaigns import judge, judge_all, make_campaign, make_raters
from tests.factories.corpus import make_output, make_test_set
from tests.factories.exports import exported_rows, fetch_report, reported_scores, scores_from_export
from tests.factories.imports import import_files


@pytest.fixture
def outputs(project):
    """Two systems with the same text for the only segment."""
    test_set = make_test_set(project, ["The house is small."])
    return [make_output(test_set, system, ["Das Haus ist klein"]) for system in "AB"]


@pytest.fixture
def score(api):
    """System A's score, which the report and the export must agree on."""

    def agreed(campaign, group=None):
        reported = reported_scores(api, campaign, group=group or "")
        assert reported == pytest.approx(scores_from_export(api, campaign, group))
        return reported.get(("A", "1"))

    return agreed


def review(campaign, reviewer, **body):
    assert start_review(campaign, campaign.items.all(), [reviewer], by=None)
    judge_all(campaign, lambda item: body)


def test_the_latest_review_counts_whose_reviewer_is_not_left_out(project, outputs, score):
    author, first, second = make_raters(project, 3)
    campaign = make_campaign(outputs[:1], "da", [author])
    judge_all(campaign, lambda item: {"score": 10})
    review(campaign, first, score=50)
    assert score(campaign) == 50
    staffing.leave_out(campaign, first, by=None)
    assert score(campaign) == 10
    review(campaign, second, score=90)
    staffing.bring_back(campaign, first, by=None)
    assert score(campaign) == 90
    staffing.leave_out(campaign, first, by=None)
    assert score(campaign) == 90
    staffing.bring_back(campaign, first, by=None)
    staffing.leave_out(campaign, second, by=None)
    assert score(campaign) == 50


def test_a_reviewer_who_is_left_out_where_the_work_is_reused_counts_only_where_it_was_done(
    project, outputs, score
):
    author, reviewer = make_raters(project, 2)
    first = make_campaign(outputs[:1], raters=[author])
    judge_all(first, lambda item: {"post_edit": "Das Haus ist winzig"})
    review(first, reviewer, post_edit="Ein Haus ist winzig")
    second = make_campaign(outputs[:1], raters=[author, reviewer])
    assert (score(first), score(second)) == (50, 50)
    staffing.leave_out(second, reviewer, by=None)
    assert (score(first), score(second)) == (50, 25)
    add_output(second, outputs[1], by=None)
    assert not second.items.exclude(review=None).exists()
    staffing.bring_back(second, reviewer, by=None)
    assert (score(second), second.items.exclude(review=None).count()) == (50, 2)


def test_a_review_of_reused_work_leaves_the_campaign_alone_where_it_was_done(project, outputs, score):
    first = make_campaign(outputs[:1])
    judge_all(first, lambda item: {"post_edit": "Das Haus ist winzig"})
    second, third = (make_campaign(outputs[:1]) for _ in range(2))
    review(second, make_raters(project)[0], post_edit="Ein Haus ist winzig")
    assert [score(campaign) for campaign in (first, second, third)] == [25, 50, 50]
    judge(first.items.get(), post_edit="Das Haus ist klein")
    assert [score(campaign) for campaign in (first, second, third)] == [0, 50, 50]


@pytest.fixture
def rated_twice(outputs):
    """Each rater judged the text for another system, so both judgements stand in both outputs."""
    campaign = make_campaign(outputs[:1], "da", 2, raters_per_item=2, reuse="text", assignment="pool")
    add_output(campaign, outputs[1], by=None)
    stays, leaves = (place.rater for place in campaign.participants.order_by("pk"))
    take_next(campaign, stays)
    judge_all(campaign, lambda item: {"score": 10})
    # The open slot of A and the waiting one of B change places.
    to_do, waiting = (campaign.items.get(state=state) for state in ("to_do", "waiting"))
    campaign.items.filter(pk=waiting.pk).update(state="to_do", task=to_do.task)
    campaign.items.filter(pk=to_do.pk).update(state="waiting", task=None)
    take_next(campaign, leaves)
    judge_all(campaign, lambda item: {"score": 30})
    assert {item.output for item in campaign.items.filter(state="done")} == set(outputs)
    return campaign


def test_one_reviewer_never_decides_both_slots_of_identical_texts(project, rated_twice, score):
    first, second = make_raters(project, 2)
    review(rated_twice, first, score=90)
    assert rated_twice.items.filter(kind="review").count() == 1
    assert score(rated_twice) in (50, 60)
    with pytest.raises(InputError, match="another reviewer"):
        review(rated_twice, first, score=90)
    review(rated_twice, second, score=70)
    assert score(rated_twice) == 80


def test_nobody_reviews_the_other_slot_of_a_translation_that_they_judged(rated_twice):
    with pytest.raises(InputError, match="another reviewer"):
        review(rated_twice, rated_twice.participants.first().rater, score=90)


def test_reviews_that_one_person_made_in_two_campaigns_decide_one_slot_of_a_third(project, outputs, score):
    reviewer = make_raters(project)[0]
    sources = [make_campaign(outputs[:1], "da") for _ in range(2)]
    for campaign in sources:
        judge_all(campaign, lambda item: {"score": 10})
        review(campaign, reviewer, score=90)
    assert score(make_campaign(outputs[:1], "da", 2, raters_per_item=2, reuse="text")) == 50


def test_work_moves_with_its_rater_to_another_group(api, project, outputs, score):
    [expert], [worker] = make_raters(project, group="experts"), make_raters(project, group="crowd")
    campaign = make_campaign(outputs[:1], "da", [expert, worker], raters_per_item=2)
    judge_all(campaign, lambda item: {"score": 90 if item.rater == expert else 10})
    set_state(campaign, "closed", by=None)
    assert (score(campaign, "experts"), score(campaign, "crowd")) == (90, 10)
    before = fetch_report(api, campaign)["id"]
    change_rater(expert, name=expert.name, group="crowd", by=None)
    change_rater(worker, name=worker.name, group="experts", by=None)
    assert not api.get(f"/api/v1/campaigns/{campaign.pk}/report/").json()["current"]
    assert (score(campaign, "experts"), score(campaign, "crowd")) == (10, 90)
    earlier = api.get(
        f"/api/v1/campaigns/{campaign.pk}/report/", {"report": before, "group": "experts"}
    ).json()
    assert (earlier["current"], earlier["systems"][0]["score"]) == (False, 90)


@pytest.mark.parametrize(("times", "total"), [((None, 2), None), ((30, 2), 32), ((30, None, 6), 36)])
def test_a_judgement_has_one_time_in_the_report_and_the_export(api, outputs, times, total):
    campaign = make_campaign(outputs[:1])
    for number, seconds in enumerate(times):
        judge(campaign.items.get(), seconds, post_edit=f"Das Haus ist {number}")
    assert exported_rows(api, campaign)[0]["seconds"] == total
    fetch_report(api, campaign)
    speed = api.get(f"/api/v1/campaigns/{campaign.pk}/report/figures/speed.csv")
    if total is None:
        assert speed.status_code == 404
    else:
        assert float(speed.text.splitlines()[1].split(",")[3]) == pytest.approx(total / 3600)


def test_a_review_of_imported_work_counts_wherever_that_work_stands(project, score):
    files = ("a.src", "Yes.\n"), ("a.mt", "Ja\n"), ("a.pe", "Ja\n")
    curation.allow_reuse(import_files(project, *files), True, by=None)
    test_set = make_test_set(project, ["One?", "Yes.", "Two?", "Yes."], list("1122"))
    campaign = make_campaign([make_output(test_set, "A", ["Eins", "Ja", "Zwei", "Ja"])])
    judge_all(campaign)
    reviewer = make_raters(project)[0]
    assert start_review(campaign, campaign.items.filter(state="reused"), [reviewer], by=None) == 1
    judge_all(campaign, lambda item: {"post_edit": "Doch"})
    assert score(campaign) == 50
    staffing.leave_out(campaign, reviewer, by=None)
    assert score(campaign) == 0


def test_a_reviewers_earlier_judgement_does_not_take_the_slot_beside_their_review(project, outputs, score):
    campaign = make_campaign(outputs[:1], "da", 2, raters_per_item=2, reuse="text")
    judge(campaign.items.earliest("pk"), score=10)
    reviewer = make_raters(project)[0]
    start_review(campaign, campaign.items.all(), [reviewer], by=None)
    judge(campaign.items.get(kind="review"), score=90)
    judge_all(make_campaign(outputs[:1], "da", [reviewer]), lambda item: {"score": 80})
    curation.take_up(campaign, by=None)
    assert (score(campaign), campaign.progress["to_do"]) == (90, 1)


def test_a_review_that_was_taken_out_does_not_keep_an_identical_text_from_one(project):
    test_set = make_test_set(project, ["Yes.", "Yes."], list("12"))
    campaign = make_campaign([make_output(test_set, "A", ["Ja", "Ja"])])
    judge_all(campaign)
    first, second = make_raters(project, 2)
    start_review(campaign, campaign.items.all(), [first], by=None)
    curation.take_out(campaign, test_set.segments.filter(items__kind="review"), "Twice", by=None)
    assert start_review(campaign, campaign.items.all(), [second], by=None) == 1


def test_work_that_is_left_out_keeps_its_review_for_the_record(project, outputs):
    campaign = make_campaign(outputs[:1], "da")
    judge_all(campaign, lambda item: {"score": 10})
    review(campaign, make_raters(project)[0], score=90)
    staffing.leave_out(campaign, campaign.participants.earliest("pk").rater, by=None)
    assert campaign.items.get(kind="work", left_out=True).review.body == {"score": 90}


def test_guidelines_that_change_while_a_campaign_is_closed_bear_on_it_once_it_is_open(
    project, outputs, score
):
    origin = make_campaign(outputs[:1], "da")
    judge_all(origin, lambda item: {"score": 10})
    reviewing, closed = (
        make_campaign(outputs[:1], "da", reuse="text", guidelines=text, reuse_from=[origin]) for text in "XY"
    )
    review(reviewing, make_raters(project)[0], score=90)
    set_state(closed, "closed", by=None)
    set_guidelines(closed, "X", by=None)
    assert score(closed) == 10
    set_state(closed, "open", by=None)
    assert score(closed) == 90
