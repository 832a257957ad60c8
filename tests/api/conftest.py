import pytest

from tests.api.study import Study
from tests.harness.installation import Installation
from tests.harness.services import Redis


@pytest.fixture(scope="package")
def live(postgres, tmp_path_factory):
    """One server with PostgreSQL, Redis and a worker for all these tests, each in a project of its own."""
    with Redis() as redis, Installation(tmp_path_factory.mktemp("api"), postgres, redis) as installation:
        yield installation.start()


@pytest.fixture(scope="package")
def token(live):
    return live.token()


@pytest.fixture
def study(live, token):
    return Study(live, token)
