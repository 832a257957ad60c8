"""The state of the database, the broker, the workers and their backlog."""

import shutil
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.db.models import QuerySet
from django.template.defaultfilters import filesizeformat, pluralize
from django.utils import timezone

from annotations.models.jobs import Heartbeat, Job, JobState
from annotations.selectors.reports import stale_campaigns

# Several missed beats.
SILENCE = timedelta(seconds=35)
LOW_DISK = 2**30


@dataclass
class Check:
    name: str
    ok: bool
    detail: str


def live_workers() -> QuerySet[Heartbeat]:
    return Heartbeat.objects.filter(seen_at__gt=timezone.now() - SILENCE)


def checks() -> list[Check]:
    return [_database(), _broker(), _workers(), _backlog()]


def _database() -> Check:
    name = f"{connection.display_name} {'.'.join(map(str, connection.get_database_version()))}"
    if connection.vendor != "sqlite":
        return Check("Database", True, f"{name}.")
    free = shutil.disk_usage(settings.DATA).free
    return Check("Database", free > LOW_DISK, f"{name}, with {filesizeformat(free)} free on its disk.")


def _broker() -> Check:
    if not settings.REDIS_URL:
        return Check("Broker", True, "Built in.")
    import redis
    from redis.backoff import NoBackoff
    from redis.retry import Retry

    options = {"socket_timeout": 1, "socket_connect_timeout": 1, "retry": Retry(NoBackoff(), 0)}
    try:
        with redis.Redis.from_url(settings.REDIS_URL, **options) as client:
            client.ping()
    except redis.RedisError:
        return Check("Broker", False, "Redis does not answer. Saves go on; reports and imports wait for it.")
    return Check("Broker", True, "Redis answers.")


def _workers() -> Check:
    queues = list(live_workers().values_list("queue", flat=True))
    reports, jobs = queues.count("reports"), queues.count("jobs")
    detail = f"{reports} for reports and {jobs} for imports and studies."
    if reports and jobs:
        return Check("Workers", True, detail)
    advice = "Start “evalplatform worker”." if settings.REDIS_URL else "The server's log says why."
    return Check("Workers", False, f"{detail} {advice}")


def _backlog() -> Check:
    errors = list(stale_campaigns().values_list("refresh__error", flat=True))
    jobs, failing = Job.objects.filter(state=JobState.WORKING).count(), sum(map(bool, errors))
    detail = (
        f"{len(errors)} report{pluralize(len(errors))} and {jobs} job{pluralize(jobs)} waiting or in hand."
    )
    if failing:
        detail += f" {failing} failed last time: the campaign's Results page says why."
    return Check("Backlog", not failing, detail)
