"""The workers' part, for tests that run in one process."""

from annotations.workflow.background.jobs import run_job
from annotations.workflow.background.refreshes import run_refresh, stale_campaigns
from annotations.workflow.background.sweep import due_jobs


def run_background():
    """Do every waiting job, then refresh every stale report."""
    for (job_id,) in due_jobs():
        run_job(job_id)
    for campaign_id, turn in stale_campaigns().values_list("pk", "refresh__turn"):
        run_refresh(campaign_id, turn or 0)
