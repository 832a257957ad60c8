"""What a campaign's report says, from judgements made through the workflow."""

import pytest

from annotations.workflow import curation, staffing
from annotations.workflow.campaigns import add_output
from annotations.workflow.reviews import start_review
from tests.factories.campaigns import judge, judge_all, make_campaign, make_raters
from tests.factories.corpus import make_output, make_test_set
from tests.factories.reports import error, make_marked, make_outputs, refreshed, report_of, rows_of


def by_name(report):
    return {(system["name"], system["version"]): system for system in report["systems"]}


def test_two_raters_are_averaged(project):
    campaign = make_campaign(make_outputs(project, "A", 1), "da", 2, raters_per_item=2)
    for item, score in zip(campaign.items.all(), [92, 19], strict=True):
        judge(item, score=score)
    assert report_of(campaign)["systems"][0]["score"] == 55.5


def test_a_segment_that_is_not_rated_is_not_a_segment_without_errors(project):
    campaign = make_campaign(make_outputs(project, "A", 2), "mqm")
    judge(campaign.items.first(), errors=[error()])
    [system] = report_of(campaign)["systems"]
    assert (system["score"], system["segments"], system["complete"], system["rank"]) == (5, 1, False, None)
    [row] = rows_of(refreshed(campaign), "ranking")
    assert (row["Segments"], row["Out of"]) == (1, 2)


def test_penalties_of_0_and_25_give_their_mean_and_a_disagreement(project):
    campaign = make_campaign(make_outputs(project, "A", 1), "mqm", 2, raters_per_item=2)
    lenient, strict = campaign.items.all()
    judge(lenient, errors=[])
    judge(strict, errors=[error(category="Non-translation", end=len(strict.translation.text))])
    assert report_of(campaign)["systems"][0]["score"] == 12.5
    [row] = rows_of(refreshed(campaign), "disagreements")
    assert (row["Lowest: MQM"], row["Highest: MQM"], row["Highest: Rater"]) == (0, 25, strict.rater.name)


def test_where_every_rating_is_0_alpha_is_undefined_and_raw_agreement_is_whole(project):
    report = report_of(make_marked(project, {"A": [], "B": []}, 2, 3, raters_per_item=2))
    assert (report["agreement"]["alpha"], report["agreement"]["raw"]) == (None, 1)
    assert report["verdict"] == "No winner: A and B have the same score."


def test_the_verdict_names_the_winner_and_why(project):
    report = report_of(
        make_marked(project, {"A": [error(), error("minor", "Style/Awkward")], "B": [error()]})
    )
    assert [system["name"] for system in report["systems"]] == ["B", "A"]
    assert report["verdict"].startswith("B is better than A (1.00 apart, p ")
    assert report["notes"][0] == "The lead of B over A is greatest in Style: 0.00 against 1.00."


def test_a_higher_score_wins_on_a_scale(project):
    campaign = make_campaign(make_outputs(project), "sqm")
    judge_all(campaign, lambda item: {"score": 6 if item.translation.text.startswith("B") else 3})
    assert report_of(campaign)["verdict"].startswith("B is better than A (3.00 apart")


def test_a_small_difference_says_how_many_more_segments_it_needs(project):
    campaign = make_campaign(make_outputs(project), "da")
    swing = {"A": lambda n: 50 + (20 if n % 2 else -16), "B": lambda n: 50}
    judge_all(campaign, lambda item: {"score": swing[item.translation.text[0]](item.segment.position)})
    report = report_of(campaign)
    assert "too close to call" in report["verdict"]
    assert "more segments" in report["verdict"]
    assert report["pairs"][0]["more_segments"] > 100


def test_a_half_done_version_is_not_ranked_and_leaves_the_old_score_alone(project):
    [first] = make_outputs(project, "A", 20)
    campaign = make_campaign([first])
    judge_all(campaign, lambda item: {"post_edit": item.translation.text.replace("Satz", "Wort")})
    before = report_of(campaign)["systems"][0]
    texts = [f"A sagt Satz {n}" if n % 10 else f"Neu sagt Satz {n}" for n in range(20)]
    add_output(campaign, make_output(first.test_set, "A", texts), by=None)

    old, new = report_of(campaign)["systems"]
    assert [old[key] for key in ("score", "low", "high", "rank")] == [25, before["low"], before["high"], 1]
    assert (new["version"], new["segments"], new["reused"]) == ("2", 18, 1)
    assert (new["complete"], new["rank"], new["previous"]) == (False, None, None)
    assert refreshed(campaign).data.provisional is None
    note = "A v2 is not ranked yet: 2 items still open. Its provisional HTER is 27.5, an estimate that tends"
    assert report_of(campaign)["notes"][0].startswith(note)

    judge_all(campaign)
    new = by_name(report_of(campaign))["A", "2"]
    assert (new["complete"], new["score"], new["reused"]) == (True, 22.5, 0.9)
    assert (new["previous"]["version"], new["previous"]["change"]) == ("1", "unclear")


