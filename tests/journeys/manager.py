"""A new user at a new installation, who has only the pages and what `serve` printed."""

import os
import re
from pathlib import Path

from playwright.sync_api import expect

from tests.editor.driver import Editor
from tests.harness.browser import assert_accessible, assert_fits_a_phone
from tests.harness.services import wait_until

PASSWORD = "a long way round"
PATIENCE = 90_000


class Manager:
    def __init__(self, server, new_page, job):
        self.server, self.new_page, self.job = server, new_page, job
        self.page = new_page(server.url)
        self.steps = 0
        self.page.goto(
            wait_until(lambda: re.search(r"\S+/welcome/\S+", server.webs[0].output()), "the link")[0]
        )
        self.page.locator("[name=username]").fill("manager")
        for field in self.page.locator("[type=password]").all():
            field.fill(PASSWORD)
        self.press("Make account")

    def look(self, name, page=None):
        """Check the page of a step. With SCREENSHOTS set to a folder, keep a picture of it there."""
        self.steps += 1
        if folder := os.environ.get("SCREENSHOTS"):
            path = Path(folder, f"{self.job}-{self.steps:02}-{name}.png")
            (page or self.page).screenshot(path=path, full_page=True)
        if page is None:
            assert_accessible(self.page)
            assert_fits_a_phone(self.page)

    def press(self, name):
        self.page.get_by_role("button", name=name).first.click(timeout=PATIENCE)

    def follow(self, name):
        self.page.get_by_role("link", name=name, exact=True).first.click(timeout=PATIENCE)
        self.page.wait_for_load_state()

    def sees(self, text, within="main"):
        expect(self.page.locator(within)).to_contain_text(text, timeout=PATIENCE)

    def make_project(self, name):
        self.follow("evalplatform")
        self.page.get_by_label("Name").fill(name)
        self.press("Make the project")

    def drop(self, files):
        """Paths, or a dict of names and their lines or bytes."""
        if isinstance(files, dict):
            files = [
                {
                    "name": name,
                    "mimeType": "application/octet-stream",
                    "buffer": data if isinstance(data, bytes) else "\n".join([*data, ""]).encode(),
                }
                for name, data in files.items()
            ]
        self.page.set_input_files("#files", files)
        self.sees("Check how the files were read")

    def describe(self, name, source, target):
        for label, value in {"Name": name, "Source language": source, "Target language": target}.items():
            self.page.get_by_label(label, exact=True).fill(value)

    def start_campaign(self, protocol, raters, per_item=1):
        """From the form of a new campaign. Returns the raters' links."""
        self.page.get_by_role("radio", name=protocol).check()
        self.page.get_by_label("Name", exact=True).fill(f"{protocol} round")
        self.page.get_by_label("New raters").fill("\n".join(raters))
        self.page.get_by_label("Raters per item").fill(str(per_item))
        self.page.wait_for_load_state("networkidle")
        self.sees("Human time", "aside")
        self.look("new-campaign")
        self.press("Start the campaign")
        self.sees("Send each rater their link")
        self.look("links")
        return [self.page.get_by_label(f"Copy link of {name}").get_attribute("data-copy") for name in raters]

    def rater(self, link):
        return Editor.start(self.new_page(self.server.url), link)

    def table(self, key):
        """The rows of a figure, as their cells' texts."""
        figure = self.page.locator(f"#{key}")
        expect(figure).to_be_visible(timeout=PATIENCE)
        return figure.locator("tbody tr").evaluate_all(
            "rows => rows.map(row => [...row.cells].map(cell => cell.innerText.trim()))"
        )

    def current_results(self):
        self.follow("Results")
        self.sees("Up to date", "#toolbar")

    def download(self, locator):
        with self.page.expect_download() as started:
            locator.click()
        return started.value.path().read_bytes()


def work_through(editor, judge):
    """`judge(source, translation)` does and confirms the current item. Returns how many there were."""
    count = 0
    while True:
        expect(editor.page.locator(".pause:visible, .cell.current > .text:focus")).to_be_visible(
            timeout=PATIENCE
        )
        if editor.finished:
            editor.saved()
            return count
        judge(editor.text("source").text_content(), editor.text().text_content())
        count += 1
