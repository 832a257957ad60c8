import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotations.models.corpus import Output, TestSet
from annotations.workflow.uploads import receiving
from tests.factories.api import all_results, api_client
from tests.factories.campaigns import make_campaign
from tests.factories.corpus import make_output, make_test_set
from tests.formats.examples import mqm
from tests.harness.background import run_background

LANGUAGES = {"source_language": "en", "target_language": "de"}
RATINGS = mqm(("A day", "<v>Eine</v> Tag", "Fluency/Grammar", "Major"))


@pytest.fixture
def api(manager):
    return api_client(manager)


@pytest.fixture
def test_set(project):
    return make_test_set(project, ["one", "two"])


def file(name, text):
    return SimpleUploadedFile(name, text.encode())


def send(api, path, **fields):
    return api.post(f"/api/v1/{path}", fields, format="multipart")


def test_a_test_set_with_documents_and_a_reference_whatever_the_files_are_called(api, project):
    files = {
        "file": file("ref.txt", "one\ntwo\n"),
        "documents": file("a", "x\ny\n"),
        "reference": file("b", "eins\n\n"),
    }
    made = send(api, f"projects/{project.pk}/test-sets/", name="News", **LANGUAGES, **files)
    assert (made.status_code, made.json()["segments"], made.json()["name"]) == (201, 2, "News")
    url = made.json()["url"]
    assert api.get(url).json() == made.json()
    assert [(row["document"], row["source"]) for row in all_results(api, url + "segments/?limit=1")] == [
        ("x", "one"),
        ("y", "two"),
    ]
    [reference] = all_results(api, url + "outputs/?version__system__kind=human")
    assert [row["translation"] for row in all_results(api, reference["url"] + "translations/")] == ["eins"]


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"source_language": "Klingonish", "target_language": "de"}, "source_language"),
        ({"source_language": "en"}, "target_language"),
    ],
)
def test_a_test_set_needs_its_languages(api, project, fields, field):
    refused = send(api, f"projects/{project.pk}/test-sets/", file=file("a.txt", "one\n"), **fields)
    assert (refused.status_code, refused.json()["field"]) == (400, field)


def test_outputs_get_versions_and_a_retry_makes_none(manager, test_set):
    job = api_client(manager, scope="upload")
    path = f"test-sets/{test_set.pk}/outputs/"
    made = [
        send(job, path, system="A", file=file("dev.src", text)).json() for text in ("a\nb", "a\nb\n", "a\nc")
    ]
    assert [(one["version"], one["kind"]) for one in made] == [
        ("1", "machine"),
        ("1", "machine"),
        ("2", "machine"),
    ]
    refused = send(job, path, system="A", version="2", file=file("a", "x\ny"))
    assert (refused.status_code, refused.json()["field"], Output.objects.count()) == (400, "version", 2)


def test_of_a_table_the_column_of_the_named_system_is_taken(api, test_set):
    path, table = f"test-sets/{test_set.pk}/outputs/", "source,A,B\none,a,b\ntwo,c,d\n"
    assert send(api, path, system="C", file=file("t.csv", table)).json()["field"] == "system"
    send(api, path, system="B", file=file("t.csv", table))
    assert {line.translation.text for line in Output.objects.get().lines.all()} == {"b", "d"}


LOOKALIKES = {
    "commas": ["Yes, sir", "No, madam", "Well, well"],
    "some commas": ["Hello", "It costs 1,50 now", "One, two, three"],
    "semicolons": ["Stop; look", "Go; run", "End"],
    "a tab": ["No\tthanks", "Good day", "Price\t5"],
    "quotes": ['"Hello"', '"Never closed', 'He said "no"'],
    "quoted lines": ['"Hello"', "Good day", '"Bye"'],
    "braces": ["{name} has left", "{0} files", "{}"],
    "brackets": ["[Applause]", "[1] See above", "Bye"],
    "tags": ["<b>Hello</b>", "<seg> is a tag", "<br/>"],
    "a root's name": ["<dataset> holds the rows", "<xliff> too", "Bye"],
    "headings": ["No", "Source", "Comment"],
    "a list of headings": ["Source, system, rater, score", "That is all", "Bye"],
    "scores": ["A 1.5", "B 2", "C None"],
    "fences": ["```", "code", "```"],
}
NAMES = ["a.txt", "a", "a.csv", "a.tsv", "a.json", "a.xml", "a.xlf", "a.tmx", "a.docs", "a.seg.score"]


def read_as(api, project, name, lines, **fields):
    """The texts that a file gives as a test set, and as an output of it."""
    text = "".join(f"{line}\n" for line in lines)
    made = send(api, f"projects/{project.pk}/test-sets/", file=file(name, text), **LANGUAGES, **fields)
    assert made.status_code == 201, (name, made.json())
    url = made.json()["url"]
    output = api.post(url + "outputs/", {"system": "A", "file": file(name, text), **fields}, "multipart")
    assert output.status_code == 201, (name, output.json())
    return (
        [row["source"] for row in all_results(api, url + "segments/")],
        [row["translation"] for row in all_results(api, output.json()["url"] + "translations/")],
    )


@pytest.mark.parametrize("kind", LOOKALIKES)
def test_text_that_looks_like_another_format_is_text_whatever_its_name(api, project, kind):
    lines = LOOKALIKES[kind]
    for name in NAMES:
        assert read_as(api, project, name, lines) == (lines, lines), name