def test_a_change_of_rater_between_versions_gives_no_winner(project):
    [first] = make_outputs(project, "A", 20)
    strict, lenient = make_raters(project, 2)
    campaign = make_campaign([first], "mqm", [strict])
    judge_all(campaign, lambda item: {"errors": [error()] * (2 + item.segment.position % 2)})
    staffing.add_raters(campaign, [lenient], by=None)
    staffing.remove_rater(campaign, strict, by=None)
    add_output(campaign, make_output(first.test_set, "A", [f"Neu {n}" for n in range(20)]), by=None)
    judge_all(campaign, lambda item: {"errors": [error("minor")] * (item.segment.position % 2)})
    report = report_of(campaign)
    assert report["verdict"].startswith("No winner: A v2 scores better than A v1, but the raters changed")
    assert report["systems"][0]["previous"]["change"] == "unclear"


def test_an_open_verdict_gives_the_p_that_decides(project):
    [first] = make_outputs(project, "A", 20)
    strict, lenient = make_raters(project, 2)
    campaign = make_campaign([first], "mqm", [strict])
    judge_all(campaign, lambda item: {"errors": [error()] * (item.segment.position % 2)})
    staffing.add_raters(campaign, [lenient], by=None)
    staffing.remove_rater(campaign, strict, by=None)
    add_output(campaign, make_output(first.test_set, "A", [f"Neu {n}" for n in range(20)]), by=None)
    judge_all(campaign, lambda item: {"errors": [error()] * (item.segment.position % 4 == 0)})
    [pair] = refreshed(campaign).ranking.pairs
    assert 0.05 < pair.p < pair.corrected_p
    assert f"p = {pair.corrected_p:.3f}" in report_of(campaign)["verdict"]


def test_a_worse_version_is_reported_as_worse(project):
    [first] = make_outputs(project, "A")
    campaign = make_campaign([first, make_output(first.test_set, "A", ["Falsch"] * 12)], "mqm")
    judge_all(campaign, lambda item: {"errors": [error()] * (item.translation.text == "Falsch")})
    previous = by_name(report_of(campaign))["A", "2"]["previous"]
    assert (previous["change"], previous["difference"], previous["significant"]) == ("worse", 5, True)


def test_versions_follow_the_order_of_upload_whatever_their_order_in_the_campaign(project):
    [first] = make_outputs(project, "A")
    campaign = make_campaign([make_output(first.test_set, "A", ["Falsch"] * 12)], "mqm")
    add_output(campaign, first, by=None)
    judge_all(campaign, lambda item: {"errors": [error()] * (item.translation.text == "Falsch")})
    old, new = report_of(campaign)["systems"]
    assert (old["previous"], new["previous"]["version"], new["previous"]["change"]) == (None, "1", "worse")


@pytest.mark.parametrize(
    ("segments", "verdict"),
    [
        (
            2,
            "Too few segments to compare A and B: they share 2 judged segments, and a test takes at least 6.",
        ),
        (6, "A is better than B (5.00 apart, p = 0.03"),
    ],
)
def test_a_comparison_takes_six_segments(project, segments, verdict):
    assert report_of(make_marked(project, {"A": [], "B": [error()]}, segments=segments))[
        "verdict"
    ].startswith(verdict)


@pytest.mark.parametrize("segments", [3, 8])
def test_an_open_verdict_names_a_change_of_rater(project, segments):
    first, second = make_outputs(project, "AB", segments)
    campaign = make_campaign([first], "da")
    judge_all(campaign, lambda item: {"score": 50 + item.segment.position})
    staffing.remove_rater(campaign, project.raters.get(), by=None)
    staffing.add_raters(campaign, make_raters(project), by=None)
    add_output(campaign, second, by=None)
    judge_all(campaign, lambda item: {"score": 60 - 2 * item.segment.position})
    assert report_of(campaign)["verdict"].endswith("; the raters also changed between them.")


def test_a_disagreement_names_no_editor_whose_post_edit_has_no_hter(project):
    campaign = make_campaign(make_outputs(project, "A", 1), raters=3, raters_per_item=3)
    edits = {"Rater 1": "", "Rater 2": "A sagt Satz 0", "Rater 3": "A sagt Wort 0"}
    judge_all(campaign, lambda item: {"post_edit": edits[item.rater.name]})
    [row] = rows_of(refreshed(campaign), "disagreements")
    assert (row["Lowest: Rater"], row["Highest: Rater"], row["Highest: HTER"]) == ("Rater 2", "Rater 3", 25)


