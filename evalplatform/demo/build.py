"""Make the sample project through the same workflow as any other."""

from collections.abc import Callable
from random import Random
from uuid import uuid4

from django.db import transaction
from django.db.models import QuerySet

from annotations.formats.records import Body, SourceSegment
from annotations.models.people import Project, User
from annotations.models.work import Item
from annotations.workflow.campaigns import CampaignSetup, add_output, start_campaign
from annotations.workflow.people.members import create_project
from annotations.workflow.people.raters import add_raters
from annotations.workflow.save import save_judgement
from annotations.workflow.uploads.corpus import store_output, store_test_set
from evalplatform.demo import texts

# The visitor is the first of each. Their share of version 2 is left for them.
EDITORS = ["Editor 1", "Editor 2"]
ANNOTATORS = ["Annotator 1", "Annotator 2"]

Script = Callable[[str, Random], Body]


@transaction.atomic
def build_sample(manager: User) -> Project:
    project = create_project("Sample: Spanish to English", by=manager)
    project.is_sample = True
    project.save()
    rows = [(document, segment) for document in texts.documents() for segment in document["segment"]]
    sources = [SourceSegment(segment["source"], doc["name"], doc["domain"]) for doc, segment in rows]
    test_set = store_test_set(project, "News and manuals", "es", "en", sources)
    store_output(test_set, "Reference", [segment["reference"] for _, segment in rows], kind="human")
    marked: dict[str, str] = {}
    outputs = []
    for system, key in [("System A", "a"), ("System B", "b"), ("System A", "a2")]:
        lines = [segment.get(key, segment["a"]) for _, segment in rows]
        marked |= {texts.translation(line): line for line in lines}
        outputs.append(store_output(test_set, system, list(map(texts.translation, lines))))

    rounds: list[tuple[str, str, list[str], Script]] = [
        ("MQM ratings", "mqm", ANNOTATORS, texts.rating),
        ("Post-editing", "post-edit", EDITORS, texts.post_edit),
    ]
    for name, protocol, names, script in rounds:
        visitor, other = add_raters(project, names)
        setup = CampaignSetup(name, protocol, outputs[:2], [visitor, other], raters_per_item=2)
        campaign = start_campaign(project, setup, by=manager)
        _work(campaign.items.open(), script, marked)
        add_output(campaign, outputs[2], by=manager)
        _work(campaign.items.open().filter(rater=other), script, marked)
    return project


def _work(items: QuerySet[Item], script: Script, marked: dict[str, str]) -> None:
    for item in items.select_related("rater", "segment", "translation"):
        assert item.rater
        line = marked[item.translation.text]
        random = Random(f"{item.rater.name} {line}")
        seconds = (2 * item.segment.words + 20 * line.count("{")) * random.uniform(0.7, 1.4)
        save_judgement(item.rater, item.pk, script(line, random), uuid=uuid4(), seconds=round(seconds))
