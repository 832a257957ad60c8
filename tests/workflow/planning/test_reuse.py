import pytest

from annotations.errors import Conflict
from annotations.models.judgements import Judgement
from annotations.models.schemes import Scheme
from annotations.selectors.earlier_post_edits import nearest
from annotations.workflow import curation, staffing
from annotations.workflow.campaigns import (
    CampaignSetup,
    add_output,
    preview_campaign,
    preview_output,
    set_state,
)
from annotations.workflow.schemes import preset_scheme
from scoring.errors import InputError
from tests.factories.campaigns import judge, judge_all, make_campaign, make_raters
from tests.factories.corpus import make_output, make_test_set
from tests.harness.background import run_background


def open_lines(campaign):
    return sorted(campaign.items.open().values_list("segment__position", flat=True))


def finished(outputs, **setup):
    campaign = make_campaign(outputs, **setup)
    judge_all(campaign)
    return campaign


def test_a_new_version_needs_only_its_changed_lines(version):
    campaign = finished([version()])
    add_output(campaign, version(2, 5), by=None)
    assert open_lines(campaign) == [2, 5]
    assert campaign.progress == {"items": 24, "done": 22, "reused": 10, "to_do": 2}


def test_context_also_asks_again_for_the_line_after_a_change_in_its_document(version):
    campaign = finished([version()], reuse="context")
    add_output(campaign, version(3, 5), by=None)
    assert open_lines(campaign) == [3, 5, 6]


def test_off_reuses_nothing(version):
    campaign = finished([version()], reuse="off")
    add_output(campaign, version(2), by=None)
    assert campaign.progress == {"items": 24, "done": 12, "reused": 0, "to_do": 12}


def test_ratings_are_not_shared_by_default(version):
    assert make_campaign([version(), version(system="B")], "mqm").progress["to_do"] == 24


def test_identical_texts_are_done_once_and_count_for_both(version):
    campaign = make_campaign([version(), version(1, system="B")])
    assert campaign.progress == {"items": 24, "done": 0, "reused": 0, "to_do": 13}
    judge_all(campaign)
    assert campaign.progress == {"items": 24, "done": 24, "reused": 11, "to_do": 0}
    assert Judgement.objects.count() == 13


def test_a_test_set_with_one_typo_fixed_keeps_all_but_that_line_and_the_next(project, news, version):
    first = version()
    finished([first])
    sources = [segment.source for segment in news.segments.order_by("position")]
    sources[5] = "Source number five."
    fixed = make_test_set(
        project, sources, [f"d{n // 4}" for n in range(12)], name="fixed", source_language="en-US"
    )
    texts = first.lines.order_by("segment__position").values_list("translation__text", flat=True)
    assert open_lines(make_campaign([make_output(fixed, "A", list(texts))])) == [5, 6]


def test_lines_without_documents_have_no_neighbour(project):
    finished([make_output(make_test_set(project, ["a", "b"]), "A", ["x", "y"])])
    turned = make_output(make_test_set(project, ["b", "a"], name="turned"), "A", ["y", "x"])
    assert make_campaign([turned], reuse="context").progress["reused"] == 2


def test_another_group_language_or_shown_text_is_not_reused(project, news, version):
    output = version()
    finished([output])
    assert make_campaign([output], raters=make_raters(project, group="crowd")).progress["reused"] == 0
    make_output(news, "Reference", ["Ja."] * 12, kind="human")
    assert make_campaign([output], shows="both").progress["reused"] == 0
    dutch = make_test_set(project, ["Source number 0."], ["d0"], name="dutch", target_language="nl")
    assert make_campaign([make_output(dutch, "A", ["Satz 0 alt."])]).progress["reused"] == 0
    assert make_campaign([output]).progress["reused"] == 12


def test_another_scheme_is_not_reused(project, version):
    output = version()
    judge_all(make_campaign([output], "mqm"), lambda item: {"errors": []})
    assert make_campaign([output], "mqm", reuse="text").progress["reused"] == 12
    core = preset_scheme(project, "core")
    assert make_campaign([output], "mqm", reuse="text", scheme=core).progress["reused"] == 0
    assert Scheme.objects.count() == 2


def test_one_earlier_post_edit_fills_one_slot_and_its_editor_gets_no_other(project, version):
    output = version()
    first, second = make_raters(project, 2)
    finished([output], raters=[first])
    campaign = make_campaign([output], raters=[first, second], raters_per_item=2)
    assert campaign.progress == {"items": 24, "done": 12, "reused": 12, "to_do": 12}
    assert set(campaign.items.open().values_list("rater", flat=True)) == {second.pk}


