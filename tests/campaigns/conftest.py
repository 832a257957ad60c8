import pytest

from tests.factories.corpus import make_output, make_test_set


@pytest.fixture
def news(project):
    """Three documents of four segments."""
    return make_test_set(
        project, [f"Source number {n}." for n in range(12)], [f"d{n // 4}" for n in range(12)]
    )


@pytest.fixture
def version(news):
    """`version(2, 5)` is an output in which lines 2 and 5 differ from those of `version()`."""

    def make(*changed, system="A"):
        texts = [f"Satz {n} {'neu' if n in changed else 'alt'}." for n in range(12)]
        return make_output(news, system, texts)

    return make
