"""A campaign's figures as a client gets them: from the report, and worked out from the export."""

import json
from collections import defaultdict
from statistics import fmean

import scoring
from scoring.ter import engine
from tests.harness.background import run_background


def fetch_report(api, campaign, **query):
    """Once the workers have caught up."""
    engine.warm_up()
    run_background()
    report = api.get(f"/api/v1/campaigns/{campaign.pk}/report/", query).json()
    assert report["current"], report
    return report


def reported_scores(api, campaign, **query):
    """By (system, version)."""
    systems = fetch_report(api, campaign, **query)["systems"]
    return {(one["name"], one["version"]): one["score"] for one in systems if one["segments"]}


def exported_rows(api, campaign):
    """The judgements that count."""
    engine.warm_up()
    export = api.get(f"/api/v1/campaigns/{campaign.pk}/export/judgements.jsonl")
    rows = map(json.loads, b"".join(export.streaming_content).splitlines())
    return [row for row in rows if not row["left_out"]]


def scores_from_export(api, campaign, group=None):
    """By (system, version), from the exported texts and scores alone."""
    segments = defaultdict(lambda: defaultdict(list))
    for row in exported_rows(api, campaign):
        if group in (None, row["group"]):
            segments[row["system"], row["version"]][row["segment_id"]].append(_value_and_size(row))
    scores = {}
    for system, rated in segments.items():
        means = [[fmean(column) for column in zip(*ratings, strict=True)] for ratings in rated.values()]
        scores[system] = sum(value for value, _ in means) / sum(size for _, size in means)
    return scores


def _value_and_size(row):
    if row["protocol"] != "post-edit":
        return row["score"], 1
    counts = scoring.hter([row["translation"]], [row["post_edit"]])
    return 100 * counts.edits, counts.tokens
