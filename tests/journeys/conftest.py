import pytest

from tests.journeys.manager import Manager


@pytest.fixture
def user(server, new_page, request):
    return Manager(server, new_page, request.path.stem.removeprefix("test_"))
