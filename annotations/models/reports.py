"""Stored reports. They are derived from judgements and can be rebuilt."""

from django.db import models

from annotations.models.campaigns import Campaign


class Report(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="reports")
    # The campaign's revision in the snapshot that it was computed from.
    revision = models.PositiveBigIntegerField()
    data = models.JSONField()
    created_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Report on campaign {self.campaign_id} at revision {self.revision}"
