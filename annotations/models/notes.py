"""What raters and managers say to each other."""

from typing import Self

from django.db import models
from django.db.models import Q

from annotations.db import one_of
from annotations.models.campaigns import Campaign
from annotations.models.people import Rater
from annotations.models.work import Item, ItemState


class NoteType(models.TextChoices):
    COMMENT = "comment"
    QUESTION = "question"
    SKIP = "skip"
    RETURN = "return"


class NoteQuerySet(models.QuerySet["Note"]):
    def waiting(self) -> Self:
        """For the manager. A skip stops waiting once its item is judged, moved or taken out."""
        over = Q(type=NoteType.SKIP) & (~Q(item__state=ItemState.SKIPPED) | Q(item__taken_out=True))
        return self.filter(handled=False).exclude(over)


class Note(models.Model):
    """About one item. A `return` is the manager's comment to the rater; the others are the rater's."""

    # Made by the client, so that a retry stores nothing new.
    uuid = models.UUIDField(unique=True)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="notes")
    item = models.ForeignKey(Item, models.PROTECT, related_name="notes")
    rater = models.ForeignKey(Rater, models.PROTECT, related_name="notes")
    type = models.CharField(max_length=10, choices=NoteType)
    text = models.TextField()
    # For a skip, the active time on the item before it.
    seconds = models.FloatField(default=0)
    answer = models.TextField(blank=True)
    # It has left the manager's inbox.
    handled = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = NoteQuerySet.as_manager()

    class Meta:
        constraints = [one_of("type", NoteType)]


class GuidelineNote(models.Model):
    """A dated clarification of a campaign's guidelines."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="guideline_notes")
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
