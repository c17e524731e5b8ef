import uuid
from typing import Any, NoReturn

from django.db import models
from django.urls import reverse
from django.utils import timezone

from leaderboard.models.benchmarks import Benchmark
from leaderboard.models.submissions import Submission
from scoring.benchmarks import track_name


def _refuse_change(*_: Any, **__: Any) -> NoReturn:
    raise TypeError("The log is append-only.")


class LogQuerySet(models.QuerySet["LogEntry"]):
    update = delete = _refuse_change


class LogEntry(models.Model):
    """One line of the append-only log. It holds names as text, so it outlives what it names."""

    benchmark = models.ForeignKey(Benchmark, models.PROTECT, null=True, related_name="log")
    at = models.DateTimeField(default=timezone.now)
    actor = models.CharField(max_length=150)
    action = models.CharField(max_length=50)
    subject = models.CharField(max_length=64, blank=True, db_index=True)  # See `audit.history`
    detail = models.TextField(blank=True)

    objects = LogQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "log entries"

    def __str__(self) -> str:
        return f"{self.actor}: {self.action}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self.pk is not None:
            _refuse_change()
        super().save(*args, **kwargs)

    @property
    def summary(self) -> str:
        return self.detail.partition("\n")[0]

    @property
    def kept_text(self) -> str:
        """What the deed replaced, if the log keeps it."""
        return self.detail.partition("\n")[2]

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        _refuse_change()


class Flag(models.Model):
    """A reason for organisers to look at a submission. Its team never sees it."""

    class Kind(models.TextChoices):
        TOO_GOOD = "too-good", "Too good to be true"
        IDENTICAL = "identical", "Identical to another team's file"

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="flags")
    kind = models.CharField(max_length=10, choices=Kind)
    detail = models.TextField()
    dismissed = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["submission", "kind"], name="one_flag_of_a_kind")
        ]

    def __str__(self) -> str:
        return self.get_kind_display()


class SnapshotQuerySet(models.QuerySet["Snapshot"]):
    def listed(self) -> "SnapshotQuerySet":
        return self.filter(frozen=True, taken_down_at=None)


class Snapshot(models.Model):
    """A benchmark's tables, frozen under a permanent address."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="snapshots")
    title = models.CharField(max_length=200)
    created_at = models.DateTimeField(default=timezone.now)
    frozen = models.BooleanField(default=False)  # False until a worker has copied the tables
    format = models.PositiveSmallIntegerField(default=1)  # Of its tables, as JSON
    taken_down_at = models.DateTimeField(null=True, blank=True)
    takedowns = models.JSONField(default=list, blank=True)  # Each with its date and reason

    objects = SnapshotQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("snapshot", args=[self.pk])


class SnapshotTable(models.Model):
    snapshot = models.ForeignKey(Snapshot, models.CASCADE, related_name="tables")
    setting = models.SlugField()
    language = models.SlugField()
    private = models.BooleanField()
    heading = models.JSONField()
    rows = models.JSONField()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["snapshot", "setting", "language", "private"], name="one_frozen_of_each"
            )
        ]

    def __str__(self) -> str:
        return track_name(self.setting, self.language)
