"""The judgements that a campaign wants, and how they are dealt out."""

from typing import Self

from django.db import models
from django.db.models import Q

from annotations.db import sparse_index
from annotations.models.campaigns import Campaign
from annotations.models.corpus import Document, Output, Segment, Translation
from annotations.models.judgements import Judgement, Kind
from annotations.models.people import Rater
from annotations.models.quality import KnownAnswer


class Task(models.Model):
    """One page of a rater's work: a document in one translation, or in two side by side."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="tasks")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.WORK)
    document = models.ForeignKey(Document, models.PROTECT, related_name="+")
    # The ids of the outputs shown, in display order. Empty where the items carry their own text.
    outputs = models.JSONField(default=list)
    # Null while it is in the pool.
    rater = models.ForeignKey(Rater, models.PROTECT, null=True, related_name="tasks")
    # A rater's tasks come in this order, then by id.
    position = models.FloatField(default=0)
    # Source words over its items, done or not. Loads are balanced on it.
    words = models.PositiveIntegerField(default=0)
    # When the rater took it from the pool.
    claimed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Task {self.pk}"


class ItemQuerySet(models.QuerySet["Item"]):
    def live(self) -> Self:
        """Without the items of segments taken out and of raters left out."""
        return self.filter(taken_out=False, left_out=False)

    def scored(self) -> Self:
        """The items behind a campaign's scores. Where one has a `review`, that is what counts."""
        return self.live().filter(kind=Kind.WORK, judgement__isnull=False)

    def own(self, rater: Rater) -> Self:
        """What a rater may see and save: dealt to them, whether done or not."""
        return self.live().filter(rater=rater, task__isnull=False)

    def open(self) -> Self:
        """Waiting for their rater: never judged, or returned by the manager."""
        return self.live().filter(Q(judgement=None) | Q(returned=True), task__isnull=False, skipped=False)


class Item(models.Model):
    """A judgement that is wanted.

    | task | judgement | the item is                                      |
    | set  | null      | to do, by its rater or in the pool               |
    | null | null      | waiting on an identical text that is to do       |
    | set  | set       | done by its rater                                |
    | null | set       | reused or imported; `rater` is the judgement's   |
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="items", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.WORK)
    # Null where the item carries its own text.
    output = models.ForeignKey(Output, models.PROTECT, null=True, related_name="items")
    segment = models.ForeignKey(Segment, models.PROTECT, related_name="items")
    translation = models.ForeignKey(Translation, models.PROTECT, related_name="items")
    slot = models.PositiveSmallIntegerField(default=0)
    rater = models.ForeignKey(Rater, models.PROTECT, null=True, related_name="items")
    task = models.ForeignKey(Task, models.PROTECT, null=True, related_name="items")

    judgement = models.ForeignKey(Judgement, models.PROTECT, null=True, related_name="items")
    reused = models.BooleanField(default=False)
    no_reuse = models.BooleanField(default=False)
    # From `workflow.planning.keys`; a save copies them to its judgement.
    text_key = models.CharField(max_length=32, blank=True)
    context_key = models.CharField(max_length=32, blank=True)

    # On a review item, the item reviewed. On ordinary work, `review` is the reviewer's judgement.
    reviews = models.ForeignKey("self", models.PROTECT, null=True, related_name="+", db_index=False)
    review = models.ForeignKey(Judgement, models.PROTECT, null=True, related_name="+", db_index=False)
    known = models.ForeignKey(KnownAnswer, models.PROTECT, null=True, related_name="items", db_index=False)
    # Whether its judgement met the known answer.
    passed = models.BooleanField(null=True)

    draft = models.JSONField(null=True)
    skipped = models.BooleanField(default=False)
    # The manager sent it back to its rater. Its judgement counts until it is corrected.
    returned = models.BooleanField(default=False)
    taken_out = models.BooleanField(default=False)
    left_out = models.BooleanField(default=False)

    objects = ItemQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["campaign", "kind", "output", "segment", "slot"], name="one_item_per_slot"
            ),
            models.UniqueConstraint(
                fields=["campaign", "kind", "output", "segment", "rater"], name="one_slot_per_rater"
            ),
        ]
        indexes = [
            models.Index(fields=["campaign", "text_key"]),
            *map(sparse_index, ["reviews", "review", "known"]),
        ]

    def __str__(self) -> str:
        return f"Item {self.pk}"
