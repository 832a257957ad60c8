from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from playwright.sync_api import expect

from annotations.models.corpus import Output, TestSet
from annotations.models.uploads import Upload
from annotations.workflow.uploads import receiving
from tests.factories.campaigns import make_campaign
from tests.factories.corpus import make_output, make_test_set
from tests.formats.examples import ENGINES, TRADOS, mqm, workbook
from tests.formats.uploaded import contents
from tests.harness.background import run_background
from tests.harness.browser import assert_accessible, assert_fits_a_phone, sign_in

LANGUAGES = {"source_language": "English", "target_language": "de"}


def drop(pages, url, files, **fields):
    sent = [SimpleUploadedFile(name, text.encode()) for name, text in files.items()]
    return pages.post(url, {"files": sent, **fields}, follow=True)


def confirm(pages, preview, action="store", **changes):
    """Send the preview's form as a browser would."""
    values = {field.name: field.value() for field in preview.context["form"] if field.value() is not None}
    return pages.post(preview.request["PATH_INFO"], values | changes | {"action": action})


def test_two_corpora_lead_to_one_campaign(pages, project):
    url = reverse("project-upload", args=[project.pk])
    first = drop(pages, url, {"news.src": "one\ntwo", "A.txt": "eins\nzwei", "ref.txt": "Eins\nZwei"})
    assert confirm(pages, first, "more", **LANGUAGES).url == url
    onward = confirm(pages, drop(pages, url, {"blog.src": "three\nfour", "A.txt": "drei\nvier"}), **LANGUAGES)
    one, other = Output.objects.filter(version__system__name="A").order_by("pk")
    assert onward.url == reverse("new-campaign", args=[project.pk]) + f"?outputs={one.pk}&outputs={other.pk}"


def test_a_new_version_finds_its_test_set_and_system_and_returns_to_the_campaign(pages, project):
    test_set = make_test_set(project, ["one", "two"])
    campaign = make_campaign([make_output(test_set, "A", ["a", "b"]), make_output(test_set, "B", ["c", "d"])])
    url = reverse("project-upload", args=[project.pk]) + f"?campaign={campaign.pk}"
    onward = confirm(pages, drop(pages, url, {"step-9000.txt": "a\nx"}))
    output = Output.objects.get(version__system__name="A", version__name="2")
    assert onward.url == reverse("campaign-outputs", args=[campaign.pk]) + f"?output={output.pk}"
    assert "It has 1 line and the test set has 2" in drop(pages, url, {"short.txt": "a"}).text


def test_a_manager_can_say_that_what_looks_like_a_table_is_text(pages, project):
    preview = drop(pages, reverse("project-upload", args=[project.pk]), {"a.tsv": "source\tA\none\teins"})
    assert "read a segment a line" in preview.text
    confirm(pages, preview, as_text="on", **LANGUAGES)
    assert contents(TestSet.objects.get()) == {"source": ["source\tA", "one\teins"]}


def test_text_that_fails_as_a_table_can_be_declared_text(pages, project):
    preview = drop(pages, reverse("project-upload", args=[project.pk]), {"a.csv": 'source,A\n"one,eins\na,b'})
    assert "starts with a quote" in preview.text
    assert "read a segment a line" in preview.text


def test_a_manager_can_keep_a_first_row_that_was_taken_as_the_header(pages, project):
    table = {"a.csv": "Hello,Hallo\nGo home,Geh heim"}
    preview = drop(pages, reverse("project-upload", args=[project.pk]), table)
    assert "It was read as the header" in preview.text
    assert "The first row is" in preview.text
    again = pages.get(confirm(pages, preview, "check", header="False").url)
    assert "It was read as the header" not in again.text
    confirm(pages, again, **LANGUAGES)
    assert contents(TestSet.objects.get())["source"] == ["Hello", "Go home"]


def test_a_mended_file_replaces_the_broken_one(pages, project):
    preview = drop(
        pages, reverse("project-upload", args=[project.pk]), {"a.src": "one\ntwo", "A.txt": "eins"}
    )
    assert "It has 1 line and a.src has 2" in confirm(pages, preview, **LANGUAGES).text
    confirm(pages, drop(pages, preview.request["PATH_INFO"], {"A.txt": "eins\nzwei"}), **LANGUAGES)
    assert (contents(TestSet.objects.get())["A"], Upload.objects.count()) == (["eins", "zwei"], 1)


