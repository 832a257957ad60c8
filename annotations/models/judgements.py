"""What raters decided. A judgement never changes."""

from django.db import models
from django.utils import timezone

from annotations.db import sparse_index
from annotations.models.campaigns import Campaign
from annotations.models.corpus import Translation
from annotations.models.people import Rater


class Kind(models.TextChoices):
    """What an item, its task and its judgement are for. Only work and its reviews reach a score."""

    WORK = "work"
    REVIEW = "review"
    PRACTICE = "practice"
    TEST = "test"
    CHECK = "check"
    SCRATCH = "scratch", "Translation from nothing"


class Judgement(models.Model):
    class Origin(models.TextChoices):
        RATER = "rater"
        IMPORTED = "imported"
        AUTOMATIC = "automatic"

    # Made by the client, so that a retry stores nothing new.
    uuid = models.UUIDField(unique=True)
    # Where it was made; that campaign gives its protocol and scheme.
    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="judgements")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.WORK)
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.RATER)
    translation = models.ForeignKey(Translation, models.PROTECT, related_name="judgements")
    rater = models.ForeignKey(Rater, models.PROTECT, related_name="judgements")
    # The rater's group at the save.
    group = models.CharField(max_length=100, blank=True)
    # As its protocol cleaned it: `post_edit`, `errors`, `score`.
    body = models.JSONField()
    # Active time for this save alone; a correction does not repeat the time of what it replaces.
    seconds = models.FloatField(null=True)
    replaces = models.OneToOneField("self", models.PROTECT, null=True, related_name="replaced_by")
    prefilled_from = models.ForeignKey("self", models.PROTECT, null=True, related_name="+", db_index=False)
    made_for = models.ForeignKey("Item", models.PROTECT, null=True, related_name="+")
    text_key = models.CharField(max_length=32, blank=True)
    context_key = models.CharField(max_length=32, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["text_key"]), sparse_index("prefilled_from")]

    def __str__(self) -> str:
        return str(self.uuid)
