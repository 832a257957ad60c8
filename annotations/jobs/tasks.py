"""Celery tasks. A message only says that there is work: the database knows what, and whether it is done."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from celery import shared_task
from django.db import close_old_connections

from annotations.db import DATABASE_TROUBLE
from annotations.jobs import refreshes, runner

log = logging.getLogger(__name__)


@contextmanager
def _sound_connection() -> Iterator[None]:
    """As around a request: a connection that has broken since the last task is replaced."""
    close_old_connections()
    try:
        yield
    except DATABASE_TROUBLE as error:
        log.warning("The database failed in a task, which will be tried again: %s", str(error).strip())


@shared_task
def refresh_report(campaign_id: int, turn: int) -> None:
    with _sound_connection():
        refreshes.run_refresh(campaign_id, turn)


@shared_task
def run_job(job_id: int) -> None:
    with _sound_connection():
        runner.run_job(job_id)