def test_a_correction_moves_its_own_campaign_and_another_unasked(version):
    first = finished([version(), version(system="B")])
    second = make_campaign([version()])
    corrected = judge(first.items.get(segment__position=0, state="done"), post_edit="Besser.")
    assert first.items.filter(judgement=corrected).count() == 2
    run_background()
    assert second.items.get(segment__position=0).judgement == corrected


def test_take_up_uses_what_was_judged_elsewhere_since_but_keeps_a_draft(version):
    waiting = make_campaign([version()])
    waiting.items.filter(segment__position=7).update(draft={"post_edit": "Halb"})
    finished([version()])
    curation.take_up(waiting, by=None)
    assert open_lines(waiting) == [7]


def test_left_out_work_is_never_reused(version):
    first = finished([version()])
    earlier = make_campaign([version()])
    staffing.leave_out(first, first.participants.get().rater, by=None)
    assert make_campaign([version()]).progress["reused"] == 0
    run_background()
    earlier.refresh_from_db()
    assert earlier.progress["to_do"] == 12


def test_an_item_sent_back_is_done_afresh_and_the_original_stays(version):
    campaign = finished([version()])
    entry = add_output(campaign, version(0), by=None)
    item = campaign.items.get(output=entry.output, segment__position=4)
    assert curation.send_back(campaign, campaign.items.filter(pk=item.pk), by=None) == 1
    assert open_lines(campaign) == [0, 4]
    fresh = judge(item, post_edit="Anders.")
    assert campaign.items.filter(judgement=fresh).get() == item
    with pytest.raises(InputError, match="Only a reused item"):
        curation.send_back(campaign, campaign.items.filter(pk=item.pk), by=None)


def test_the_cost_is_shown_first_at_the_papers_speed_and_then_at_the_measured_one(project, version):
    raters = make_raters(project)
    cost = preview_campaign(
        project, CampaignSetup("x", "post-edit", [version(), version(1, system="B")], raters)
    )
    assert (cost.to_do, cost.shared, cost.to_do_words, cost.measured) == (13, 11, 39, False)
    assert cost.hours == pytest.approx(39 / 350)
    assert not project.campaigns.exists()

    campaign = make_campaign([version()], raters=raters)
    judge_all(campaign, seconds=12)
    cost = preview_output(campaign, version(2, 5))
    assert (cost.reused, cost.reused_words, cost.to_do, cost.words_per_hour) == (10, 30, 2, 900)
    assert add_output(campaign, version(2, 5), by=None).cost["hours"] == cost.hours == 6 / 900


def test_adding_an_output_twice_changes_nothing_and_a_closed_campaign_takes_none(version):
    campaign = make_campaign([version()])
    assert add_output(campaign, version(1), by=None) == add_output(campaign, version(1), by=None)
    assert campaign.items.count() == 24
    set_state(campaign, "closed", by=None)
    with pytest.raises(Conflict, match="closed"):
        add_output(campaign, version(2), by=None)


def test_the_nearest_earlier_post_edit_is_offered_for_a_changed_translation(project):
    test_set = make_test_set(project, ["The red house."])
    outputs = [
        make_output(test_set, name, [text]) for name, text in [("A", "Ein Heim."), ("B", "Das rot Haus.")]
    ]
    campaign = make_campaign(outputs)
    judge_all(campaign, lambda item: {"post_edit": item.translation.text + "!"})
    add_output(campaign, make_output(test_set, "A", ["Das roter Haus."]), by=None)
    item = campaign.items.open().get()
    assert nearest(campaign, item.task, [item])[item.pk][1:3] == ("Das rot Haus.", "Das rot Haus.!")


def test_another_editors_post_edit_of_the_same_text_is_not_offered(project, version):
    first, second = make_raters(project, 2)
    finished([version()], raters=[first])
    campaign = make_campaign([version()], raters=[first, second], raters_per_item=2)
    item = campaign.items.open().first()
    assert nearest(campaign, item.task, [item]) == {}


def test_an_earlier_version_is_offered_as_soon_as_it_is_edited_but_a_rival_in_the_same_round_never(version):
    outputs = [version(), version(0), make_output(version().test_set, "B", ["Anders."] * 12)]
    campaign = make_campaign(outputs)
    old, new, rival = campaign.items.filter(segment__position=0).order_by("output")
    judge(old, post_edit="Gut.")
    assert nearest(campaign, new.task, [new])[new.pk].post_edit == "Gut."
    assert nearest(campaign, rival.task, [rival]) == {}
