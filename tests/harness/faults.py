"""Things that go wrong while raters save. Each takes the installation and its flowing traffic.

A fault returns a line for the table. What must hold afterwards is `Traffic.verify`.
"""

import random
import time
from contextlib import suppress
from statistics import median

import psutil

from tests.harness.installation import current_report, finished
from tests.harness.services import wait_until
from tests.harness.traffic import ratings_file

IMPORTED_SYSTEMS = 10


def server_killed(installation, traffic, times):
    """By turns every process at once, and the parent alone, whose children have to follow it."""
    web, chance = installation.webs[0], random.Random(times)
    for turn in range(times):
        traffic.await_more(chance.randint(10, 60))
        family = web.family()
        if turn % 2:
            web.popen.kill()
            web.popen.wait()
        else:
            web.kill()
        wait_until(
            lambda family=family: not any(map(_holds_a_socket, family)), "the server's processes to end"
        )
        web.start()
    return f"{times} kills, {times} restarts"


def _holds_a_socket(process):
    with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
        return bool(process.net_connections())
    return False


def server_killed_in_an_import(installation, traffic, segments):
    def kill():
        processes = [*installation.webs, *installation.workers]
        for process in processes:
            process.kill()
        for process in processes:
            process.start()

    return _interrupted_import(installation, traffic, segments, kill)


def worker_killed_in_a_task(installation, traffic, segments):
    """Only the processes that do the work. Their parent has to start others."""

    def kill():
        beating = installation.query("SELECT worker FROM annotations_heartbeat")
        pids = {int(name.rpartition(":")[2]) for (name,) in beating}
        family = (installation.workers or installation.webs)[0].family()
        workers = [process for process in family if process.pid in pids]
        assert workers
        for process in workers:
            process.kill()

    return _interrupted_import(installation, traffic, segments, kill)


def _interrupted_import(installation, traffic, segments, kill):
    api, languages = traffic.study.api, {"source_language": "en", "target_language": "de"}
    project = api.post("projects/", json={"name": "Import"}).json()["id"]
    files = {"file": ratings_file(segments, IMPORTED_SYSTEMS)}
    made = api.post(f"projects/{project}/imports/", data=languages, files=files).raise_for_status().json()
    assert made["state"] == "working", "the file is too small to be read in the background"
    job = f"SELECT attempts FROM annotations_job WHERE project_id = {project}"
    # At half its progress it has read the file, and opens the transaction that stores it.
    wait_until(lambda: installation.query(f"{job} AND progress >= 0.5") == [(1,)], "the import", every=0.01)
    time.sleep(segments / 20_000)
    kill()
    campaign = finished(api, made, timeout=300)["campaign"]
    assert installation.query(job) == [(2,)], "the import had ended before the kill"
    assert installation.query(f"SELECT id FROM annotations_campaign WHERE project_id = {project}") == [
        (campaign,)
    ]
    systems = current_report(api, campaign)["systems"]
    assert [(each["score"], each["segments"]) for each in systems] == [(2.5, segments)] * IMPORTED_SYSTEMS
    return f"{segments * IMPORTED_SYSTEMS:,} ratings imported once"


def redis_stopped(installation, traffic, saves):
    return _without_redis(traffic, saves, installation.redis.kill, installation.redis.start)


def redis_frozen(installation, traffic, saves):
    return _without_redis(traffic, saves, installation.redis.freeze, installation.redis.thaw)


def redis_emptied(installation, traffic, saves):
    return _without_redis(traffic, saves, installation.redis.empty, installation.redis.empty)


def _without_redis(traffic, saves, begin, end):
    def typical_ms():
        traffic.await_more(saves)
        return 1000 * median(save.seconds for save in traffic.saves[-saves:])

    before = typical_ms()
    refusals = traffic.refusals.total()
    begin()
    during = typical_ms()
    end()
    assert traffic.refusals.total() == refusals
    return f"median save {before:.0f} ms before, {during:.0f} ms during"


def postgres_restarted(installation, traffic, times):
    """By turns a clean stop and a crash."""
    postgres = installation.postgres
    for turn in range(times):
        traffic.await_more(30)
        family = postgres.family()
        (postgres.kill if turn % 2 else postgres.stop)()
        wait_until(lambda family=family: not any(map(_holds_a_socket, family)), "PostgreSQL to end")
        postgres.start()
    return f"{times} restarts"


def disk_full(installation, traffic, refusals):
    """For an installation on a `small_disk`."""
    disk = installation.folder.parent
    assert disk.is_mount()
    assert disk.name.startswith("evalplatform-disk-")
    target = traffic.refusals[503] + refusals
    if not installation.postgres:
        # Or saves would go on for a long time in the room that the log has from earlier writes.
        installation.query("PRAGMA wal_checkpoint(TRUNCATE)")
    with (disk / "ballast").open("wb", buffering=0) as ballast, suppress(OSError):
        while ballast.write(bytes(2**20)):
            pass
    wait_until(lambda: traffic.refusals[503] >= target, "saves to be refused")
    (disk / "ballast").unlink()
    if installation.postgres and not installation.postgres.family():
        installation.postgres.start()  # It gives up when it cannot write its log.
    return "saves got 503, and were taken once there was room"


def suffer(installation, traffic, fault, *size):
    with traffic.flowing():
        outcome = fault(installation, traffic, *size)
        traffic.await_more(20)
    traffic.verify(installation)
    return outcome
