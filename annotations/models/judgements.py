"""What raters decided. A judgement never changes."""

from django.db import models
from django.utils import timezone

from annotations.db import one_of, sparse_index
from annotations.models.campaigns import Campaign
from annotations.models.corpus import Translation
from annotations.models.people import Rater


class Origin(models.TextChoices):
    RATER = "rater"
    IMPORTED = "imported"
    AUTOMATIC = "automatic"


class Kind(models.TextChoices):
    """What an item, its task and its judgement are for. Only work and its reviews reach a score."""

    WORK = "work"
    REVIEW = "review"
    PRACTICE = "practice"
    TEST = "test"
    CHECK = "check"
    SCRATCH = "scratch", "Translation from nothing"


# The kinds that progress counts.
WORK_KINDS = [Kind.WORK, Kind.REVIEW, Kind.SCRATCH]
# In the order in which a rater meets them, before any work.
LESSON_KINDS = [Kind.PRACTICE, Kind.TEST]


class Judgement(models.Model):
    # Made by the client, so that a retry stores nothing new.
    uuid = models.UUIDField(unique=True)
    # Where it was made; that campaign gives its protocol and scheme.
    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="judgements")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.WORK)
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.RATER)
    translation = models.ForeignKey(Translation, models.PROTECT, related_name="judgements")
    rater = models.ForeignKey(Rater, models.PROTECT, related_name="judgements")
    # A record only. Results, exports and reuse go by the group that the rater is in now.
    group_at_save = models.CharField(max_length=100, blank=True)
    # As its protocol cleaned it: `post_edit`, `errors`, `score`.
    body = models.JSONField()
    # Active time for this save alone; a correction does not repeat the time of what it replaces.
    seconds = models.FloatField(null=True)
    # The judgement's time in results and exports: see `follow`.
    total_seconds = models.FloatField(null=True)
    # For a correction: the save before it, and the first of its saves.
    replaces = models.OneToOneField("self", models.PROTECT, null=True, related_name="replaced_by")
    original = models.ForeignKey("self", models.PROTECT, null=True, related_name="+", db_index=False)
    prefilled_from = models.ForeignKey("self", models.PROTECT, null=True, related_name="+", db_index=False)
    made_for = models.ForeignKey("Item", models.PROTECT, null=True, related_name="+")
    text_key = models.CharField(max_length=32, blank=True)
    context_key = models.CharField(max_length=32, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [one_of("kind", Kind), one_of("origin", Origin)]
        indexes = [models.Index(fields=["text_key"]), *map(sparse_index, ["prefilled_from", "original"])]

    def follow(self, earlier: "Judgement") -> None:
        """Make this new judgement the correction of an earlier one.

        The time of all saves adds up. Where the first was not timed the total stays unknown, since the
        time of a small correction would pass for the whole.
        """
        self.replaces_id = earlier.pk
        self.original_id = earlier.original_id or earlier.pk
        self.prefilled_from_id = self.prefilled_from_id or earlier.prefilled_from_id
        before = earlier.total_seconds
        self.total_seconds = None if before is None else before + (self.seconds or 0)
