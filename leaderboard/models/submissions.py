import uuid

from django.db import models
from django.urls import reverse
from django.utils import timezone

from leaderboard.models.accounts import Team, User
from leaderboard.models.benchmarks import Benchmark, Track
from scoring.benchmarks import cell_key


class SubmissionQuerySet(models.QuerySet["Submission"]):
    def entries(self) -> "SubmissionQuerySet":
        """Real submissions, as opposed to checks."""
        return self.filter(check_only=False)


class Submission(models.Model):
    """One system that a team enters in a benchmark."""

    class Visibility(models.TextChoices):
        PUBLIC = "public"
        ANONYMOUS = "anonymous"
        PRIVATE = "private"

    class Sanction(models.TextChoices):
        HIDDEN = "hidden"
        DISQUALIFIED = "disqualified"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    benchmark = models.ForeignKey(Benchmark, models.PROTECT, related_name="submissions")
    team = models.ForeignKey(Team, models.PROTECT, related_name="submissions")
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    request_key = models.CharField(max_length=100, blank=True)  # Recognises a retried request
    check_only = models.BooleanField(default=False)

    name = models.CharField(max_length=100)
    description = models.TextField(blank=True)
    paper_url = models.URLField(max_length=500, blank=True)
    code_url = models.URLField(max_length=500, blank=True)
    declarations = models.JSONField(default=dict, blank=True)
    deterministic = models.BooleanField(default=False)
    visibility = models.CharField(max_length=10, choices=Visibility, default=Visibility.PUBLIC)
    final = models.BooleanField(default=False)
    withdrawn_at = models.DateTimeField(null=True, blank=True)

    errors = models.JSONField(default=list, blank=True)  # Files that found no place
    more_announced_at = models.DateTimeField(null=True, blank=True)  # Further files are on the way
    charged_at = models.DateTimeField(null=True, blank=True)
    notified_at = models.DateTimeField(null=True, blank=True)

    baseline = models.BooleanField(default=False)
    verified = models.BooleanField(default=False)
    sanction = models.CharField(max_length=12, choices=Sanction, blank=True)
    sanction_reason = models.TextField(blank=True)

    objects = SubmissionQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["created_by", "request_key", "check_only"],
                condition=~models.Q(request_key=""),
                name="one_submission_per_request",
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("submission", args=[self.pk])


class Upload(models.Model):
    """A file as it arrived. A zip is kept whole, and may hold many runs."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="uploads")
    path = models.TextField()
    stored_name = models.CharField(max_length=100)
    size = models.PositiveBigIntegerField()
    checksum = models.CharField(max_length=64)
    arrived_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.path


class Run(models.Model):
    """One prediction file, for one track and one seed."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        SCORING = "scoring"
        SCORED = "scored"
        REJECTED = "rejected"  # The file's fault
        FAILED = "failed"  # Ours
        VALID = "valid"  # The good end of a check

    PENDING = (Status.QUEUED, Status.SCORING)
    # A cell with such a run takes no other file.
    BINDING = (*PENDING, Status.SCORED)

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="runs")
    track = models.ForeignKey(Track, models.PROTECT, related_name="runs")
    seed = models.PositiveBigIntegerField()
    upload = models.ForeignKey(Upload, models.SET_NULL, null=True, related_name="runs")
    member = models.TextField(blank=True)  # Its name within a zip
    path = models.TextField()
    crc32 = models.PositiveBigIntegerField(null=True, blank=True)  # Knows the file, zipped or not
    forerunners = models.JSONField(default=dict, blank=True)  # Rejected in its cell: CRC by path
    read_as = models.CharField(max_length=10, blank=True)
    expected_as = models.CharField(max_length=10, blank=True)  # Any other reading is asked about
    found_as = models.CharField(max_length=10, blank=True)  # How it was read, declared or not
    threshold = models.FloatField(null=True, blank=True)

    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    errors = models.JSONField(default=list, blank=True)
    warnings = models.JSONField(default=list, blank=True)
    question = models.CharField(max_length=10, blank=True)  # The option that would unblock it
    scored_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["submission", "track", "seed"], name="one_run_per_cell")
        ]

    def __str__(self) -> str:
        return f"{self.track}, seed {self.seed}"

    @property
    def cell(self) -> str:
        return cell_key(self.track.setting, self.track.language, self.seed)


class Entrant(models.Model):
    """The one team with which a user enters a benchmark."""

    benchmark = models.ForeignKey(Benchmark, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    team = models.ForeignKey(Team, models.CASCADE, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["benchmark", "user"], name="one_team_per_benchmark")
        ]

    def __str__(self) -> str:
        return f"{self.user} with {self.team}"


class QuotaGrant(models.Model):
    """Quota that an organiser added, for the day on which it was granted."""

    benchmark = models.ForeignKey(Benchmark, models.CASCADE, related_name="+")
    team = models.ForeignKey(Team, models.CASCADE, related_name="+")
    submissions = models.PositiveIntegerField(default=0)
    runs = models.PositiveIntegerField(default=0)
    granted_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.submissions} submissions and {self.runs} runs for {self.team}"
