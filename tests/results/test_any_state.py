"""Whatever state a campaign is in, its report can be computed, stored and shown."""

import json
import re
from contextlib import suppress
from random import Random

import pytest

from annotations.api.reports import CampaignReportSerializer
from annotations.errors import Conflict
from annotations.protocols import PROTOCOLS
from annotations.results.present.sections import report_file
from annotations.results.present.summary import summary
from annotations.results.stored import read_report
from annotations.workflow import curation, staffing
from annotations.workflow.reviews import start_review
from scoring.errors import InputError
from tests.factories.campaigns import judge, make_campaign, make_raters
from tests.factories.corpus import make_output, make_test_set
from tests.factories.reports import error, refreshed
from tests.harness.background import run_background


def random_campaign(project, random):
    outputs = []
    for name in random.sample(["news", "talks", "law"], random.randint(1, 3)):
        sources = random.choices(["One two", "...", "Three"], k=random.randint(1, 3))
        test_set = make_test_set(
            project, sources, random.choice([None, list("abb")[: len(sources)]]), name=name
        )
        for system, version in random.sample(
            [("A", "1"), ("A", "2"), ("B", "1"), ("ref", "1")], random.randint(1, 4)
        ):
            texts = random.choices(["Eins zwei", "Drei", "!"], k=len(sources))
            outputs.append(
                make_output(test_set, system, texts, version, "human" if system == "ref" else None)
            )
    raters = [*make_raters(project, 2), *make_raters(project, group=random.choice(["", "crowd"]))]
    protocol, reuse = random.choice(sorted(PROTOCOLS)), random.choice(["off", "off", "text"])
    return make_campaign(outputs, protocol, raters, raters_per_item=random.randint(1, 2), reuse=reuse)


def work(campaign, random):
    share = random.choice([0.3, 0.9, 1, 1])
    marks = (
        [error("neutral", "Other"), error("minor", "Style/Awkward")]
        if campaign.scheme
        else [error(category="")]
    )
    for item in campaign.items.open().exclude(rater=None).order_by("pk"):
        if random.random() < share:
            errors, text = (
                random.sample(marks, random.randint(0, 1)),
                random.choice(["", "Drei", "zwei Eins"]),
            )
            judge(
                item, random.choice([None, 0, 5]), errors=errors, post_edit=text, score=random.choice([0, 6])
            )


def meddle(campaign, random):
    rater = random.choice(list(campaign.project.raters.order_by("pk")))
    segments = random.choice(list(campaign.project.test_sets.order_by("pk"))).segments.all()
    with suppress(InputError, Conflict):
        random.choice(
            [
                lambda: curation.take_out(campaign, segments, "Broken", by=None),
                lambda: staffing.leave_out(campaign, rater, by=None),
                lambda: start_review(campaign, campaign.items.all(), [rater], by=None),
            ]
        )()


@pytest.mark.parametrize("seed", range(10))
def test_every_figure_can_be_drawn_and_no_incomplete_output_is_ranked(project, seed):
    random = Random(seed)
    campaign = random_campaign(project, random)
    for step in (work, meddle, work):
        step(campaign, random)
        groups = refreshed(campaign).groups
        run_background()
        for reading in (read_report(campaign, group=group) for group in ["", *groups]):
            report = CampaignReportSerializer(summary(campaign, reading)).data
            json.dumps(report, allow_nan=False)
            assert all(system["complete"] for system in report["systems"] if system["rank"])
            completes = [system["complete"] for system in report["systems"]]
            assert completes == sorted(completes, reverse=True)
            assert not {"nan", "inf", "None"} & set(re.findall(r"\w+", report_file(reading)[1].decode()))
