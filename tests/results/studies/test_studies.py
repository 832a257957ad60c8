import csv
import json

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotations.formats.records import File
from annotations.models.people import Membership, User
from annotations.models.scores import ScoreSet, Study
from annotations.results.studies import study as computing
from annotations.results.studies.running import start_study
from annotations.workflow.campaigns import add_output
from annotations.workflow.uploads.scores import upload_scores
from tests.factories.api import api_client
from tests.factories.campaigns import judge, judge_all, make_campaign, make_raters
from tests.factories.corpus import make_output, make_test_set
from tests.factories.imports import import_ted, upload_files, upload_wmt23
from tests.harness.background import run_background
from tests.support import shared

SOURCES = [f"Sentence {n}." for n in range(6)]
QUALITY = {"A": [9, 8, 7, 9, 6, 8], "B": [5, 6, 4, 7, 3, 2], "C": [1, 3, 2, 0, 4, 1]}
COLUMNS = {
    "sys_pearson": "Pearson",
    "sys_pairwise_accuracy": "Pairwise accuracy",
    "spa": "Soft pairwise accuracy",
    "acc_eq": "With ties: Accuracy",
    "epsilon": "With ties: Threshold",
    "seg_pearson_none": "Pearson: Pooled",
    "seg_pearson_item": "Pearson: By segment",
    "seg_pearson_sys": "Pearson: By system",
    "seg_kendall_b_none": "Kendall's tau-b: Pooled",
    "seg_kendall_b_item": "Kendall's tau-b: By segment",
    "seg_kendall_b_sys": "Kendall's tau-b: By system",
}


def table(pages, url, key, name="Scores", **query):
    text = pages.get(url, {"download": f"{key}.csv", **query}).content.decode("utf-8-sig")
    return {row[name]: row for row in csv.DictReader(text.splitlines())}


def score_file(name="comet.tsv", scores=QUALITY):
    lines = "".join(f"{system}\t{score}\n" for system, values in scores.items() for score in values)
    return SimpleUploadedFile(name, lines.encode())


def outputs_on(test_set):
    """Each translation ends with its quality."""
    return [
        make_output(test_set, name, [f"{name}{n} {q}" for n, q in enumerate(row)])
        for name, row in QUALITY.items()
    ]


def quality(item):
    return int(item.translation.text.split()[-1])


def computed(project, manager, people, against=None):
    run_background()
    study = start_study(project, people, against, by=manager)
    run_background()
    study.refresh_from_db()
    assert study.job.state == "ready", study.job.error
    return study


@pytest.fixture
def outputs(project):
    return outputs_on(make_test_set(project, SOURCES))


@pytest.fixture
def rated(outputs):
    campaign = make_campaign(outputs, "da")
    judge_all(campaign, lambda item: {"score": 10 * quality(item)})
    return campaign


@pytest.fixture
def upload(manager, outputs):
    url = reverse("api:score-sets", args=[outputs[0].test_set_id])
    return lambda file, **more: api_client(manager).post(url, {"file": file, **more}, format="multipart")


def test_the_wmt23_folder_gives_the_expected_figures(pages, project):
    test_set, expected = upload_wmt23(project), json.loads(shared("wmt23/expected.json").read_text())
    keys = {one.name: f"scores:{one.pk}" for one in test_set.score_sets.all()}
    form = f"{reverse('new-study', args=[project.pk])}?people={keys.pop('mqm')}"
    url = pages.post(form, {"against": list(keys.values()), "test": "pearson"}).url
    assert "Computing" in pages.get(url).text
    run_background()

    by_system, by_segment = table(pages, url, "system-level"), table(pages, url, "segment-level")
    assert list(table(pages, url, "system-scores", "System"))[:2] == ["GPT4-5shot", "ONLINE-W"]
    # COMET's accuracy is at its highest at two thresholds, of which we give the lower.
    assert (
        0.002
        < float(by_segment["COMET-refA"]["With ties: Threshold"])
        < expected["COMET-refA"].pop("epsilon")
    )
    for name in keys.keys() - {"da-sqm"}:
        found = by_system[name] | by_segment[name]
        assert int(found["Systems"]) == len(expected["systems"])
        for figure, value in expected[name].items():
            assert float(found[COLUMNS[figure]]) == pytest.approx(
                value, abs=0.005 if figure == "spa" else 1e-9
            )
    assert table(pages, url, "system-level", humans=1)["da-sqm"]["Systems"] == "13"
    assert (
        "XCOMET-Ensemble-refA follows mqm best (pooled Pearson 0.695), and significantly"
        in pages.get(url).text
    )
    assert pages.get(url, {"download": "segment-tests.tex"}).text.startswith("% Needs")


