"""Uploaded files, kept so that they can be previewed, read in the background and written back."""

from django.db import models

from annotations.models.people import Project


class Upload(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=255)
    data = models.BinaryField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name
