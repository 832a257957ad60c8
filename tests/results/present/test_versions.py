from annotations.workflow.campaigns import add_output
from tests.factories.api import api_client
from tests.factories.campaigns import judge_all, make_campaign
from tests.harness.background import run_background


def test_a_systems_page_follows_its_versions_and_scores_only_complete_ones(pages, manager, version):
    first = version()
    campaign = make_campaign([first])
    mend = lambda item: {"post_edit": item.translation.text.replace("alt", "neu")}  # noqa: E731
    judge_all(campaign, mend)
    second = add_output(campaign, version(*range(9)), by=None).output
    judge_all(campaign, mend)
    add_output(campaign, version(*range(10)), by=None)
    run_background()

    history = api_client(manager).get(f"/api/v1/systems/{first.system.pk}/history/").json()["versions"]
    assert [(one["score"], one["change"], one["words_needed"], one["words_saved"]) for one in history] == [
        (25, None, 36, 0),
        (6.25, "better", 27, 9),
        (None, None, 3, 33),
    ]
    page = pages.get(first.system.get_absolute_url()).text
    assert "better than version 1" in page
    assert f"output={second.pk}&amp;versus={first.pk}&amp;changed=1&amp;sort=losses" in page
