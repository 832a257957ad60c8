"""Work that goes on in the background, kept in the database so that a lost message loses nothing."""

from enum import StrEnum

from django.db import models
from django.utils import timezone

from annotations.db import one_of
from annotations.models.campaigns import Campaign
from annotations.models.people import Project, User


class JobState(models.TextChoices):
    WORKING = "working"
    READY = "ready"
    FAILED = "failed"


class JobName(StrEnum):
    """`jobs.registry` has the function for each."""

    READ_UPLOAD = "read-upload"
    COUNT_PROGRESS = "count-progress"
    SCORE_REFERENCES = "score-references"
    STUDY_WEIGHTS = "study-weights"
    STUDY_METRICS = "study-metrics"


class Job(models.Model):
    """One call of a function by a worker."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    # A `JobName`. It stays the same wherever its function moves.
    name = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    # Of name and arguments, to find the job that already answers a question.
    digest = models.CharField(max_length=32, db_index=True)

    state = models.CharField(max_length=10, choices=JobState, default=JobState.WORKING, db_index=True)
    # From 0 to 1.
    progress = models.FloatField(default=0)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)
    # How often a worker has begun it.
    attempts = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [one_of("state", JobState)]


class Refresh(models.Model):
    """How the refreshing of one campaign's report is going."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="refresh")
    # Counts the refreshes that have ended. A message made for an earlier turn is dropped.
    turn = models.PositiveBigIntegerField(default=0)
    # While saves stream in, and after a failure, the next refresh waits until then.
    rest_until = models.DateTimeField(default=timezone.now)
    # Refreshes begun since the last one that succeeded.
    attempts = models.PositiveIntegerField(default=0)
    # For the manager; empty unless the last refresh failed.
    error = models.TextField(blank=True)


class Heartbeat(models.Model):
    """A worker's sign of life, for the status page."""

    worker = models.CharField(max_length=300, primary_key=True)
    queue = models.CharField(max_length=20)
    seen_at = models.DateTimeField()
