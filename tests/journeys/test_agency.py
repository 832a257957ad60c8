"""An agency's Monday: a Trados file and two engines' output in, a report, an XLIFF and hours out."""

import csv

from lxml import etree

from tests.formats.examples import ENGINES, TRADOS, workbook
from tests.journeys.manager import work_through


def test_two_freelancers_a_report_the_xliff_and_their_hours(user):
    user.make_project("Client")
    user.follow("Upload files")
    user.drop({"manual.sdlxliff": TRADOS.encode(), "engines.xlsx": workbook(ENGINES)})
    user.sees("Kept as context")
    user.look("preview")
    user.press("Store and go on")

    done = 0
    for link in user.start_campaign("Post-editing", ["Freelancer 1", "Freelancer 2"]):
        editor = user.rater(link)
        user.look("editor", editor.page)

        def post_edit(source, translation, editor=editor):
            if source == "The light turns green.":
                editor.post_edit("Das Licht wird grün.")
            else:
                editor.confirm()

        done += work_through(editor, post_edit)
    assert done == 6

    user.current_results()
    user.look("results")
    report = user.download(user.page.get_by_role("link", name="Download the report")).decode()
    assert all(name in report for name in ["Engine A", "Engine B", "House engine"])

    user.follow("Export")
    user.look("export")
    xliff = etree.fromstring(user.download(user.page.get_by_label("XLIFF of House engine")))
    marks = {mark.get("mid"): mark for mark in xliff.iterfind(".//{*}target/{*}mrk")}
    assert (marks["1"][0].get("id"), marks["2"].text, marks["3"].text) == (
        "5",
        "Das Licht wird grün.",
        "Modell X-200",
    )

    user.follow("Raters")
    user.follow("Words and hours")
    user.look("hours")
    rows = list(
        csv.DictReader(
            user.download(user.page.get_by_role("link", name="as CSV")).decode("utf-8-sig").splitlines()
        )
    )
    paid = [row for row in rows if row["Rater"].startswith("Freelancer")]
    assert (len(paid), sum(int(row["Words"]) for row in paid)) == (2, 21)
