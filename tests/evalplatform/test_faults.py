"""The short forms of `benchmarks.faults` and `benchmarks.load`, on one running server for each mode."""

import sys

import pytest

from tests.harness import faults
from tests.harness.installation import scratch
from tests.harness.oversized import oversized_input
from tests.harness.services import services_installed, small_disk
from tests.harness.traffic import make_study, traffic_for
from tests.support import need

pytestmark = [
    pytest.mark.servers,
    pytest.mark.skipif(sys.platform != "linux", reason="the faults need Linux"),
]


@pytest.fixture(scope="module")
def disk():
    with small_disk() as folder:
        yield folder


def running(team, disk):
    with scratch(team, under=disk) as installation:
        installation.start("--processes", 1)
        yield installation, traffic_for(installation, make_study(installation, segments=400, raters=16))


@pytest.fixture(scope="module")
def default_mode(disk):
    yield from running(False, disk)


@pytest.fixture(scope="module")
def team_mode(disk):
    need(services_installed(), "PostgreSQL and Redis are not installed")
    yield from running(True, disk)


@pytest.fixture(params=["default_mode", "team_mode"])
def either_mode(request):
    return request.getfixturevalue(request.param)


def test_sixteen_raters_at_full_speed_are_never_refused(either_mode):
    installation, traffic = either_mode
    refused = traffic.refusals.total()
    with traffic.flowing():
        traffic.await_more(500)
    traffic.verify(installation)
    assert traffic.refusals.total() == refused


@pytest.mark.parametrize(
    ("fault", "size"),
    [(faults.server_killed, 2), (faults.worker_killed_in_a_task, 1400)],
)
def test_nothing_is_lost(either_mode, fault, size):
    faults.suffer(*either_mode, fault, size)


def test_nothing_is_lost_to_a_full_disk(either_mode, disk):
    if disk is None:
        pytest.skip("only root can mount a small disk to fill")
    faults.suffer(*either_mode, faults.disk_full, 10)


def test_input_past_a_limit_is_refused_within_a_cap_on_memory_and_time(default_mode):
    oversized_input(*default_mode)


def test_an_import_outlives_its_server(default_mode):
    faults.suffer(*default_mode, faults.server_killed_in_an_import, 1400)


@pytest.mark.parametrize(
    ("fault", "size"),
    [
        (faults.redis_stopped, 50),
        (faults.redis_frozen, 50),
        (faults.redis_emptied, 50),
        (faults.postgres_restarted, 2),
    ],
)
def test_nothing_is_lost_with_a_service(team_mode, fault, size):
    faults.suffer(*team_mode, fault, size)


def test_stopping_under_load_is_graceful(either_mode):
    installation, traffic = either_mode
    processes = [*installation.webs, *installation.workers]
    with traffic.flowing():
        traffic.await_more(20)
        assert [process.stop() for process in processes] == [0] * len(processes)
        for process in processes:
            process.start()
    traffic.verify(installation)


def test_the_check_notices_a_lost_save(default_mode):
    installation, traffic = default_mode
    with traffic.flowing():
        traffic.await_more(1)
    last = traffic.saves[-1].uuid.replace("-", "")
    rename = "UPDATE annotations_judgement SET uuid = '{}' WHERE uuid = '{}'"
    installation.query(rename.format("0" * 32, last))
    with pytest.raises(AssertionError, match="1 acknowledged saves are lost"):
        traffic.verify(installation)
    installation.query(rename.format(last, "0" * 32))
