import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotations.models.people import Membership, User
from annotations.results.explorer import search
from annotations.workflow.campaigns import add_output
from annotations.workflow.reviews import start_review
from tests.factories.api import all_results, api_client
from tests.factories.campaigns import judge, judge_all, make_campaign, make_raters
from tests.factories.corpus import make_output, make_test_set
from tests.harness.background import run_background

SOURCES = ["One house.", "Two big trees.", "Three very small cats."]
TEXTS = {"A": ["Ein Haus.", "Zwei Bäume.", "Drei Katzen."], "B": ["Ein Haus.", "Zwei <b>Bäume.", "3 Katzen."]}
OMISSION = {"side": "source", "start": 0, "end": 3, "category": "Accuracy/Omission", "severity": "major"}
GRAMMAR = {"side": "target", "start": 0, "end": 1, "category": "Fluency/Grammar", "severity": "minor"}
# By system and segment, the errors of rater 1 and of rater 2.
ERRORS = {
    ("A", 1): ([OMISSION, GRAMMAR], [GRAMMAR]),
    ("B", 0): ([], [GRAMMAR]),
    ("B", 2): ([OMISSION], [OMISSION]),
}


@pytest.fixture
def outputs(project):
    test_set = make_test_set(project, SOURCES, documents=["d1", "d1", "d2"], domains=["news", "news", "talk"])
    return [make_output(test_set, name, texts) for name, texts in TEXTS.items()]


@pytest.fixture
def campaign(outputs):
    def body(item):
        both = ERRORS.get((item.output.system.name, item.segment.position), ([], []))
        return {"errors": both[item.rater.name == "Rater 2"]}

    campaign = make_campaign(outputs, "mqm", raters=2, raters_per_item=2)
    judge_all(campaign, body)
    run_background()
    return campaign


@pytest.fixture
def edited(outputs):
    """B is added later, and reuses A's first post-edit."""
    campaign = make_campaign(outputs[:1])
    judge_all(
        campaign, lambda item: {"post_edit": item.translation.text.replace("Drei", "Drei Kätzchen und")}
    )
    add_output(campaign, outputs[1], by=None)
    judge_all(campaign, lambda item: {"post_edit": item.translation.text.replace("3", "Drei")})
    run_background()
    return campaign


@pytest.fixture
def explore(manager):
    """The scores by system, and the listed translations as `A0`, `B2`."""

    def ask(campaign, **query):
        found = api_client(manager).get(reverse("api:campaign-segments", args=[campaign.pk]), query).json()
        listed = [f"{one['system']}{SOURCES.index(one['source'])}" for one in found["results"]]
        return {system["name"]: system["score"] for system in found["systems"]}, " ".join(listed)

    return ask


def page_of(client, campaign, **query):
    return client.get(reverse("campaign-segments", args=[campaign.pk]), query)


@pytest.mark.parametrize(
    ("query", "scores", "listed"),
    [
        ({}, {"A": 3.5 / 3, "B": 5.5 / 3}, "A0 B0 A1 B1 A2 B2"),
        ({"sort": "worst"}, {"A": 3.5 / 3, "B": 5.5 / 3}, "B2 A1 B0 A0 B1 A2"),
        ({"sort": "disagreement"}, {"A": 3.5 / 3, "B": 5.5 / 3}, "A1 B0"),
        ({"domain": "talk"}, {"A": 0, "B": 5}, "A2 B2"),
        ({"category": "Accuracy"}, {"A": 2.5 / 3, "B": 5 / 3}, "A1 B2"),
        ({"severity": "minor", "domain": "news"}, {"A": 0.5, "B": 0.25}, "B0 A1"),
        ({"category": "Fluency/Grammar", "severity": "major"}, {"A": 0, "B": 0}, ""),
        ({"category": "Style,Fluency", "severity": "major,minor"}, {"A": 1 / 3, "B": 0.5 / 3}, "B0 A1"),
        ({"q": "(.*"}, {}, ""),
        ({"min_score": 5}, {"A": 6, "B": 5}, "A1 B2"),
        ({"max_score": 0, "max_words": 2}, {"A": 0, "B": 0}, "A0 B0"),
        ({"q": "BÄUME."}, {"A": 3.5, "B": 0}, "A1 B1"),
        ({"q": "small CATS"}, {"A": 0, "B": 5}, "A2 B2"),
        ({"q": "%"}, {}, ""),
        ({"kind": "human"}, {}, ""),
    ],
)
def test_scores_and_list_follow_the_filter(explore, campaign, query, scores, listed):
    assert explore(campaign, **query) == (pytest.approx(scores), listed)


def test_filters_by_id(explore, campaign, outputs):
    item = campaign.items.get(output=outputs[0], segment__position=1, rater__name="Rater 1")
    assert explore(campaign, item=item.pk) == ({"A": 6}, "A1")
    assert explore(campaign, rater=item.rater_id, segment=item.segment_id) == ({"A": 6, "B": 0}, "A1 B1")
    assert explore(campaign, output=outputs[1].pk, document=item.segment.document_id) == (
        {"B": 0.25},
        "B0 B1",
    )


