"""Ask for long work, such as an import or a study, to be done by a worker, and record how it goes."""

import json
from typing import Any

from django.db.models import QuerySet

from annotations.db import digest
from annotations.models.jobs import Job, JobState
from annotations.models.people import Project, User


def start_job(name: str, project: Project, *, by: User | None, **arguments: Any) -> Job:
    """`name` is a `JobName`. A worker begins it within a moment of the commit."""
    return project.jobs.create(user=by, name=name, arguments=arguments, digest=_digest(name, arguments))


def find_job(name: str, project: Project, **arguments: Any) -> Job | None:
    """The latest job with this name and these arguments."""
    return project.jobs.filter(digest=_digest(name, arguments)).order_by("pk").last()


def set_progress(job: Job, share: float) -> None:
    """Stored in steps of 2%, so it is cheap to call often. Others see it only outside a transaction."""
    if share >= job.progress + 0.02:
        job.progress = min(share, 1)
        unfinished_job(job.pk).update(progress=job.progress)


def finish(job: Job, result: Any = None) -> None:
    unfinished_job(job.pk).update(state=JobState.READY, progress=1, result=result)


def unfinished_job(job_id: int) -> QuerySet[Job]:
    return Job.objects.filter(pk=job_id, state=JobState.WORKING)


def _digest(name: str, arguments: object) -> str:
    return digest(name, json.dumps(arguments, sort_keys=True))
