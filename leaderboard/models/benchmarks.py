from dataclasses import replace
from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone

from leaderboard.models.accounts import User, new_secret
from scoring.benchmarks import track_name
from scoring.benchmarks.definition import Definition, parse_definition
from scoring.task import Task


class Benchmark(models.Model):
    slug = models.SlugField(unique=True)
    source = models.TextField(help_text="The definition, as TOML.")
    built_in = models.BooleanField(default=False, help_text="Its definition follows each release.")
    organisers = models.ManyToManyField(User, blank=True, related_name="organised")
    salt = models.CharField(max_length=64, default=new_secret, editable=False)
    opens_at = models.DateTimeField(null=True, blank=True)
    closes_at = models.DateTimeField(null=True, blank=True)
    time_zone = models.CharField(max_length=64, default="UTC")  # In which those two were entered
    revealed_at = models.DateTimeField(null=True, blank=True)
    # Counts every change that a visitor could see, so it names a cached page.
    revision = models.PositiveBigIntegerField(default=0, editable=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.definition.title

    def get_absolute_url(self) -> str:
        return reverse("benchmark", args=[self.slug])

    @property
    def definition(self) -> Definition:
        return parse_definition(self.source)


class TestSet(models.Model):
    """One immutable version of gold labels."""

    __test__ = False  # Not for pytest to collect

    class Status(models.TextChoices):
        READING = "reading"
        REFUSED = "refused"
        READY = "ready"

    class Labels(models.TextChoices):
        PUBLIC = "public", "Public"
        HELD_OUT = "held-out", "Held out"

    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="test_sets")
    version = models.PositiveIntegerField(null=True, blank=True)  # Given when it is first staged
    status = models.CharField(max_length=10, choices=Status, default=Status.READING)
    # Those that it serves when it is live.
    tracks: "models.ManyToManyField[Track, Any]" = models.ManyToManyField("Track", related_name="+")
    labels = models.CharField(max_length=10, choices=Labels, default=Labels.HELD_OUT)
    private_share = models.FloatField(default=0)
    score_range = models.JSONField(null=True, blank=True)  # Overrides the definition's
    scorer_version = models.PositiveIntegerField()
    generated = models.BooleanField(default=False)
    switch_asked_by = models.CharField(max_length=150, blank=True)  # While the switch is awaited
    created_at = models.DateTimeField(default=timezone.now)

    stored_name = models.CharField(max_length=100)
    file_name = models.TextField()
    checksum = models.CharField(max_length=64)

    # What reading the file found. All but `items` and the sample is for organisers alone.
    progress = models.FloatField(default=0)
    items = models.PositiveBigIntegerField(default=0)
    clusters = models.PositiveBigIntegerField(default=0)
    facts = models.JSONField(default=list, blank=True)  # Pairs of caption and text
    flaws = models.JSONField(default=list, blank=True)
    errors = models.JSONField(default=list, blank=True)
    sample_stored_name = models.CharField(max_length=100, blank=True)
    ids_checksum = models.CharField(max_length=64, blank=True)  # Tells which input packs fit

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["benchmark", "version"], name="one_of_each_version"),
            models.CheckConstraint(
                condition=models.Q(private_share__gte=0, private_share__lt=1),
                name="private_share_leaves_a_public_one",
            ),
        ]

    def __str__(self) -> str:
        return f"version {self.version}" if self.version else "draft"

    @property
    def task(self) -> Task:
        task = self.benchmark.definition.task
        return replace(task, range=tuple(self.score_range)) if self.score_range else task

    @property
    def scale(self) -> tuple[float, float] | None:
        """The range of scores, in a task that has one."""
        return self.task.range if self.task.kind == "similarity" else None


class Track(models.Model):
    benchmark = models.ForeignKey(Benchmark, models.CASCADE, related_name="tracks")
    setting = models.SlugField()
    language = models.SlugField()
    test_set = models.ForeignKey(
        TestSet, models.PROTECT, null=True, blank=True, related_name="live_tracks"
    )
    # Its runs are being rescored on this one, which no table shows until the switch.
    next_test_set = models.ForeignKey(
        TestSet, models.PROTECT, null=True, blank=True, related_name="staged_tracks"
    )

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["benchmark", "setting", "language"], name="one_of_each_track"
            )
        ]

    def __str__(self) -> str:
        return track_name(self.setting, self.language)
