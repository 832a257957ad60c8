"""What lets an account in, and the record of what accounts did."""

from django.db import models

from annotations.models.campaigns import Campaign
from annotations.models.people import Project, User


class AuditEntry(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="audit_entries")
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="audit_entries")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    action = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.action
