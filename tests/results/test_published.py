"""Imported public ratings give the figures that were published for them."""

import csv
import json

import pytest

import scoring
from annotations.workflow.rescoring import set_profile
from tests.factories.imports import import_files, import_sxs, import_ted
from tests.factories.reports import refreshed, report_of, rows_of
from tests.support import shared


def test_ted_gives_the_published_table_under_the_wmt21_weights(project):
    campaign = import_ted(project)
    set_profile(campaign, {"weights": "wmt21"}, [], by=None)
    with shared("mqm/ted_ende.expected.tsv").open() as file:
        published = list(csv.DictReader(file, delimiter="\t"))
    assert [(one["name"], one["rank"], one["score"]) for one in report_of(campaign)["systems"]] == [
        (row["system"], int(row["rank"]), pytest.approx(float(row["published"]), abs=0.01))
        for row in published
    ]
    reading = refreshed(campaign)
    for row in rows_of(reading, "parts"):
        assert row["Major: Score"] + row["Minor: Score"] == pytest.approx(row["MQM: Score"])
    total = rows_of(reading, "categories")[-1]
    machines = sum(float(row["unrounded"]) for row in published[1:]) / 13
    assert total["Penalty per segment: Machine / human"] == pytest.approx(machines / 0.911531, abs=1e-5)


def test_the_side_by_side_ratings_give_the_expected_scores_and_agreement(project):
    expected = json.loads(shared("mqm/sxs_ende.expected.json").read_text())
    campaign = import_sxs(project)
    report, reading = report_of(campaign), refreshed(campaign)
    assert {one["name"]: one["score"] for one in report["systems"]} == pytest.approx(expected["systems"])
    per_characters = {one["name"]: one["per_100_characters"] for one in report["systems"]}
    assert per_characters == pytest.approx(expected["systems_per_100_source_characters"])
    corrected = {row["System"]: row["MQM"] for row in rows_of(reading, "ranking-z-scored")}
    assert corrected == pytest.approx(expected["systems_rater_z_scored"])
    figures = {name: expected[name] for name in ("alpha", "pearson", "kendall", "span_f1")}
    figures |= {"raw": expected["binned"]["raw"], "kappa": expected["binned"]["cohen_kappa"]}
    figures |= {"alpha_z_scored": expected["alpha_rater_z_scored"]}
    assert {name: report["agreement"][name] for name in figures} == pytest.approx(figures)
    assert {
        frozenset((row["Rater"], row["With"])): (row["Items"], row["Pearson"], row["Kendall"])
        for row in rows_of(reading, "rater-pairs")
    } == {
        frozenset((pair["a"], pair["b"])): pytest.approx((pair["n"], pair["pearson"], pair["kendall_b"]))
        for pair in expected["rater_pairs"]
    }
    for row in rows_of(reading, "raters"):
        found = {"n": row["Ratings"], "mean": row["MQM: Mean"], "ratio": row["MQM: Ratio"]}
        assert found == pytest.approx(expected["raters"][row["Rater"]])
        by_category = [value for name, value in row.items() if name.endswith("Mean") and name != "MQM: Mean"]
        assert sum(by_category) == pytest.approx(row["MQM: Mean"])


def test_imported_post_edits_give_the_librarys_hter(project):
    files = [shared(f"mlqe-pe/ro-en/dev.{ending}") for ending in ("src", "mt", "pe")]
    campaign = import_files(project, *files, source_language="ro", target_language="en")
    texts = [file.read_text("utf-8").splitlines() for file in files[1:]]
    assert report_of(campaign)["systems"][0]["score"] == pytest.approx(scoring.hter(*texts).hter)

    set_profile(campaign, {"tokenizer": "whitespace", "ignore_case": True}, [], by=None)
    expected, counts = scoring.hter(*texts, "whitespace", True), report_of(campaign)["systems"][0]["edits"]
    for name in ("insertions", "deletions", "substitutions", "shifts", "shifted_tokens", "tokens"):
        assert counts[name] == getattr(expected, name)