@pytest.mark.parametrize("pair", ["ende", "zhen"])
def test_newstest2020_gives_the_published_means_without_its_texts(pages, project, manager, pair):
    upload_files(project, shared(f"mqm/mqm_newstest2020_{pair}.avg_seg_scores.tsv"))
    rows = csv.DictReader(shared("mqm/newstest2020.expected.tsv").read_text().splitlines(), delimiter="\t")
    expected = [row for row in rows if row["pair"] == pair]
    score_set = ScoreSet.objects.get()
    study = computed(project, manager, f"scores:{score_set.pk}")

    for shown, key, column in ((score_set, "scores", "Mean"), (study, "ranking", "Score")):
        found = table(pages, shown.get_absolute_url(), key, "System")
        for (name, row), published in zip(found.items(), expected, strict=True):
            assert name.startswith(published["system"].replace("VolcTrans", "Huoshan_Translate"))
            assert float(row[column]) == pytest.approx(float(published["published"]), abs=0.01)
            assert float(row[column]) == pytest.approx(float(published["unrounded"]), abs=1e-6)
    assert [row["Kind"] for row in found.values()][:2] == ["human", "human"]


def test_imported_ted_ratings_agree_with_their_published_segment_scores(project, manager):
    campaign = import_ted(project)
    file = shared("mqm/mqm_ted_ende.avg_seg_scores.tsv")
    (published,) = upload_scores(project.test_sets.get(), [File(file.name, file.read_bytes())], by=manager)
    data = computed(project, manager, f"campaign:{campaign.pk}", [f"scores:{published.pk}"]).data
    found = data["against"][0]["schemes"]["all"]
    assert (found["translations"], found["pearson"], found["kappa"]) == pytest.approx((14 * 529, 1, 1))


@pytest.mark.parametrize(
    ("people", "metric", "shown"),
    [
        ({"A": QUALITY["A"]}, QUALITY, "At segment level, comet follows"),
        ({"A": [3], "B": [2], "C": [1]}, QUALITY, "At system level, comet follows"),
        (QUALITY, {"A": [3], "B": [2], "C": [1]}, "At system level, comet follows"),
        ({"ref": QUALITY["A"]}, QUALITY, "comet scores none of these translations"),
        ({name: [1] * 6 for name in QUALITY}, QUALITY, "Segment level"),
        (QUALITY, {"A": QUALITY["C"], "C": QUALITY["A"]}, "Is lower better?"),
    ],
)
def test_a_study_shows_what_thin_scores_allow(pages, project, manager, upload, people, metric, shown):
    key = f"scores:{upload(score_file('da.tsv', people)).json()['id']}"
    upload(score_file(scores=metric))
    url = computed(project, manager, key).get_absolute_url()
    assert shown in pages.get(url).text
    assert pages.get(url, {"humans": 1}).status_code == 200


def test_a_slow_test_past_its_limit_says_what_to_do(pages, project, manager, rated, upload, monkeypatch):
    monkeypatch.setattr(computing, "MAX_SLOW_TESTS", 17)
    for name in ("one", "two"):
        upload(score_file(), name=name)
    run_background()
    study = start_study(project, f"campaign:{rated.pk}", test="kendall", by=manager)
    run_background()
    assert "Compare fewer, or test on pooled Pearson" in pages.get(study.get_absolute_url()).text


def test_the_api_uploads_a_metric_and_studies_it_against_a_campaign(manager, project, rated, upload):
    api, made = api_client(manager), upload(score_file()).json()
    assert (made["name"], made["human"], made["systems"][0]["rated"]) == ("comet", False, 6)
    sources = api.get(reverse("api:score-sources", args=[project.pk])).json()["results"]
    assert [source["key"] for source in sources] == [f"campaign:{rated.pk}", f"scores:{made['id']}"]

    run_background()
    study = api.post(reverse("api:studies", args=[project.pk]), {"people": sources[0]["key"]}).json()
    assert (study["state"], study["result"]) == ("working", None)
    run_background()
    ready = api.get(study["url"]).json()
    assert (ready["state"], ready["current"]) == ("ready", True)
    assert ready["result"]["without_humans"]["figures"][0]["pearson"] == pytest.approx(1)

    assert api.patch(made["url"], {"lower_is_better": True}).json()["lower_is_better"]
    assert not api.get(study["url"]).json()["current"]
    assert (
        api.post(reverse("api:studies", args=[project.pk]), {"people": sources[0]["key"]}).json()["id"]
        == study["id"]
    )
    run_background()
    assert api.get(study["url"]).json()["result"]["without_humans"]["figures"][0]["pearson"] == pytest.approx(
        -1
    )

    assert api.delete(made["url"]).status_code == 204
    assert api.get(study["url"]).json()["result"]
    assert api.delete(study["url"]).status_code == 204


