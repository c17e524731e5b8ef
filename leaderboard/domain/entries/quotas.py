"""Every scored run is a question put to the hidden labels, so a team has only so many a day.

Pending runs hold their share of the quota, and are charged once scored. So concurrent uploads
cannot overspend, while rejections and our own failures are free.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.core.cache import cache
from django.db.models import Count, Exists, OuterRef, Q, Sum
from django.utils import timezone

from leaderboard.models import Benchmark, QuotaGrant, Run, Submission, Team, Upload, User
from scoring.benchmarks import track_name
from scoring.errors import Refusal, counted
from scoring.files.limits import size_text

CHECKS_PER_HOUR = 30
CHECKED_FILES_PER_HOUR = 2000


class QuotaExceeded(Refusal):
    """The same request may succeed later: from the instant `until`, where that is known."""

    def __init__(self, problem: str, *, until: datetime | None = None) -> None:
        super().__init__(problem)
        self.until = until


@dataclass(frozen=True)
class Allowance:
    team: str
    submissions_left: int
    submissions_per_day: int
    runs_left: int
    runs_per_day: int
    seeds_per_track: int
    resets_at: datetime


def allowance(team: Team, benchmark: Benchmark) -> Allowance:
    quota = benchmark.definition.quota
    submissions, runs = _balance(team, benchmark)
    return Allowance(
        team=team.name,
        submissions_left=max(submissions, 0),
        submissions_per_day=quota.submissions_per_day,
        runs_left=max(runs, 0),
        runs_per_day=quota.runs_per_day,
        seeds_per_track=quota.seeds_per_track,
        resets_at=_next_midnight(),
    )


def enforce(submission: Submission, *, new_runs: int) -> None:
    """Refuse runs that were just queued, under the benchmark's lock, if they overspend."""
    cells = submission.runs.filter(status__in=Run.BINDING)
    enforce_seeds(submission.benchmark, cells.values_list("track__language", "track__setting"))
    if submission.check_only:
        _enforce_checked_files(submission, new_runs)
    elif new_runs:
        submissions, runs = _balance(submission.team, submission.benchmark)
        no_submission_left = submissions < 0 and submission.charged_at is None
        _refuse_if_short(no_submission_left, needed=new_runs, left=runs + new_runs)


def foresee(team: Team, benchmark: Benchmark, *, new_runs: int, is_new: bool) -> None:
    """Refuse before the upload what `enforce` would refuse halfway through it."""
    submissions, runs = _balance(team, benchmark)
    _refuse_if_short(is_new and submissions < 1, needed=new_runs, left=runs)


def enforce_seeds(benchmark: Benchmark, tracks: Iterable[tuple[str, str]]) -> None:
    """`tracks` has the language and setting of each of a submission's runs."""
    limit = benchmark.definition.quota.seeds_per_track
    for (language, setting), seeds in Counter(tracks).items():
        if seeds > limit:
            track = track_name(setting, language)
            raise Refusal(
                f"A track takes {limit} seeds, and {track} would have {seeds}. "
                "Leave some out, and send the rest again."
            )


def enforce_checks(user: User) -> None:
    hour = timedelta(hours=1)
    checks = Submission.objects.filter(
        created_by=user, check_only=True, created_at__gt=timezone.now() - hour
    )
    starts = sorted(checks.values_list("created_at", flat=True))
    if len(starts) >= CHECKS_PER_HOUR:
        raise QuotaExceeded(
            f"You may start {CHECKS_PER_HOUR} checks an hour. Try again later.",
            until=starts[-CHECKS_PER_HOUR] + hour,
        )


def enforce_waiting_bytes(team: Team) -> None:
    uploads = Upload.objects.filter(submission__team=team)
    runs = Run.objects.filter(upload=OuterRef("pk"))
    waiting = uploads.filter(
        Exists(runs.filter(status__in=Run.PENDING)) | ~Exists(runs.filter(status=Run.Status.SCORED))
    )
    if waiting.aggregate(size=Sum("size", default=0))["size"] > settings.MAX_WAITING_BYTES:
        raise QuotaExceeded(
            f"A team may have {size_text(settings.MAX_WAITING_BYTES)} of files that are not "
            "scored. Wait for the queue, or withdraw checks and rejected submissions."
        )


def _enforce_checked_files(check: Submission, files: int) -> None:
    """Counted in the cache, because a check's runs are deleted when they are sent again."""
    hour = timezone.now().replace(minute=0, second=0, microsecond=0)
    key = f"checked-files:{check.created_by_id}:{hour:%d-%H}"
    checked = cache.get(key, 0) + files
    if checked > CHECKED_FILES_PER_HOUR:
        raise QuotaExceeded(
            f"You may check {CHECKED_FILES_PER_HOUR:,} files an hour. Try again later.",
            until=hour + timedelta(hours=1),
        )
    cache.set(key, checked, 3600)


def _refuse_if_short(no_submission_left: bool, *, needed: int, left: int) -> None:
    if no_submission_left:
        problem = "Your team has no submission left today."
    elif needed > max(left, 0):
        problem = (
            f"This needs {counted(needed, 'run')}, and today your team has {max(left, 0)} left."
        )
    else:
        return
    advice = "The quota resets at midnight UTC, and checking files is free."
    raise QuotaExceeded(f"{problem} {advice}", until=_next_midnight())


def _balance(team: Team, benchmark: Benchmark) -> tuple[int, int]:
    """The submissions and runs that are left today; below zero where overspent."""
    today = _midnight()
    quota = benchmark.definition.quota
    pending = Q(runs__status__in=Run.PENDING)
    used = (
        Submission.objects.entries()
        .filter(team=team, benchmark=benchmark)
        .aggregate(
            submissions=Count(
                "pk", distinct=True, filter=Q(charged_at__gte=today) | pending & Q(charged_at=None)
            ),
            run_count=Count("runs", filter=Q(runs__scored_at__gte=today) | pending),
        )
    )
    granted = QuotaGrant.objects.filter(
        team=team, benchmark=benchmark, granted_at__gte=today
    ).aggregate(more=Sum("submissions", default=0), more_runs=Sum("runs", default=0))
    return (
        quota.submissions_per_day + granted["more"] - used["submissions"],
        quota.runs_per_day + granted["more_runs"] - used["run_count"],
    )


def _midnight() -> datetime:
    return timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)


def _next_midnight() -> datetime:
    return _midnight() + timedelta(days=1)
