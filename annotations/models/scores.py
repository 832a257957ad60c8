"""Scores that no rater here made, a metric's or published ones, and studies of them against people."""

from django.db import models
from django.urls import reverse

from annotations.models.corpus import Output, TestSet
from annotations.models.jobs import Job
from annotations.models.people import Project

DOUBLES = "<f8"


class ScoreSet(models.Model):
    """One metric's scores on a test set, or one published human evaluation of it."""

    test_set = models.ForeignKey(TestSet, models.CASCADE, related_name="score_sets")
    name = models.CharField(max_length=200)
    human = models.BooleanField(default=False)
    lower_is_better = models.BooleanField(default=False)
    # Every change raises it, so that a study knows when it is out of date.
    revision = models.PositiveIntegerField(default=1)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["test_set", "name"], name="one_score_set_per_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("score-set", args=[self.pk])

    @property
    def is_mqm(self) -> bool:
        return self.human and "mqm" in self.name.lower()

    def holds_negated_penalties(self) -> bool:
        """WMT publishes MQM with a minus sign. Pages show it without, as the papers do."""
        above_zero = models.Q(mean__gt=0) | models.Q(score__gt=0)
        return self.is_mqm and not self.lower_is_better and not self.systems.filter(above_zero).exists()


class SystemScores(models.Model):
    """What a score set gives one version of a system, with the signs that its file has."""

    score_set = models.ForeignKey(ScoreSet, models.CASCADE, related_name="systems")
    # Null where the test set has no output of that system.
    output = models.ForeignKey(Output, models.CASCADE, null=True, related_name="+")
    system = models.CharField(max_length=200)
    version = models.CharField(max_length=100)
    # Little-endian doubles by `Segment.position`, NaN where unrated. Empty with a system score alone.
    values = models.BinaryField(default=b"")
    rated = models.PositiveIntegerField(default=0)
    mean = models.FloatField(null=True)
    # From a file of system scores.
    score = models.FloatField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["score_set", "system", "version"], name="scores_once_per_system")
        ]


class Study(models.Model):
    """Metrics, protocols or groups of raters, each set against one source of human scores."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="studies")
    name = models.CharField(max_length=500)
    # Keys of `results.studies.sources.Source`.
    people = models.CharField(max_length=150)
    against = models.JSONField(default=list)
    # The segment-level figure on which every two of `against` are tested.
    test = models.CharField(max_length=30, default="pearson")
    # Its latest computation.
    job = models.ForeignKey(Job, models.RESTRICT, null=True, related_name="+")
    # From `results.studies.study`; null until a worker has computed it.
    data = models.JSONField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.pk])
