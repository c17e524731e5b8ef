from django.db import models

from leaderboard.models.benchmarks import Benchmark, TestSet
from leaderboard.models.submissions import Run, Submission
from scoring.benchmarks import track_name


class ScoreQuerySet(models.QuerySet["Score"]):
    def misfits(self) -> "ScoreQuerySet":
        """Those that hold no metrics, but the reasons why the run does not fit."""
        return self.filter(items=0)


class Score(models.Model):
    """A run's metrics on one share of one test set, unrounded. Show it through `disclosure`."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="scores")
    test_set = models.ForeignKey(TestSet, models.PROTECT, related_name="scores")
    private = models.BooleanField(default=False)
    errors = models.JSONField(default=list, blank=True)  # Why the run does not fit this test set
    signature = models.TextField(blank=True)
    fingerprint = models.CharField(max_length=64, blank=True, db_index=True)  # Of the predictions
    items = models.PositiveBigIntegerField(default=0)
    metrics = models.JSONField(default=dict, blank=True)
    hints = models.JSONField(default=list, blank=True)
    deviations = models.JSONField(default=dict, blank=True)  # See `evidence.pack_leave_out`

    objects = ScoreQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["run", "test_set", "private"], name="one_score_each")
        ]

    def __str__(self) -> str:
        return f"{self.run} on {self.test_set}"


class Table(models.Model):
    """One ranking: of a track, or of an average over a setting's languages."""

    benchmark = models.ForeignKey(Benchmark, models.CASCADE, related_name="tables")
    setting = models.SlugField()
    language = models.SlugField()  # A language's code, a group of languages, or "all"
    private = models.BooleanField(default=False)  # Empty until the reveal
    rank_ranges = models.JSONField(default=dict, blank=True)  # Submission id -> [best, worst]

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["benchmark", "setting", "language", "private"], name="one_of_each_table"
            )
        ]

    def __str__(self) -> str:
        return track_name(self.setting, self.language)


class Standing(models.Model):
    """A submission's row in a table. Its rank follows from the rows that are visible."""

    table = models.ForeignKey(Table, models.CASCADE, related_name="standings", db_index=False)
    submission = models.ForeignKey(Submission, models.CASCADE, related_name="standings")
    # The published primary metric, turned so that lower is better and null is last.
    sort_key = models.FloatField()
    submitted_at = models.DateTimeField()  # Breaks ties from within the index
    seeds = models.PositiveIntegerField()
    provisional = models.BooleanField()
    metrics = models.JSONField()  # By metric: mean, sd, low and high, as published
    evidence = models.JSONField(null=True)  # The primary metric's sample, for rank ranges

    class Meta:
        ordering = ["sort_key", "submitted_at", "submission_id"]
        constraints = [
            models.UniqueConstraint(fields=["table", "submission"], name="one_standing_per_table")
        ]
        indexes = [
            models.Index(fields=["table", "sort_key", "submitted_at", "submission"], name="ranking")
        ]

    def __str__(self) -> str:
        return f"{self.submission} in {self.table}"
