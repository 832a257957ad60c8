"""Campaigns and judgements, made through the workflow as the product makes them."""

from uuid import uuid4

from annotations.models.people import Rater, new_secret
from annotations.workflow.campaigns import CampaignSetup, start_campaign
from annotations.workflow.save import save_judgement


def make_raters(project, count=1, group=""):
    first = project.raters.count() + 1
    return [
        Rater.objects.create(project=project, name=f"Rater {number}", group=group, secret=new_secret())
        for number in range(first, first + count)
    ]


def make_campaign(outputs, protocol="post-edit", raters=1, name="Round 1", **setup):
    """`raters` is a list, or how many to make. Further keywords are fields of `CampaignSetup`."""
    project = outputs[0].test_set.project
    raters = make_raters(project, raters) if isinstance(raters, int) else raters
    return start_campaign(project, CampaignSetup(name, protocol, outputs, raters, **setup), by=None)


def judge(item, seconds=10, **body):
    """Save or correct an item as its rater."""
    item.refresh_from_db()
    replaces = item.judgement and item.judgement.uuid
    return save_judgement(item.rater, item.pk, body, uuid=uuid4(), replaces=replaces, seconds=seconds)


def judge_all(campaign, body_for=lambda item: {"post_edit": item.translation.text}, seconds=10):
    """Do every open item that has a rater. `body_for(item)` gives the body."""
    waiting = campaign.items.open().exclude(rater=None).select_related("rater", "segment", "translation")
    while items := list(waiting.order_by("pk")):
        for item in items:
            judge(item, seconds, **body_for(item))
    campaign.refresh_from_db()
