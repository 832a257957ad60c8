import pytest

from annotations.workflow.vetting.known import add_known_answers, example
from tests.editors.driver import Editor
from tests.factories.campaigns import make_campaign
from tests.factories.corpus import make_output, make_test_set

SOURCES = ["The house is small.", "The dog sleeps in the garden.", "We go home."]
TRANSLATIONS = ["Das Haus ist gross.", "Der Hund schläft im Garten.", "Wir gehen heim."]


@pytest.fixture
def campaign_of(project):
    """A campaign on one output, by default of one document."""

    def make(protocol, translations=TRANSLATIONS, sources=None, documents=None, language="de", **setup):
        sources = sources or (SOURCES * len(translations))[: len(translations)]
        documents = documents or ["doc"] * len(sources)
        test_set = make_test_set(project, sources, documents, target_language=language)
        return make_campaign([make_output(test_set, "Secret engine", translations)], protocol, **setup)

    return make


@pytest.fixture
def editor_of(page, campaign_of):
    """The same, with its rater at the editor."""

    def start(*arguments, **options):
        campaign = campaign_of(*arguments, **options)
        editor = Editor.start(page, campaign.participants.first().rater)
        editor.campaign = campaign
        return editor

    return start


def bodies(campaign):
    """What is stored for each item, in the order of the test set."""
    items = campaign.items.order_by("segment__position", "pk").select_related("judgement")
    return [item.judgement and item.judgement.body for item in items]


def spans(body):
    return [(error["side"], error["start"], error["end"]) for error in body["errors"]]


def labels(body):
    return [(error["category"], error["severity"]) for error in body["errors"]]


def teach(campaign, kind, answer, source="Good morning.", translation="Gute Nacht.", **more):
    """Add a known answer for practice, the test or a check."""
    known = example(campaign, kind=kind, source=source, translation=translation, answer=answer, **more)
    add_known_answers(campaign, [known], by=None)
