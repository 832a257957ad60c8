"""Long work, such as an import or a study, done by a worker.

A job's function is called as `function(job, **arguments)`, outside any transaction, and returns its result as
JSON. If its worker dies it is called again, so a function that writes calls `finish` in the same transaction.
"""

import json
import logging
from collections.abc import Callable
from typing import Any

from django.db.models import F, QuerySet
from django.utils.module_loading import import_string

from annotations.db import digest
from annotations.errors import Conflict
from annotations.models.jobs import Job
from annotations.models.people import Project, User
from annotations.refusals import DATABASE_TROUBLE
from annotations.workflow.background.locks import exclusively
from scoring.errors import InputError

log = logging.getLogger(__name__)

# Enough to outlast restarts, and an end to a job that itself kills each worker that takes it.
MAX_ATTEMPTS = 8
INTERRUPTED = (
    "The work was cut off each time it was tried. Check the server's memory and disk, then try again."
)


def start_job(function: Callable[..., Any], project: Project, *, by: User | None, **arguments: Any) -> Job:
    """A worker begins it within a moment of the commit."""
    return project.jobs.create(user=by, arguments=arguments, **_identity(function, arguments))


def find_job(function: Callable[..., Any], project: Project, **arguments: Any) -> Job | None:
    """The latest job with this function and these arguments."""
    return project.jobs.filter(**_identity(function, arguments)).order_by("pk").last()


def set_progress(job: Job, share: float) -> None:
    """Stored in steps of 2%, so it is cheap to call often. Others see it only outside a transaction."""
    if share >= job.progress + 0.02:
        job.progress = min(share, 1)
        _working(job.pk).update(progress=job.progress)


def finish(job: Job, result: Any = None) -> None:
    _working(job.pk).update(state=Job.State.READY, progress=1, result=result)


def run_job(job_id: int) -> None:
    """Does nothing where the job has ended or is being done elsewhere."""
    with exclusively(f"job-{job_id}") as won:
        if not won or not _working(job_id).update(attempts=F("attempts") + 1):
            return
        if error := _attempt(Job.objects.get(pk=job_id)):
            _working(job_id).update(state=Job.State.FAILED, error=error)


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
        finish(job, import_string(job.function)(job, **job.arguments))
    except DATABASE_TROUBLE:
        raise  # No fault of the job's: the sweep offers it again.
    except Exception as error:
        return describe_fault(error)
    return None


def _working(job_id: int) -> QuerySet[Job]:
    return Job.objects.filter(pk=job_id, state=Job.State.WORKING)


def _identity(function: Callable[..., Any], arguments: dict[str, Any]) -> dict[str, str]:
    path = f"{function.__module__}.{function.__name__}"
    return {"function": path, "digest": digest(path, json.dumps(arguments, sort_keys=True))}
