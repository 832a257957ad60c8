"""Uploaded files, kept so that they can be previewed, read in the background and written back."""

from django.db import models
from django.urls import reverse

from annotations.models.people import Project


class UploadManager(models.Manager["Upload"]):
    def get_queryset(self) -> models.QuerySet["Upload"]:
        """With its job, in one read: a job that ended between two would seem to have left nothing."""
        return super().get_queryset().select_related("job")


class Upload(models.Model):
    """Files that were sent together."""

    class State(models.TextChoices):
        WORKING = "working"
        PREVIEW = "preview"
        READY = "ready"
        FAILED = "failed"

    project = models.ForeignKey(Project, models.CASCADE, related_name="uploads")
    # Of the files' bytes, so that the same judgements sent twice make one campaign.
    digest = models.CharField(max_length=32)
    # The fields of `workflow.uploads.choices.UploadChoices`.
    choices = models.JSONField(default=dict)
    # How the files were last read: a `workflow.uploads.previews.Preview`.
    preview = models.JSONField(null=True)
    # What was stored, once it was: the fields of `workflow.uploads.ingest.Stored`.
    stored = models.JSONField(null=True)
    # The latest reading in the background, where the files are too large to be read at once.
    job = models.ForeignKey("Job", models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = UploadManager()

    def get_absolute_url(self) -> str:
        return reverse("upload", args=[self.pk])

    @property
    def state(self) -> str:
        if self.stored:
            return self.State.READY
        if self.job and self.job.state != self.State.READY:
            return self.job.state
        return self.State.PREVIEW

    @property
    def error(self) -> str:
        """Why it was not stored, or could not be as it stands."""
        if self.state == self.State.FAILED and self.job:
            return self.job.error
        return (self.preview or {}).get("error", "") if self.state == self.State.PREVIEW else ""


class UploadedFile(models.Model):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="files")
    name = models.CharField(max_length=255)
    # A `formats.records.Role`, where the sender said what the file holds.
    role = models.CharField(max_length=10, blank=True)
    data = models.BinaryField()
