"""The workers' part, for tests that run in one process."""

from annotations.jobs.refreshes import run_refresh
from annotations.jobs.runner import run_job
from annotations.jobs.sweep import due_jobs
from annotations.selectors.reports import stale_campaigns


def run_background():
    """Do every waiting job, then refresh every stale report."""
    for (job_id,) in due_jobs():
        run_job(job_id)
    for campaign_id, turn in stale_campaigns().values_list("pk", "refresh__turn"):
        run_refresh(campaign_id, turn or 0)
