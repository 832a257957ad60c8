"""Whose work a campaign may reuse, and the keys by which it is found."""

import pytest

from annotations.selectors.guidelines import default_guidelines
from annotations.selectors.reuse_keys import keyed_lines
from annotations.workflow import curation
from annotations.workflow.campaigns import CampaignSetup, add_output, preview_campaign, preview_output
from annotations.workflow.guidelines import set_guidelines
from annotations.workflow.people.raters import change_rater
from tests.factories.campaigns import judge_all, make_campaign, make_raters

LIGHT, FULL = "Fix only what is wrong.", "Make it fit to print."


@pytest.fixture
def light(version):
    campaign = make_campaign([version()], name="Light", guidelines=LIGHT)
    judge_all(campaign)
    return campaign


def offered(cost):
    return [(one.name, one.items, one.words) for one in cost.offered]


def test_work_under_other_guidelines_is_offered_and_reused_only_if_ticked(project, light, version):
    def preview(**setup):
        chosen = CampaignSetup(
            name="Full", protocol="post-edit", outputs=[version(3)], guidelines=FULL, **setup
        )
        return preview_campaign(project, chosen)

    assert (preview().reused, offered(preview())) == (0, [("Light", 11, 33)])
    assert (preview(reuse_from=[light]).reused, offered(preview(reuse_from=[light]))) == (
        11,
        [("Light", 11, 33)],
    )
    ticked = make_campaign([version(3)], guidelines=FULL, reuse_from=[light])
    assert ticked.progress["reused"] == 11
    assert make_campaign([version(3)], guidelines=FULL).progress["reused"] == 0


def test_it_is_offered_again_with_each_output_and_never_taken_up_unasked(light, version):
    full = make_campaign([version(*range(12))], guidelines=FULL)
    output = version(system="B")
    assert (preview_output(full, output).reused, offered(preview_output(full, output))[0][1]) == (0, 12)
    assert preview_output(full, output, [light]).reused == 12
    add_output(full, version(5), by=None)
    curation.take_up(full, by=None)
    assert full.progress["reused"] == 0
    add_output(full, output, [light], by=None)
    assert full.items.filter(output=output, state="reused").count() == 12


def test_clarified_guidelines_stop_no_reuse(light, version):
    set_guidelines(light, f"{LIGHT} Keep names as they are.", by=None)
    add_output(light, version(3), by=None)
    assert light.progress["reused"] == 11
    for text in (LIGHT, light.guidelines, LIGHT.replace(" ", "\r\n")):
        assert make_campaign([version()], guidelines=text).progress["reused"] == 12


def test_guidelines_that_are_set_before_any_work_are_those_of_the_work(version):
    campaign = make_campaign([version()])
    set_guidelines(campaign, LIGHT, by=None)
    judge_all(campaign)
    assert make_campaign([version()]).progress["reused"] == 0


def test_the_default_guidelines_are_the_same_when_typed_out(version):
    campaign = make_campaign([version()])
    judge_all(campaign)
    assert make_campaign([version()], guidelines=default_guidelines(campaign)).progress["reused"] == 12


def test_a_campaign_that_withholds_its_work_still_reuses_it_itself(project, light, version):
    curation.allow_reuse(light, False, by=None)
    assert make_campaign([version()], guidelines=LIGHT, reuse_from=[light]).progress["reused"] == 0
    add_output(light, version(3), by=None)
    assert light.progress["reused"] == 11


def test_reuse_goes_by_the_group_that_a_rater_is_in_now(project, light, version):
    editor = light.participants.get().rater
    change_rater(editor, name=editor.name, group="experts", by=None)
    assert make_campaign([version()], guidelines=LIGHT).progress["reused"] == 0
    experts = make_raters(project, group="experts")
    assert make_campaign([version()], raters=experts, guidelines=LIGHT).progress["reused"] == 12


def test_keys_stay_as_they_are_until_their_version_is_raised(light, version):
    """Stored work is found by them. To change what is hashed, raise KEY_VERSION and migrate the keys."""
    line = keyed_lines(light, version())[1]
    assert (line.text_key, line.context_key) == (
        "1:b8474edd542adae48bdfd1717fae23",
        "1:b8474edd542adae48bdfd159bbfffd",
    )
