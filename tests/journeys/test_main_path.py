"""From upload to a second version, in the pages alone."""

from tests.journeys.manager import work_through

SOURCES = ["The house is red.", "The dog is old.", "We are here.", "It is late."]
RIGHT = ["Das Haus ist rot.", "Der Hund ist alt.", "Wir sind hier.", "Es ist spät."]
FIRST = ["Das Heim ist rot.", "Der Hund ist ist alt.", "Wir hier.", "Es ist spät."]
SECOND = [RIGHT[0], *FIRST[1:]]
OTHER = ["Der Heim sein rot.", "Die Katze ist alt.", "Wir sind dort.", "Es ist spät."]


def test_upload_post_edit_mark_read_and_add_a_version(user):
    user.look("no-projects")
    user.make_project("Study")
    user.look("empty-project")
    user.follow("Upload files")
    user.drop(
        {
            "source.txt": SOURCES,
            "docs.txt": list("aabb"),
            "reference.txt": RIGHT,
            "A.txt": FIRST,
            "B.txt": OTHER,
        }
    )
    user.describe("News", "en", "de")
    user.look("preview")
    user.press("Store and go on")

    [link] = user.start_campaign("Post-editing", ["Editor 1"])
    user.follow("Results")
    user.look("no-judgements")
    editor = user.rater(link)

    def post_edit(source, translation):
        editor.post_edit(RIGHT[SOURCES.index(source)])

    assert work_through(editor, post_edit) == 7
    # The page that was left open follows the saves by itself: 3 and 6 edits in 18 tokens.
    user.sees("8 of 8")
    user.sees("33.33", "#standing")
    user.sees("16.67", "#standing")
    user.look("hter")
    user.follow("Analysis")
    user.sees("chrF2|")

    user.follow("Outputs")
    user.follow("Upload a new output")
    user.drop({"A.txt": SECOND})
    user.press("Store and go on")
    user.sees("Human time")
    user.look("cost-of-version-2")
    user.press("Add to the campaign")
    user.sees("Added A, version 2: 3 reused, 1 left to do.")
    user.sees("≈ 11.1")
    user.look("version-2")
    editor = user.rater(link)
    assert work_through(editor, post_edit) == 1
    user.current_results()
    user.sees("11.11", "#standing")
    user.sees("16.67", "#standing")

    user.follow("Study")
    user.follow("New campaign")
    user.page.get_by_label("A, version 2").uncheck()
    links = user.start_campaign("MQM", ["Annotator 1", "Annotator 2"], per_item=2)
    for link, key in zip(links, ["Shift+M", "m"], strict=True):
        annotator = user.rater(link)

        def mark(source, translation, annotator=annotator, key=key):
            if "Katze" in translation:
                annotator.mark("Katze", key)
            annotator.confirm()

        assert work_through(annotator, mark) == 4
    user.current_results()
    # One segment in four has a major error for one annotator and a minor one for the other.
    user.sees("0.75", "#standing")
    user.sees("Pearson1.00", "#progress")
    user.look("mqm")
