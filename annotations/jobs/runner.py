"""Run a job once, and record its failure."""

import logging

from django.db.models import F

from annotations.db import DATABASE_TROUBLE
from annotations.errors import Conflict
from annotations.jobs.locks import exclusively
from annotations.jobs.registry import JOBS
from annotations.models.jobs import Job, JobState
from annotations.workflow.jobs import finish, unfinished_job
from scoring.errors import InputError

log = logging.getLogger(__name__)

# Enough to outlast restarts, and an end to a job that itself kills each worker that takes it.
MAX_ATTEMPTS = 8
INTERRUPTED = (
    "The work was cut off each time it was tried. Check the server's memory and disk, then try again."
)


def run_job(job_id: int) -> None:
    """Does nothing where the job has ended or is being done elsewhere."""
    with exclusively(f"job-{job_id}") as won:
        if not won or not unfinished_job(job_id).update(attempts=F("attempts") + 1):
            return
        if error := _attempt(Job.objects.get(pk=job_id)):
            unfinished_job(job_id).update(state=JobState.FAILED, error=error)


def describe_fault(error: Exception) -> str:
    """For the manager. Call it where the error is caught, so that a fault of ours is logged in full."""
    if isinstance(error, InputError | Conflict):
        return str(error)
    log.error("Background work failed", exc_info=error)
    return f"An internal error; the server's log has the details. {error!r:.300}"


def _attempt(job: Job) -> str | None:
    if job.attempts > MAX_ATTEMPTS:
        return INTERRUPTED
    try:
        finish(job, JOBS[job.name](job, **job.arguments))
    except DATABASE_TROUBLE:
        raise  # No fault of the job's: the sweep offers it again.
    except Exception as error:
        return describe_fault(error)
    return None
