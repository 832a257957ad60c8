import pytest

from annotations.workflow.vetting import known
from tests.factories.api import api_client
from tests.factories.campaigns import make_campaign
from tests.factories.corpus import make_output, make_test_set

WORDS_EACH = 7


@pytest.fixture
def api(manager):
    return api_client(manager)


@pytest.fixture
def start(project):
    """Starts a campaign on documents of four segments, each of seven words."""

    def start(protocol="sqm", raters=1, documents=2, systems=1, **setup):
        numbers = range(4 * documents)
        sources = [f"Source number {n} has seven words too" for n in numbers]
        test_set = make_test_set(project, sources, [f"doc {n // 4}" for n in numbers])
        outputs = [
            make_output(
                test_set, f"System {s}", [" ".join(f"{w}{n}x{s}" for w in "abcdefg") for n in numbers]
            )
            for s in range(systems)
        ]
        return make_campaign(outputs, protocol, raters, **setup)

    return start


def teach(campaign, kind, *answers, source="A source of its own"):
    """One known answer for each body."""
    first = campaign.known_answers.count()
    examples = [
        known.example(campaign, kind=kind, source=source, translation=f"Eigener Text {n}", answer=answer)
        for n, answer in enumerate(answers, first)
    ]
    return known.add_known_answers(campaign, examples, by=None)


def raters_of(campaign):
    return [place.rater for place in campaign.participants.order_by("pk")]


def items_of(campaign, rater, kind="work"):
    return list(campaign.items.own(rater).filter(kind=kind).order_by("pk"))