@pytest.mark.parametrize(
    "lines",
    [
        ["No\tthanks", "Yes\tplease"],
        ["system\tscore", "A\t1.5"],
        ['{"name": "Kim"}', '{"id": 7}'],
        ["Source", "x"],
    ],
)
def test_a_txt_file_is_a_table_only_where_its_header_names_a_column_of_texts(api, project, lines):
    assert read_as(api, project, "a.txt", lines) == (lines, lines)


def test_a_file_that_is_a_table_too_can_be_declared_text(api, project):
    lines = ["source\ttarget", "one\teins"]
    assert read_as(api, project, "a.tsv", lines, as_text=True) == (lines, lines)


def test_a_table_whose_first_row_is_in_doubt_needs_a_word_on_it(api, project):
    def sent(**fields):
        table = file("t.csv", "Hello,Hallo\nGo home,Geh heim\n")
        return send(api, f"projects/{project.pk}/test-sets/", file=table, **LANGUAGES, **fields)

    assert (sent().status_code, sent().json()["field"]) == (400, "header")
    assert [sent(header=word).json()["segments"] for word in ("true", "false")] == [1, 2]


def test_a_preview_stores_nothing_until_it_is_confirmed_with_its_changes(api, project):
    table = file("t.csv", "Text,Alt,Neu\none,ein,eins\n")
    upload = send(api, f"projects/{project.pk}/test-sets/", file=table, preview="true", **LANGUAGES).json()
    columns = upload["preview"]["columns"]
    assert (upload["state"], TestSet.objects.count()) == ("preview", 0)
    assert [(one["role"], one["first_rows"]) for one in columns][:2] == [
        ("source", ["one"]),
        ("output", ["ein"]),
    ]
    changes = {
        columns[1]["key"]: {"role": "ignore"},
        columns[2]["key"]: {"role": "reference", "name": "Gold"},
    }
    done = api.post(upload["url"], {"columns": changes}).json()
    assert (done["state"], done["outputs"]) == (
        "ready",
        [Output.objects.get(version__system__kind="human").pk],
    )
    assert api.delete(upload["url"]).status_code == 409


def test_an_import_answers_with_its_campaign_which_can_be_exported(api, project):
    made = send(api, f"projects/{project.pk}/imports/", file=file(*RATINGS), **LANGUAGES)
    assert (made.status_code, made.json()["state"]) == (201, "ready")
    base = f"/api/v1/campaigns/{made.json()['campaign']}/export/"
    answer = api.get(base + "mqm.tsv", headers={"Accept": "text/tab-separated-values"})
    assert b"<v>Eine</v> Tag\tFluency/Grammar\tMajor" in b"".join(answer.streaming_content)
    assert all(api.get(one["url"]).getvalue() for one in all_results(api, base))
    statuses = [api.get(base + name).status_code for name in ("post-edits.txt", "x.doc", "mqm.tsv?output=0")]
    assert statuses == [409, 404, 400]


def test_post_edits_in_three_named_fields(api, project):
    files = {
        name: file("text", text)
        for name, text in [("source", "one"), ("translation", "ein"), ("post_edit", "eins")]
    }
    made = send(api, f"projects/{project.pk}/imports/", **files, **LANGUAGES).json()
    assert project.campaigns.get(pk=made["campaign"]).judgements.get().body == {"post_edit": "eins"}


def test_bad_input_names_its_field_and_line(api, project):
    refused = send(
        api, f"projects/{project.pk}/imports/", file=file("r.tsv", RATINGS[1].replace("Major", "Big"))
    )
    assert (refused.status_code, refused.json()["field"], refused.json()["line"]) == (400, "file", 2)


@pytest.mark.parametrize(("severity", "state", "campaigns"), [("Major", "ready", 1), ("Big", "failed", 0)])
def test_a_long_import_goes_on_in_the_background(api, project, monkeypatch, severity, state, campaigns):
    monkeypatch.setattr(receiving, "AT_ONCE_BYTES", 10)
    ratings = file("r.tsv", RATINGS[1].replace("Major", severity))
    made = send(api, f"projects/{project.pk}/imports/", file=ratings, **LANGUAGES).json()
    assert (made["state"], made["campaign"], made["progress"]) == ("working", None, 0)
    run_background()
    done = api.get(made["url"]).json()
    assert (done["state"], project.campaigns.count(), project.test_sets.count()) == (
        state,
        campaigns,
        campaigns,
    )
    assert ("Line 2: unknown severity" in done["error"]) == (state == "failed")


def test_an_upload_past_the_limit_is_refused(api, project, monkeypatch):
    monkeypatch.setattr(receiving, "MAX_UPLOAD_BYTES", 10)
    assert "at most" in send(api, f"projects/{project.pk}/uploads/", file=file(*RATINGS)).json()["message"]


def test_only_what_no_campaign_uses_can_be_deleted(api, project, test_set):
    used, spare = (make_output(test_set, name, [name, name]) for name in "AB")
    make_campaign([used])
    paths = [f"outputs/{used.pk}/", f"test-sets/{test_set.pk}/", f"outputs/{spare.pk}/"]
    assert [api.delete(f"/api/v1/{path}").status_code for path in paths] == [409, 409, 204]
    assert [system.name for system in project.systems.all()] == ["A"]


def test_a_new_reference_or_a_change_of_kind_rescores_the_campaign(api, test_set):
    campaign = make_campaign([make_output(test_set, "A", ["a", "b"])])
    made = send(
        api, f"test-sets/{test_set.pk}/outputs/", system="Gold", kind="human", file=file("a", "x\ny")
    ).json()
    assert api.patch(made["url"], {"kind": "machine"}).json()["kind"] == "machine"
    assert campaign.project.campaigns.get().revision == campaign.revision + 2
