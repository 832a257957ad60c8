"""An untidy campaign's figures equal those worked out plainly from the judgements in the database."""

from collections import defaultdict
from itertools import combinations, permutations
from random import Random
from statistics import mean
from typing import NamedTuple

import pytest
from django.urls import reverse
from scipy.stats import kendalltau, pearsonr

import scoring
from annotations.results.figures.tables import Cell
from annotations.results.present.sections import all_sections, figures_of
from annotations.workflow import curation, staffing
from annotations.workflow.campaigns import add_output
from annotations.workflow.planning.sampling import SampleDesign
from annotations.workflow.reviews import start_review
from tests.factories.api import api_client
from tests.factories.campaigns import judge_all, make_campaign, make_raters
from tests.factories.corpus import make_output, make_test_set
from tests.factories.reports import error, refreshed

WORDS = ["das", "Haus", "ist", "sehr", "klein", "und", "alt"]
POINTS = {
    ("major", "Accuracy/Mistranslation"): 5,
    ("major", "Non-translation"): 25,
    ("minor", "Fluency/Grammar"): 1,
    ("minor", "Fluency/Punctuation"): 0.1,
}
# The tables in which every linked decimal is a score that the Segments tab must give too.
SCORE_TABLES = ("ranking", "test-sets", "parts", "system-scores", "domains", "lengths")


class Rating(NamedTuple):
    value: float
    size: float
    marked: set


def body_for(protocol, text, random):
    if protocol == "da":
        return {"score": random.randint(0, 100)}
    if protocol == "post-edit":
        return {
            "post_edit": random.choice(["", text, *(" ".join(random.sample(WORDS, n)) for n in range(2, 7))])
        }
    if random.random() < 0.1:
        return {"errors": [error("major", "Non-translation", 0, len(text))]}
    kinds = random.sample([kind for kind, points in POINTS.items() if points < 25], random.randint(0, 2))
    return {"errors": [error(*kind, random.randint(0, 3), random.randint(4, 9)) for kind in kinds]}


def untidy_campaign(project, protocol, random):
    """Two test sets, unequal slots, a version that reuses, reviews, a rater left out, a segment taken out."""

    def texts(count):
        return [" ".join(random.sample(WORDS, 4)) for _ in range(count)]

    def work():
        judge_all(campaign, lambda item: body_for(protocol, item.translation.text, random))

    outputs, later = [], []
    for name, count in (("news", 6), ("talks", 3)):
        sources = [f"{name} {'word ' * 2 * n}" for n in range(count)]
        documents = [f"d{n // 2}" for n in range(count)]
        test_set = make_test_set(project, sources, documents, [name] * count, name=name)
        first = texts(count)
        outputs += [
            make_output(test_set, "A", first, "1"),
            make_output(test_set, "B", [first[0], *texts(count - 1)]),
        ]
        later.append(make_output(test_set, "A", [*first[:-1], *texts(1)], "2"))
    raters = make_raters(project, 4)
    campaign = make_campaign(
        outputs, protocol, raters, raters_per_item=2, reuse="text", design=SampleDesign(overlap=0.4)
    )
    work()
    start_review(campaign, campaign.items.filter(output=outputs[0]), make_raters(project), by=None)
    work()
    staffing.leave_out(campaign, raters[0], by=None)
    for output in later:
        add_output(campaign, output, by=None)
    curation.take_out(campaign, outputs[0].test_set.segments.filter(position=1), "Broken", by=None)
    work()
    return campaign


def rating_of(judgement):
    body = judgement.body
    if "post_edit" in body:
        found = scoring.hter([judgement.translation.text], [body["post_edit"]])
        return Rating(100 * found.edits, found.tokens, set())
    if "score" in body:
        return Rating(body["score"], 1, set())
    points = round(sum(POINTS[one["severity"], one["category"]] for one in body["errors"]), 1)
    return Rating(points, 1, {n for one in body["errors"] for n in range(one["start"], one["end"])})


def scores_of(items):
    systems = defaultdict(lambda: defaultdict(list))
    for item in items:
        segments = systems[item.output.system.name, item.output.version.name]
        segments[item.segment_id].append(rating_of(item.review or item.judgement))
    return {
        system: sum(mean(one.value for one in own) for own in segments.values())
        / sum(mean(one.size for one in own) for own in segments.values())
        for system, segments in systems.items()
    }


def agreement_of(items):
    """A reused judgement has its original's translation, so it comes once."""
    by_text = defaultdict(dict)
    for item in items:
        if (rating := rating_of(item.judgement)).size:
            by_text[item.translation_id][item.judgement.rater_id] = (
                rating.value / rating.size,
                rating.marked,
            )
    units = [unit for unit in by_text.values() if len(unit) > 1]
    values = [[score for score, _ in unit.values()] for unit in units]
    pooled = [score for unit in values for score in unit]

    def squares(scores):
        return sum((a - b) ** 2 for a, b in permutations(scores, 2)) / (len(scores) - 1)

    pairs = defaultdict(list)
    for unit in units:
        for a, b in combinations(sorted(unit), 2):
            pairs[a, b].append((unit[a], unit[b]))
    columns = [[[one[side][0] for one in shared] for side in (0, 1)] for shared in pairs.values()]
    varying = [(x, y) for x, y in columns if len(set(x)) > 1 and len(set(y)) > 1]
    marks = [(a, b) for shared in pairs.values() for (_, a), (_, b) in shared]
    each = sum(len(a) + len(b) for a, b in marks)
    return {
        "items": len(units),
        "alpha": 1 - sum(map(squares, values)) / squares(pooled),
        "pearson": mean(pearsonr(x, y).statistic for x, y in varying),
        "kendall": mean(kendalltau(x, y).statistic for x, y in varying),
        "span_f1": 2 * sum(len(a & b) for a, b in marks) / each if each else None,
    }


def linked_scores(reading):
    tables = [figure for figure in figures_of(all_sections(reading)) if figure.key in SCORE_TABLES]
    return {
        cell.url: cell.value
        for table in tables
        for row in table.rows
        for cell, column in zip(row, table.columns, strict=True)
        if isinstance(cell, Cell) and column.places == 2 and "output=" in cell.url
    }


@pytest.mark.parametrize("protocol", ["post-edit", "mqm", "da"])
def test_scores_agreement_and_links_hold_in_an_untidy_campaign(manager, project, protocol):
    campaign, api = untidy_campaign(project, protocol, Random(1)), api_client(manager)
    reading = refreshed(campaign)
    report = api.get(f"/api/v1/campaigns/{campaign.pk}/report/").json()
    items = list(campaign.items.scored())
    assert {(one["name"], one["version"]): one["score"] for one in report["systems"]} == pytest.approx(
        scores_of(items)
    )
    assert [(one["segments"], one["complete"]) for one in report["systems"]] == [(8, True)] * 3
    expected = agreement_of(items)
    assert {name: report["agreement"][name] for name in expected} == pytest.approx(expected)

    explorer, links = reverse("api:campaign-segments", args=[campaign.pk]), linked_scores(reading)
    assert len(links) > 20
    for url, score in links.items():
        [system] = api.get(f"{explorer}?{url.partition('?')[2]}&limit=1").json()["systems"]
        assert system["score"] == pytest.approx(score), url