def test_a_study_says_when_newer_judgements_have_come(pages, project, manager, rated):
    url = computed(project, manager, f"campaign:{rated.pk}").get_absolute_url()
    assert "have changed since" not in pages.get(url).text
    judge(rated.items.first(), score=0)
    assert "have changed since" in pages.get(url).text


def test_a_half_done_version_is_left_out_of_a_study(pages, project, manager, outputs):
    campaign = make_campaign(outputs, "da", reuse="text")
    judge_all(campaign, lambda item: {"score": quality(item)})
    texts = [f"A{n} {q}" for n, q in enumerate(QUALITY["A"])]
    add_output(campaign, make_output(outputs[0].test_set, "A", [*texts[:5], "Worse 0"]), by=None)
    study = computed(project, manager, f"campaign:{campaign.pk}")
    assert [system["version"] for system in study.data["systems"]] == ["1"] * 3
    assert "until completely judged: A v2." in pages.get(study.get_absolute_url()).text

    judge_all(campaign, lambda item: {"score": quality(item)})
    assert computed(project, manager, f"campaign:{campaign.pk}").data["people"]["scores"][3] == 39 / 6


def test_protocols_are_turned_so_that_higher_is_better(project, manager, outputs, rated):
    error = {"side": "target", "start": 0, "end": 1, "category": "Other", "severity": "minor"}
    mqm, scheme = (make_campaign(outputs, "mqm", name=name) for name in ("MQM", "Again"))
    for campaign in (mqm, scheme):
        judge_all(campaign, lambda item: {"errors": [error] * (4 - quality(item) // 2)})
    data = computed(project, manager, f"campaign:{mqm.pk}").data
    da, again = data["without_humans"]["figures"]
    assert (da["pairwise_accuracy"], again["kendall"]) == (1, 1)
    assert da["pearson"] > 0.95
    assert "schemes" not in data["against"][0]
    assert data["against"][1]["schemes"]["both"]["translations"] == 14


def test_one_group_of_raters_is_set_against_another(project, manager, outputs):
    raters = make_raters(project, group="crowd") + make_raters(project, group="professional")
    campaign = make_campaign(outputs, "da", raters, raters_per_item=2)
    judge_all(
        campaign, lambda item: {"score": quality(item) if item.rater.group == "crowd" else 50 - quality(item)}
    )
    study = computed(project, manager, f"campaign:{campaign.pk}:professional")
    assert study.against == [f"campaign:{campaign.pk}:crowd"]
    assert study.data["without_humans"]["figures"][0]["kendall"] == -1


def test_another_test_set_counts_only_where_source_and_translation_are_the_same(project, manager, rated):
    again = make_campaign(outputs_on(make_test_set(project, ["Fixed.", *SOURCES[1:]], name="again")), "da")
    judge_all(again, lambda item: {"score": quality(item)})
    study = computed(project, manager, f"campaign:{rated.pk}", [f"campaign:{again.pk}"])
    (figures,) = study.data["without_humans"]["figures"]
    assert (figures["translations"], figures["pearson"]) == (15, pytest.approx(1))


def test_bleu_and_chrf_are_there_and_never_score_a_reference_against_itself(project, manager):
    test_set, words = (
        make_test_set(project, SOURCES),
        ["one", "two", "three", "four", "five", "six", "seven", "eight"],
    )
    texts = {
        name: [" ".join(words[: kept - n % 2]) for n in range(6)]
        for name, kept in (("ref", 8), ("A", 7), ("B", 5))
    }
    campaign = make_campaign(
        [make_output(test_set, n, t, kind="human" if n == "ref" else "machine") for n, t in texts.items()],
        "da",
    )
    judge_all(campaign, lambda item: {"score": len(item.translation.text)})
    data = computed(project, manager, f"campaign:{campaign.pk}").data
    assert [one["name"] for one in data["against"]] == ["BLEU", "chrF"]
    assert data["against"][0]["scores"][:2] == [None, pytest.approx(100 * np.exp(1 - 45 / 39))]
    assert [(one["systems"], one["pairwise_accuracy"]) for one in data["with_humans"]["figures"]] == [
        (2, 1)
    ] * 2


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (score_file(scores={"A": [1] * 5}), "5 scores for A, and news has 6 segments"),
        (score_file(scores={"A": [1, "high"]}), "comet.tsv: Line 2"),
        (score_file(scores={"A": [1e300] * 6}), "beyond"),
        (score_file(scores={"A": [None] * 6}), "every row is unrated"),
        (score_file(scores={"A": [1] * 6, "a": [2] * 6}), "names A in two ways"),
        (SimpleUploadedFile("ids.tsv", b"system score seg_id\nA 1 7\n"), "segment 7, which news lacks"),
    ],
)
def test_a_bad_score_file_is_named_and_stores_nothing(upload, file, message):
    file.seek(0)
    answer = upload(file)
    assert answer.status_code == 400
    assert message in answer.json()["message"]
    assert not ScoreSet.objects.exists()


def test_a_file_can_add_systems_but_not_change_stored_scores(upload):
    first = upload(score_file(scores={"A": QUALITY["A"]})).json()
    both = upload(score_file()).json()
    assert (both["id"], len(both["systems"])) == (first["id"], 3)
    assert upload(score_file()).json() == both
    assert upload(score_file(scores={"A": [0] * 6})).status_code == 409
    assert upload(score_file(scores={"A": [0] * 6}), name="other").status_code == 201


@pytest.mark.parametrize(
    ("scores", "lower_is_better"), [([0, 5], True), ([0, -5], False), ([100, 95], False)]
)
def test_the_direction_of_uploaded_mqm_follows_its_values(upload, scores, lower_is_better):
    assert upload(score_file("mqm.tsv", {"A": scores * 3})).json()["lower_is_better"] == lower_is_better


def test_the_same_file_again_takes_the_choices_made_with_it(upload):
    upload(score_file())
    again = upload(score_file(), lower_is_better=True, human=True).json()
    assert (again["lower_is_better"], again["human"]) == (True, True)


def test_a_system_with_two_versions_must_say_which(upload, outputs):
    second = make_output(outputs[0].test_set, "A", SOURCES)
    assert "Write A@1 or A@2" in upload(score_file()).json()["message"]
    assert upload(score_file(scores={"A@2": QUALITY["A"]})).json()["systems"][0]["output"] == second.pk


def test_the_page_uploads_several_files_or_none(pages, project, outputs):
    url, chosen = reverse("project-metrics", args=[project.pk]), {"test_set": outputs[0].test_set_id}
    refused = pages.post(url, {"file": [score_file(), score_file("bad.tsv", {"A": [1, 2]})], **chosen})
    assert "2 scores for A" in refused.text
    assert not ScoreSet.objects.exists()
    page = pages.post(url, {"file": [score_file(), score_file("mqm.tsv")], **chosen}, follow=True)
    assert [source.name for source in page.context["human_sources"]] == ["mqm"]
    assert [source.name for source in page.context["metric_sources"]] == ["comet"]


def test_a_study_takes_no_scores_of_another_project_and_no_metric_as_people(manager, project, rated, upload):
    metric = f"scores:{upload(score_file()).json()['id']}"
    other = project.__class__.objects.create(name="Other")
    foreign = ScoreSet.objects.create(test_set=make_test_set(other, SOURCES), name="theirs", human=True)
    for body in (
        {"people": metric},
        {"people": f"scores:{foreign.pk}"},
        {"people": f"campaign:{rated.pk}", "against": [f"scores:{foreign.pk}"]},
    ):
        assert api_client(manager).post(reverse("api:studies", args=[project.pk]), body).status_code == 400
    assert not Study.objects.exists()


def test_a_viewer_reads_studies_and_changes_nothing(client, manager, project, rated, upload):
    score_set = upload(score_file()).json()["id"]
    study = computed(project, manager, f"campaign:{rated.pk}")
    viewer = User.objects.create_user("viewer")
    Membership.objects.create(project=project, user=viewer, role="viewer")
    client.force_login(viewer, backend="django.contrib.auth.backends.ModelBackend")
    assert "comet follows Round 1 (DA)" in client.get(study.get_absolute_url()).text
    routes = [("project-metrics", project.pk), ("new-study", project.pk), ("score-set", score_set)]
    routes += [("score-set-delete", score_set), ("study-compute", study.pk), ("study-delete", study.pk)]
    assert {client.post(reverse(route, args=[pk])).status_code for route, pk in routes} == {403}
