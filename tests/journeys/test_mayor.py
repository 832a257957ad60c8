"""The study of Mayor et al.: Spanish to Basque, two corpora, two systems, 50 sentences from each."""

import re
from random import Random

import pytest

from annotations.formats.lines import read_lines
from scoring import hter
from scoring.ter.morphemes import missing_segmenter
from scoring.text import clean
from tests.journeys.manager import work_through
from tests.support import need, shared


def wrong_endings(reference):
    random = Random(reference)
    return re.sub(r"(?<=\w{3})(ak|an|ko|ren)\b", lambda end: random.choice([end[0], "ari", "tik"]), reference)


def wrong_words(reference):
    random, words = Random(reference), reference.split()
    words.insert(random.randrange(len(words)), words.pop())
    return " ".join(random.choice([word] * 4 + ["hori", f"{word} ere"]) for word in words)


def corpora():
    """The first 16 documents, as two corpora of eight: for each, its document ids, sources and references."""
    names = ["DOCUMENT_IDS.tsv", "newstest2019-ref.spa.txt", "newstest2019-ref.eus.txt"]
    rows = list(
        zip(*(map(clean, read_lines(shared(f"basque/{n}").read_bytes())) for n in names), strict=True)
    )
    documents = list(dict.fromkeys(row[0] for row in rows))
    for name, own in {"First corpus": documents[:8], "Second corpus": documents[8:16]}.items():
        yield name, list(zip(*(row for row in rows if row[0] in own), strict=True))


def test_tables_1_and_2_and_a_pushed_version(user, tmp_path):
    need(not missing_segmenter("eu"), "the Basque analysers are not installed")
    user.make_project("Spanish to Basque")
    user.follow("Upload files")
    right, buttons = {}, ["Store, then upload another test set", "Store and go on"]
    for (name, (documents, sources, references)), button in zip(corpora(), buttons, strict=True):
        right |= zip(sources, references, strict=True)
        outputs = {"Rules.txt": map(wrong_endings, references), "Corpus.txt": map(wrong_words, references)}
        user.drop({"source.txt": sources, "docs.txt": documents, "reference.txt": references, **outputs})
        user.describe(name, "es", "eu")
        user.look("preview")
        user.press(button)

    user.press("As Mayor et al.")
    [link] = user.start_campaign("Post-editing", ["Editor 1"])
    editor, edited = user.rater(link), []
    user.look("editor", editor.page)

    def post_edit(source, translation):
        edited.append((translation, right[source]))
        editor.post_edit(right[source])

    assert work_through(editor, post_edit) == 200
    user.current_results()
    user.sees("Rules is better than Corpus")
    user.look("results")
    user.follow("Analysis")
    user.sees("chrF2|")
    user.look("tables")
    by_rules = [pair for pair in edited if pair[0] == wrong_endings(pair[1])]
    table = " ".join(" ".join(row) for row in user.table("operations"))
    for tokenizer in ("words", "morphemes"):
        assert f"{hter(*zip(*by_rules, strict=True), tokenizer, language='eu').hter:.2f}" in table

    token = user.server.token("manager")
    for test_set, (_, (_, _, references)) in enumerate(corpora(), 1):
        path = tmp_path / "checkpoint.txt"
        path.write_text(
            "".join(f"{r if len(r) % 5 == 0 else wrong_endings(r)}\n" for r in references), "utf-8"
        )
        options = ["--campaign", 1, "--system", "Rules", "--version", 2, "--test-set", test_set]
        pushed = user.server.run("push", path, *options, "--url", user.server.url, "--token", token)
        assert "Provisional HTER" in pushed.stdout
    changed = sum(len(right) % 5 == 0 and text != right for text, right in by_rules)
    editor = user.rater(link)
    user.look("changed-only", editor.page)
    assert work_through(editor, post_edit) == changed == pytest.approx(18, abs=10)
    user.current_results()
    user.follow("Outputs")
    user.look("outputs")
    user.follow("Rules")
    user.sees("better than version 1")
    user.look("versions")
