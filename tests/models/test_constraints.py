"""What the database refuses, whatever code asks for it."""

from contextlib import contextmanager

import pytest
from django.apps import apps
from django.db import IntegrityError, transaction

from annotations.models.work import Item
from annotations.workflow.planning.sampling import SampleDesign
from tests.factories.campaigns import judge, make_campaign
from tests.factories.raters import teach
from tests.factories.world import make_world


@contextmanager
def refused():
    with pytest.raises(IntegrityError), transaction.atomic():
        yield


def test_no_field_with_choices_takes_another_value(db):
    make_world()
    for model in apps.get_app_config("annotations").get_models():
        for field in model._meta.concrete_fields:
            if field.choices:
                with refused():
                    model.objects.update(**{field.name: "banana"})


@pytest.mark.parametrize(
    ("state", "change"),
    [
        ("reused", {"judgement": None}),
        ("reused", {"rater": None}),
        ("done", {"judgement": None}),
        ("done", {"state": "to_do"}),
        ("done", {"state": "reused"}),
        ("done", {"output": None}),
        ("done", {"kind": "review"}),
        ("to_do", {"task": None}),
        ("to_do", {"state": "returned"}),
        ("waiting", {"state": "to_do"}),
    ],
)
def test_an_item_has_what_its_state_and_its_kind_call_for(version, state, change):
    campaign = make_campaign([version(), version(system="B")])
    judge(campaign.items.open().first(), post_edit="Satz.")
    with refused():
        campaign.items.filter(state=state).update(**change)


@pytest.mark.parametrize("kind", ["scratch", "practice", "check"])
def test_an_item_without_an_output_is_there_once(version, kind):
    campaign = make_campaign([version()], design=SampleDesign(scratch_share=0.2))
    for lesson in ("practice", "check"):
        teach(campaign, lesson, {"post_edit": "Richtig"})
    copy = Item.objects.filter(kind=kind).earliest("pk")
    copy.pk = None
    with refused():
        copy.save()
    if kind != "check":
        copy.task = campaign.tasks.filter(kind="work").first()
        with refused():
            copy.save()
