"""The function that does each kind of job.

It is called as `function(job, **arguments)`, outside any transaction, and returns its result as JSON. If its
worker dies it is called again, so a function that writes calls `finish` in the same transaction.
"""

from collections.abc import Callable

from annotations.models.jobs import JobName
from annotations.progress.tallies import recount
from annotations.results.compute.references import score_outputs
from annotations.results.compute.stability import study_weights
from annotations.results.studies.running import compute_study
from annotations.workflow.uploads.receiving import read_upload

JOBS: dict[str, Callable[..., object]] = {
    JobName.READ_UPLOAD: read_upload,
    JobName.COUNT_PROGRESS: recount,
    JobName.SCORE_REFERENCES: score_outputs,
    JobName.STUDY_WEIGHTS: study_weights,
    JobName.STUDY_METRICS: compute_study,
}
