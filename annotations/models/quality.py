"""Texts with a known answer, for practice, proficiency tests and attention checks."""

from django.db import models

from annotations.models.campaigns import Campaign
from annotations.models.corpus import Translation
from annotations.models.judgements import Kind


class KnownAnswer(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="known_answers")
    kind = models.CharField(max_length=10, choices=Kind)
    # Its segment gives the source. No output needs to hold this translation.
    translation = models.ForeignKey(Translation, models.PROTECT, related_name="+")
    # A body of the campaign's protocol.
    answer = models.JSONField()
    explanation = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"{self.kind}: {self.translation}"
