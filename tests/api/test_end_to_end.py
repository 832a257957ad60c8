"""The main job through the API, against PostgreSQL, Redis and a worker."""

import json
from uuid import uuid4

import pytest
from sacrebleu import BLEU, CHRF

import scoring
from annotations.formats.lines import read_lines
from scoring.text import clean
from tests.api.study import as_file, ok
from tests.harness.installation import poll
from tests.support import shared

SOURCES = ["Casa e mare.", "Afară e frig.", "Mergem acasă."]
OUTPUT = ["The house is big.", "Outside makes cold.", "We walk home."]
REFERENCE = ["The house is big.", "It is cold outside.", "We are going home."]


def test_post_edits_score_as_the_command_does_and_version_two_needs_only_its_changes(study):
    paths = [shared(f"mlqe-pe/ro-en/dev.{side}") for side in ("src", "mt", "pe")]
    sources, first, post_edits = ([*map(clean, read_lines(path.read_bytes()))] for path in paths)
    post_edit_of = dict(zip(sources, post_edits, strict=True))
    assert len(post_edit_of) == 1000

    def post_edit(item):
        return {"post_edit": post_edit_of[item["source"]]}

    test_set, editor = study.test_set(sources), study.rater("Editor 1")
    assert test_set["segments"] == 1000
    campaign = study.campaign("post-edit", [study.output(test_set, "Engine", first)], [editor])
    assert study.progress(campaign) == {"items": 1000, "done": 0, "reused": 0, "to_do": 1000}
    assert "Engine" not in json.dumps(study.judge_all(campaign, editor, post_edit))

    [one] = study.report(campaign)["systems"]
    command = json.loads(study.live.run("hter", *paths[1:], "--json").stdout)
    assert (one["name"], one["version"], one["segments"], one["complete"]) == ("Engine", "1", 1000, True)
    assert one["score"] == pytest.approx(command["hter"], abs=1e-9)
    assert one["low"] < one["score"] < one["high"]
    for count in ("insertions", "deletions", "substitutions", "shifts", "shifted_tokens", "tokens"):
        assert one["edits"][count] == command[count]

    second = [f"Well , {text}" if line % 10 == 0 else text for line, text in enumerate(first)]
    added = study.make(f"{campaign['url']}outputs/", output=study.output(test_set, "Engine", second)["id"])
    assert (added["cost"]["reused"], added["cost"]["to_do"]) == (900, 100)
    assert study.progress(campaign) == {"items": 2000, "done": 1900, "reused": 900, "to_do": 100}
    old, new = study.report(campaign)["systems"]
    assert (old["version"], old["score"], old["complete"]) == ("1", one["score"], True)
    assert (new["version"], new["segments"], new["complete"], new["rank"]) == ("2", 900, False, None)

    edited = study.judge_all(campaign, editor, post_edit)
    assert sorted(item["translation"] for item in edited) == sorted(second[::10])
    old, new = study.report(campaign)["systems"]
    assert old["score"] == one["score"]
    assert new["score"] == pytest.approx(scoring.hter(second, post_edits).hter, abs=1e-9)
    assert (new["complete"], new["previous"]["change"]) == (True, "worse")


def test_two_annotators_give_a_score_agreement_and_an_export_that_imports_again(study):
    test_set, raters = study.test_set(SOURCES, ["a", "a", "b"]), [study.rater(f"Rater {n}") for n in "AB"]
    study.output(test_set, "Reference", REFERENCE, kind="human")
    campaign = study.campaign("mqm", [study.output(test_set, "Engine", OUTPUT)], raters, raters_per_item=2)
    for rater, (end, severity) in zip(raters, [(13, "major"), (7, "minor")], strict=True):
        error = {
            "side": "target",
            "start": 0,
            "end": end,
            "category": "Accuracy/Mistranslation",
            "severity": severity,
        }
        study.judge_all(
            campaign, rater, lambda item, error=error: {"errors": [error] * ("makes" in item["translation"])}
        )

    report = study.report(campaign)
    assert report["systems"][0]["score"] == pytest.approx((5 + 1) / 2 / 3)
    agreement = {name: report["agreement"][name] for name in ("alpha", "pearson", "kendall", "span_f1")}
    assert agreement == pytest.approx({"alpha": 1 / 3, "pearson": 1, "kendall": 1, "span_f1": 2 * 7 / 20})

    def metrics_in(report):
        return report["systems"][0]["test_sets"][0]["metrics"]

    metrics = metrics_in(poll(study.api, f"{campaign['url']}report/", metrics_in))["whole"]
    assert metrics["bleu"] == pytest.approx(BLEU().corpus_score(OUTPUT, [REFERENCE]).score)
    assert metrics["chrf"] == pytest.approx(CHRF().corpus_score(OUTPUT, [REFERENCE]).score)

    exported = study.api.get(f"{campaign['url']}export/mqm.tsv").raise_for_status().content
    files, languages = {"file": ("ratings.tsv", exported)}, {"source_language": "ro", "target_language": "en"}
    again = study.report({"id": study.make(f"{study.project}imports/", files, **languages)["campaign"]})
    assert [(each["name"], each["score"]) for each in again["systems"]] == [("Engine", pytest.approx(1))]
    assert {name: again["agreement"][name] for name in agreement} == pytest.approx(agreement)


def test_bad_input_and_stale_saves_are_refused_and_store_nothing(study):
    test_set, rater = study.test_set(SOURCES), study.rater("Rater A")
    outputs = f"test-sets/{test_set['id']}/outputs/"
    short = study.api.post(outputs, data={"system": "Engine"}, files={"file": ("a.txt", as_file(OUTPUT[:2]))})
    assert short.status_code == 400
    assert {"2", "3"} <= set(short.json()["message"])
    assert ok(study.api.get(outputs))["results"] == []

    campaign = study.campaign("mqm", [study.output(test_set, "Engine", OUTPUT)], [rater])
    client, item = study.live.api(rater["token"]), study.open_items(campaign, rater)[0]

    def save(*errors):
        body = {"id": str(uuid4()), "replaces": None, "seconds": 1, "errors": errors}
        return client.put(f"items/{item['id']}/judgement/", json=body).status_code

    error = {"side": "target", "start": 0, "end": 2, "category": "Other", "severity": "major"}
    assert [save(error | {"end": 99}), save(error | {"severity": "awful"})] == [400, 400]
    assert study.progress(campaign)["done"] == 0
    assert [save(error), save()] == [200, 409]
    assert study.report(campaign)["systems"][0]["score"] == 5