def test_side_by_side_is_sorted_by_where_each_wins(explore, campaign, outputs):
    pair = {"output": outputs[0].pk, "versus": outputs[1].pk}
    assert explore(campaign, **pair)[1] == "A2 B2 A0 B0 A1 B1"
    assert explore(campaign, **pair, sort="losses")[1] == "A1 B1 A0 B0 A2 B2"
    assert explore(campaign, **pair, changed=1) == ({"A": 1.75, "B": 2.5}, "A2 B2 A1 B1")


def test_the_api_pages_through_everything(manager, campaign):
    url = reverse("api:campaign-segments", args=[campaign.pk])
    found = all_results(api_client(manager), f"{url}?limit=4&sort=worst")
    assert [one["score"] for one in found] == [5, 3.5, 0.5, 0, 0, 0]
    assert [judgement["body"] for judgement in found[0]["judgements"]] == [{"errors": [OMISSION]}] * 2


@pytest.mark.parametrize("searched_by_id", [0, 100])
def test_post_edits_are_filtered_by_edit_text_and_reuse(explore, edited, monkeypatch, searched_by_id):
    monkeypatch.setattr(search, "BY_ID", searched_by_id)
    assert explore(edited, q="house")[1] == explore(edited, q="haus")[1] == "A0 B0"
    assert explore(edited, operation="insertion") == ({"A": pytest.approx(200 / 11), "B": 0}, "A2")
    assert explore(edited, q="kätzchen")[1] == explore(edited, q="und")[1] == "A2"
    assert explore(edited, q="KÄTZCHEN")[1] == explore(edited, q="UND")[1] == "A2"
    assert explore(edited, q="%")[1] == explore(edited, q="h_us")[1] == explore(edited, q="ä.z")[1] == ""
    assert explore(edited, reused=1)[1] == "B0"


@pytest.mark.parametrize(
    "query",
    [
        {"output": "x"},
        {"item": "9" * 30},
        {"min_score": "nan"},
        {"sort": "up"},
        {"versus": 1},
        {"operation": "shift"},
    ],
)
def test_a_bad_filter_is_named(pages, manager, campaign, query):
    answer = api_client(manager).get(reverse("api:campaign-segments", args=[campaign.pk]), query)
    assert (answer.status_code, answer.json()["field"]) == (400, next(iter(query)))
    assert "errorlist" in page_of(pages, campaign, **query).text


def test_ids_from_elsewhere_match_nothing(pages, campaign, outputs):
    assert "No judgement matches" in page_of(pages, campaign, output=10**12).text
    assert "judged for both" in page_of(pages, campaign, output=outputs[0].pk, versus=10**12).text


def test_the_page_shows_text_as_text_and_gives_its_table(pages, campaign):
    assert "Zwei &lt;b&gt;Bäume." in page_of(pages, campaign).text
    assert "B,5.0,1,2" in page_of(pages, campaign, domain="talk", download="filtered.csv").text


def test_the_form_leaves_only_its_filters_in_the_url(pages, campaign):
    assert page_of(pages, campaign, apply=1, q="", sort="losses", severity="major").url.endswith(
        "/?severity=major"
    )


def test_queries_do_not_grow_with_the_list(pages, campaign):
    def queries(**query):
        with CaptureQueriesContext(connection) as made:
            page_of(pages, campaign, **query)
        return len(made)

    queries()
    assert queries() == queries(min_score=6)


def test_a_campaign_with_no_judgements_says_so(pages, explore, outputs):
    campaign = make_campaign(outputs, "da")
    for _ in ("before the first report", "after it"):
        assert "Nothing is judged yet" in page_of(pages, campaign).text
        assert explore(campaign) == ({}, "")
        run_background()


def test_a_manager_sees_where_reused_work_came_from_and_a_viewer_no_actions(pages, client, project, edited):
    text = page_of(pages, edited, reused=1).text
    assert "A, version 1</a>" in text
    assert "Send back for fresh work" in text
    viewer = User.objects.create_user("viewer")
    Membership.objects.create(project=project, user=viewer, role="viewer")
    client.force_login(viewer, backend="django.contrib.auth.backends.ModelBackend")
    text = page_of(client, edited).text
    assert "Kätzchen" in text
    assert not any(action in text for action in ("Send back", "Take out", "Start a review", "Return with"))


def test_a_review_counts_and_shows_what_it_changed(pages, explore, project, campaign, outputs):
    items = campaign.items.filter(output=outputs[0], segment__position=1, rater__name="Rater 1")
    start_review(campaign, items, make_raters(project), by=None)
    judge(campaign.items.get(kind="review"), errors=[GRAMMAR])
    run_background()
    assert explore(campaign, reviewed=1) == ({"A": 1}, "A1")
    after, before = page_of(pages, campaign, reviewed=1).text.split("Before the review, by Rater 1")
    assert ("in the source" in after, "in the source" in before) == (False, True)
