"""A new protocol gets its results from its questions alone."""

import pytest

from annotations.protocols import PROTOCOLS
from annotations.protocols.error_spans import ErrorSpans
from annotations.protocols.post_edit import PostEdit
from annotations.protocols.protocol import Protocol
from annotations.protocols.scale import Scale
from tests.factories.campaigns import judge_all, make_campaign
from tests.factories.exports import exported_rows, fetch_report
from tests.factories.reports import error, make_outputs, refreshed, rows_of

SCALE = Scale(1, 5, ["Useless", "Perfect"], in_steps=True)


@pytest.fixture
def judged(project, monkeypatch):
    """A has a major error, one word of four to change, and a 2. B has no error, no change, and a 5."""

    def body(item):
        faulty = item.translation.text.startswith("A")
        edited = item.translation.text.replace("A ", "Er ")
        return {"errors": [error()] * faulty, "post_edit": edited, "score": 2 if faulty else 5}

    def make(*questions):
        monkeypatch.setitem(
            PROTOCOLS, "trial", Protocol("trial", "Trial", "A trial.", "Do all.", questions, "Trial")
        )
        campaign = make_campaign(make_outputs(project, "AB", 2), "trial", 2, raters_per_item=2)
        judge_all(campaign, body)
        return campaign

    return make


def explored(api, campaign, **query):
    systems = api.get(f"/api/v1/campaigns/{campaign.pk}/segments/", query).json()["systems"]
    return {system["name"]: system["score"] for system in systems}


def test_errors_give_the_score_and_post_edits_still_have_their_results(api, judged):
    campaign = judged(ErrorSpans(), PostEdit())
    report = fetch_report(api, campaign)
    worst = report["systems"][-1]
    assert (worst["score"], worst["edits"]["substitutions"], worst["edits"]["tokens"]) == (5, 2, 8)
    assert worst["per_1000_words"] == pytest.approx(5000 / 3)
    assert (report["agreement"]["span_f1"], report["agreement"]["raw"], report["agreement"]["ter"]) == (
        1,
        1,
        0,
    )
    stored = refreshed(campaign)
    assert [(row["HTER"], row["Left unedited"]) for row in rows_of(stored, "weighted")] == [(0, 1), (25, 0)]
    assert rows_of(stored, "categories")[-1]["Errors: All"] == 4
    assert rows_of(stored, "frequent")[0]["Post-edit"] == "Er"

    assert explored(api, campaign, severity="minor") == {"A": 0, "B": 0}
    assert (
        explored(api, campaign, operation="substitution") == explored(api, campaign, q="Er sagt") == {"A": 5}
    )
    assert exported_rows(api, campaign)[0].items() >= {"penalty": 5, "edits": 1, "tokens": 4}.items()
    offered = {one["name"] for one in api.get(f"/api/v1/campaigns/{campaign.pk}/export/").json()["results"]}
    assert {"mqm.tsv", "post-edits.xlf"} < offered


@pytest.mark.parametrize(
    ("questions", "scores"),
    [
        ([ErrorSpans(), PostEdit()], [0, 5]),
        ([PostEdit(), SCALE, ErrorSpans()], [0, 25]),
        ([SCALE, PostEdit()], [5, 2]),
    ],
)
def test_the_first_question_gives_the_score_and_every_page_and_file_works(
    api, pages, judged, questions, scores
):
    campaign = judged(*questions)
    assert [system["score"] for system in fetch_report(api, campaign)["systems"]] == scores
    for page in ("", "analysis/", "agreement/", "scoring/", "segments/", "export/", "report.html"):
        assert pages.get(f"/campaigns/{campaign.pk}/{page}").status_code == 200
    output = campaign.campaign_outputs.earliest("pk").output_id
    for export in api.get(f"/api/v1/campaigns/{campaign.pk}/export/").json()["results"]:
        assert b"".join(api.get(export["url"], {"output": output}).streaming_content), export["name"]
