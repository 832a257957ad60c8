"""The categories and severities that raters choose from."""

from django.db import models

from annotations.models.people import Project


class Scheme(models.Model):
    """All but its guidelines freeze when a campaign first uses it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="schemes")
    name = models.CharField(max_length=200)
    # The preset that it is; empty for a manager's own copy.
    preset = models.CharField(max_length=30, blank=True)
    categories = models.JSONField(default=list)
    severities = models.JSONField(default=list)
    max_errors = models.PositiveSmallIntegerField(null=True)
    # The preset in `scoring.mqm` that its campaigns start with.
    weights = models.CharField(max_length=30, default="default")
    guidelines = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name
