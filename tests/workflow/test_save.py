from uuid import uuid4

import pytest
from django.http import Http404

from annotations.errors import Conflict
from annotations.models.judgements import Judgement
from annotations.workflow import staffing
from annotations.workflow.campaigns import set_state
from annotations.workflow.save import save_judgement
from scoring.errors import InputError
from tests.factories.campaigns import judge, make_campaign, make_raters


@pytest.fixture
def item(version):
    return make_campaign([version()]).items.first()


def save(item, text="Gut.", uuid=None, **more):
    return save_judgement(item.rater, item.pk, {"post_edit": text}, uuid=uuid or uuid4(), **more)


def test_a_repeated_save_stores_nothing_new_even_after_a_correction_and_the_close(item):
    first = save(item, seconds=5)
    assert save(item, uuid=first.uuid, seconds=5) == first
    second = save(item, "Besser.", replaces=first.uuid)
    set_state(item.campaign, "closed", by=None)
    assert save(item, uuid=first.uuid) == first
    assert save(item, "Besser.", uuid=second.uuid, replaces=first.uuid) == second
    assert Judgement.objects.count() == 2
    assert item.campaign.progress["done"] == 1


def test_a_used_id_with_other_text_is_refused_not_dropped(item):
    with pytest.raises(Conflict) as refusal:
        save(item, "Anders.", uuid=save(item).uuid)
    assert refusal.value.code == "id_taken"


@pytest.mark.parametrize("replaces", [None, uuid4()], ids=["nothing", "an unknown judgement"])
def test_a_stale_save_is_refused_and_told_what_is_stored(item, replaces):
    first = save(item)
    with pytest.raises(Conflict) as refusal:
        save(item, "Anders.", replaces=replaces)
    assert refusal.value.details["judgement"] == {"id": str(first.uuid), "post_edit": "Gut."}
    assert Judgement.objects.get() == first


@pytest.mark.parametrize("state", ["paused", "closed"])
def test_saves_wait_until_the_campaign_is_open_again(item, state):
    set_state(item.campaign, state, by=None)
    with pytest.raises(Conflict, match=state):
        save(item)
    set_state(item.campaign, "open", by=None)
    assert save(item).body == {"post_edit": "Gut."}


def test_nobody_saves_another_raters_item_or_after_being_removed(project, item):
    with pytest.raises(Http404):
        save_judgement(make_raters(project)[0], item.pk, {"post_edit": "x"}, uuid=uuid4())
    first = save(item)
    staffing.remove_rater(item.campaign, item.rater, by=None)
    with pytest.raises(Http404):
        save(item, "Anders.", replaces=first.uuid)


def test_prefilled_work_stays_marked_through_a_correction(item, version):
    earlier = save(item)
    changed = make_campaign([version(item.segment.position)]).items.open().get(segment=item.segment)
    with pytest.raises(InputError, match="no such earlier post-edit"):
        save(changed, prefilled_from=uuid4())
    save(changed, prefilled_from=earlier.uuid)
    assert judge(changed, post_edit="Noch besser.").prefilled_from == earlier
