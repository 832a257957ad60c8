"""Test sets, and what systems made of them."""

from django.db import models
from django.urls import reverse

from annotations.db import one_of
from annotations.models.people import Project
from annotations.models.uploads import Upload


class SystemKind(models.TextChoices):
    MACHINE = "machine"
    HUMAN = "human"


class TestSet(models.Model):
    __test__ = False  # The name is the field's term; this is no pytest class.

    project = models.ForeignKey(Project, models.CASCADE, related_name="test_sets")
    name = models.CharField(max_length=200)
    source_language = models.CharField(max_length=35)
    target_language = models.CharField(max_length=35)
    upload = models.ForeignKey(Upload, models.PROTECT, null=True, related_name="+")
    # Holds the texts of practice, test and check items, and is listed nowhere.
    hidden = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class Document(models.Model):
    test_set = models.ForeignKey(TestSet, models.CASCADE, related_name="documents")
    name = models.CharField(max_length=300)
    domain = models.CharField(max_length=100, blank=True)
    position = models.PositiveIntegerField()
    # Segments uploaded without documents are cut into batches of work. They are not neighbours.
    is_batch = models.BooleanField(default=False)


class Segment(models.Model):
    test_set = models.ForeignKey(TestSet, models.CASCADE, related_name="segments")
    document = models.ForeignKey(Document, models.CASCADE, related_name="segments")
    # From 0, through the whole test set.
    position = models.PositiveIntegerField()
    # The id that the uploaded file gave it.
    external_id = models.CharField(max_length=300, blank=True)
    source = models.TextField(blank=True)
    # Entry n is the tag at code point `scoring.text.FIRST_TAG + n`: {"label": ..., "markup": ...}.
    tags = models.JSONField(default=list)
    words = models.PositiveIntegerField()
    # `annotations.db.digest(source)`, to find the same source in other test sets.
    digest = models.CharField(max_length=32)
    # Why it is context only; empty where it can be judged.
    set_aside = models.CharField(max_length=100, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["test_set", "position"], name="one_segment_per_place")]
        indexes = [models.Index(fields=["digest"])]


class Translation(models.Model):
    """One distinct text for one segment. Outputs that agree share it."""

    segment = models.ForeignKey(Segment, models.CASCADE, related_name="translations", db_index=False)
    text = models.TextField(blank=True)
    # As `Segment.tags`. A tag that the source has too has the same code point in both.
    tags = models.JSONField(default=list)
    digest = models.CharField(max_length=32)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["segment", "digest"], name="one_translation_per_text")]


class System(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="systems")
    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=10, choices=SystemKind, default=SystemKind.MACHINE)

    class Meta:
        constraints = [
            one_of("kind", SystemKind),
            models.UniqueConstraint(fields=["project", "name"], name="one_system_per_name"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("system", args=[self.pk])


class SystemVersion(models.Model):
    """One state of a system, such as a checkpoint. It has at most one output for each test set."""

    system = models.ForeignKey(System, models.CASCADE, related_name="versions", db_index=False)
    name = models.CharField(max_length=100)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["system", "name"], name="one_version_per_name")]

    def __str__(self) -> str:
        return self.name


class OutputManager(models.Manager["Output"]):
    def get_queryset(self) -> models.QuerySet["Output"]:
        """An output is hardly ever read without its version and system."""
        return super().get_queryset().select_related("version__system")


class Output(models.Model):
    """One version of a system on one test set. It never changes. A human system's output is a reference."""

    version = models.ForeignKey(SystemVersion, models.CASCADE, related_name="outputs", db_index=False)
    test_set = models.ForeignKey(TestSet, models.CASCADE, related_name="outputs")
    # Of all its lines, so that the same upload twice makes one output.
    digest = models.CharField(max_length=32)
    upload = models.ForeignKey(Upload, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = OutputManager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version", "test_set"], name="one_output_per_version")]

    def __str__(self) -> str:
        return f"{self.system.name}, version {self.version}"

    @property
    def system(self) -> System:
        return self.version.system


class Line(models.Model):
    """An output's translation of one segment. A gap in a reference has no line."""

    output = models.ForeignKey(Output, models.CASCADE, related_name="lines", db_index=False)
    segment = models.ForeignKey(Segment, models.CASCADE, related_name="lines")
    translation = models.ForeignKey(Translation, models.CASCADE, related_name="lines")
    # Why it is context only (locked, from a memory); empty where it is the system's to be judged.
    set_aside = models.CharField(max_length=100, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["output", "segment"], name="one_line_per_segment")]