def test_work_in_progress_gets_a_provisional_comparison_on_shared_segments(project):
    a, b = make_outputs(project)
    campaign = make_campaign([a, b], "sqm")
    for item in campaign.items.filter(segment__position__lt=8, output=a):
        judge(item, score=6 if item.segment.position < 4 else 0)
    for item in campaign.items.filter(segment__position__lt=4, output=b):
        judge(item, score=4)
    assert report_of(campaign)["verdict"].startswith("No output is completely judged")
    rows = rows_of(refreshed(campaign), "ranking-provisional")
    assert [(row["System"], row["SQM"], row["Segments"]) for row in rows] == [("A", 6, 4), ("B", 4, 4)]

    for item in campaign.items.filter(judgement=None, output=b):
        judge(item, score=0)
    rows = rows_of(refreshed(campaign), "ranking-provisional")
    assert [(row["System"], row["SQM"], row["Segments"]) for row in rows] == [("A", 3, 8), ("B", 2, 8)]


def test_a_review_counts_in_scores_and_not_in_agreement(project):
    campaign = make_campaign(make_outputs(project, "A", 3), "da", 2, raters_per_item=2)
    judge_all(campaign, lambda item: {"score": 10 * item.segment.position + 30 * item.slot})
    before = report_of(campaign)
    reviewed = campaign.items.filter(segment__position=0, slot=0)
    start_review(campaign, reviewed, make_raters(project), by=None)
    judge_all(campaign, lambda item: {"score": 60})
    after = report_of(campaign)
    assert (before["systems"][0]["score"], after["systems"][0]["score"]) == (25, 35)
    assert after["agreement"] == before["agreement"]


def test_a_reused_judgement_counts_once_in_agreement(project):
    [a] = make_outputs(project, "A", 3)
    twin = make_output(a.test_set, "B", [f"A sagt Satz {n}" for n in range(3)])
    campaign = make_campaign([a, twin], "da", 2, raters_per_item=2, reuse="text")
    judge_all(campaign, lambda item: {"score": 10 * item.segment.position + item.slot})
    assert report_of(campaign)["agreement"]["items"] == 3
    assert [row["Ratings"] for row in rows_of(refreshed(campaign), "raters")] == [3, 3]


def test_segments_taken_out_are_counted_and_count_in_no_score(project):
    campaign = make_campaign(make_outputs(project, "A", 3), "da")
    judge_all(campaign, lambda item: {"score": 90 if item.segment.position else 0})
    segments = campaign.campaign_outputs.get().output.test_set.segments
    curation.take_out(campaign, segments.filter(position=0), "Broken source", by=None)
    report = report_of(campaign)
    assert (report["systems"][0]["score"], report["taken_out"]) == (90, 1)
    assert "Taken out for all outputs: 1 segment." in report["notes"]


def test_a_group_has_its_own_scores(project):
    raters = [*make_raters(project, group="crowd"), *make_raters(project, group="professional")]
    campaign = make_campaign(make_outputs(project, "A", 2), "da", raters, raters_per_item=2)
    judge_all(campaign, lambda item: {"score": 90 if item.rater.group == "crowd" else 50})
    scores = [report_of(campaign, group)["systems"][0]["score"] for group in ("", "crowd", "professional")]
    assert scores == [70, 90, 50]


@pytest.fixture
def two_test_sets(project):
    """A scores 80 on the two segments of news and 20 on the six of talks; B 50 on both."""
    outputs = [*make_outputs(project, "AB", 2), *make_outputs(project, "AB", 6, name="talks")]
    campaign = make_campaign(outputs, "da")
    scores = {"news": 80, "talks": 20}
    judge_all(
        campaign, lambda i: {"score": scores[i.segment.test_set.name] if "A" in i.translation.text else 50}
    )
    return campaign


def test_test_sets_are_pooled_with_their_mean_beside(two_test_sets):
    system = by_name(report_of(two_test_sets))["A", "1"]
    assert (system["score"], system["mean"], system["segments"], system["rank"]) == (35, 50, 8, 2)
    assert [(part["name"], part["score"]) for part in system["test_sets"]] == [("news", 80), ("talks", 20)]


def test_a_version_on_one_test_set_is_ranked_there_and_narrows_no_comparison(project, two_test_sets):
    talks = project.test_sets.get(name="talks")
    add_output(two_test_sets, make_output(talks, "A", ["Neu"] * 6), by=None)
    judge_all(two_test_sets, lambda item: {"score": 99})
    report = report_of(two_test_sets)
    new = report["systems"][-1]
    assert (new["version"], new["complete"], new["rank"], report["shared_segments"]) == ("2", True, None, 8)
    assert (new["previous"]["change"], new["previous"]["difference"]) == ("better", pytest.approx(79))
    assert "A v2 has no output for news, so it is ranked by test set only." in report["notes"]
    assert report_of(two_test_sets, view=f"test-set-{talks.pk}")["verdict"].startswith("A v2 is the best")


def test_post_edits_without_tokens_have_no_hter(project):
    campaign = make_campaign([make_output(make_test_set(project, ["Hello"]), "A", ["Hallo"])])
    judge_all(campaign, lambda item: {"post_edit": ""})
    [system] = report_of(campaign)["systems"]
    assert (system["score"], system["edits"]["edits"], system["edits"]["tokens"]) == (None, 1, 0)
    assert rows_of(refreshed(campaign), "operations")[0]["HTER"] is None