def test_missing_languages_are_asked_for(pages, project):
    preview = drop(pages, reverse("project-upload", args=[project.pk]), {"a.src": "one"})
    assert "Give the source language" in confirm(pages, preview).text
    assert not TestSet.objects.exists()


def test_a_dropped_folder_keeps_its_layout(pages, project):
    paths = ["wmt/sources/en-de.txt", "wmt/system-outputs/en-de/A.txt"]
    files = {"en-de.txt": "one", "A.txt": "eins"}
    confirm(pages, drop(pages, reverse("project-upload", args=[project.pk]), files, paths=paths))
    test_set = TestSet.objects.get()
    assert (test_set.name, test_set.target_language, contents(test_set)["A"]) == ("wmt", "de", ["eins"])


def test_a_long_import_shows_its_progress_and_then_its_campaign(pages, project, monkeypatch):
    monkeypatch.setattr(receiving, "AT_ONCE_BYTES", 10)
    ratings = dict([mqm(("A day", "Ein Tag", "No-error", "No-error"))])
    assert "<progress" in drop(pages, reverse("project-upload", args=[project.pk]), ratings).text
    run_background()
    url = Upload.objects.get().get_absolute_url()
    confirm(pages, pages.get(url), **LANGUAGES)
    assert "Storing the files" in pages.get(url).text
    run_background()
    polled = pages.get(url, headers={"HX-Request": "true"})
    assert polled["HX-Redirect"] == project.campaigns.get().get_absolute_url()


def test_a_trados_job_from_the_drop_to_the_download(page, manager, project):
    def check():
        assert_accessible(page)
        assert_fits_a_phone(page)

    sign_in(page, manager, reverse("project-upload", args=[project.pk]))
    check()
    files = {"job.sdlxliff": TRADOS.encode(), "engines.xlsx": workbook(ENGINES)}
    page.set_input_files(
        "#files", [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
    )
    expect(page.locator("#summary")).to_contain_text("1 locked")
    expect(page.get_by_label("Target language")).to_have_value("de-DE")
    check()
    page.get_by_label("Role of job.sdlxliff: House engine").select_option("ignore")
    expect(page.locator("#summary")).to_contain_text("Outputs2")
    page.get_by_label("Name of engines.xlsx: Engine B").fill("Beta")
    page.get_by_role("button", name="Store and go on").click()
    page.wait_for_url("**/campaigns/new/*")
    campaign = make_campaign([Output.objects.get(version__system__name="Beta")])
    assert campaign.items_to_do == 2
    for url in (
        reverse("project-files", args=[project.pk]),
        reverse("test-set", args=[TestSet.objects.get().pk]),
    ):
        page.goto(url)
        check()
    page.goto(reverse("campaign-export", args=[campaign.pk]))
    check()
    with page.expect_download() as download:
        page.get_by_role("button", name="XLIFF of Beta").click()
    assert download.value.suggested_filename == "job.Beta.post-edited.sdlxliff"
    assert "Die Lampe dreht grün." in download.value.path().read_text()


def test_the_question_about_a_version_is_answered_in_its_field(page, manager, project):
    first = make_output(make_test_set(project, ["One", "Two"]), "Engine", ["Eins", "Zwei"], "step-9")
    make_campaign([first])
    sign_in(page, manager, reverse("project-upload", args=[project.pk]))
    files = {"source.en": b"Three\nFour\nFive\n", "Engine.de": b"Drei\nVier\nSechs\n"}
    page.set_input_files(
        "#files", [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
    )
    summary, version = page.locator("#summary"), page.get_by_label("Version of Engine.de")
    expect(version).to_have_attribute("placeholder", "auto")
    page.get_by_label("Name of Engine.de").fill("Engine")
    version.focus()
    expect(summary).to_contain_text("Is this the same Engine as its version step-9")
    version.fill("step-9")
    version.blur()
    expect(summary).not_to_contain_text("Is this the same")
    page.get_by_role("button", name="Store and go on").click()
    page.wait_for_url("**/campaigns/new/*")
    assert first.version.outputs.count() == 2
