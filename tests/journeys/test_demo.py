import re

from playwright.sync_api import expect

from tests.editor.driver import Editor
from tests.harness.installation import Web
from tests.harness.services import wait_until
from tests.journeys.manager import PATIENCE, work_through


def test_the_demo_signs_in_three_people_and_leaves_work_for_the_visitor(installation, new_page):
    installation.settings["DATABASE_URL"] = "postgresql://nobody@127.0.0.1:1/real"
    demo = Web([*installation.program, "demo"], installation.folder / "demo.log", **installation.options)
    installation.cleanup.callback(demo.stop)
    demo.start()
    wait_until(lambda: "Annotator:" in demo.output(), "the links")
    links = dict(re.findall(r"(\w+): +(http://127\.0\.0\.1:\S+)", demo.output()))
    assert [path.name for path in installation.data.iterdir()] == ["demo"]

    page = new_page(demo.url)
    page.goto(links["Manager"])
    expect(page.locator("main")).to_contain_text("model-made")
    page.get_by_role("link", name="Post-editing").click()
    expect(page.locator("#standing")).to_contain_text("incomplete", timeout=PATIENCE)

    # One browser holds all three at once.
    for role, left in [("Editor", 9), ("Annotator", 24)]:
        editor = Editor.start(page.context.new_page(), links[role])
        assert work_through(editor, lambda *texts, editor=editor: editor.confirm()) == left
    page.bring_to_front()
    expect(page.locator("#standing")).not_to_contain_text("incomplete", timeout=PATIENCE)
