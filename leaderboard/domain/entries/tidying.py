"""Clears what was abandoned. The file of a scored run is kept for good, for rescoring."""

from datetime import timedelta

from django.db.models import Max
from django.utils import timezone

from leaderboard.domain.entries import runs, uploads
from leaderboard.domain.locks import locked
from leaderboard.models import Benchmark, Run, Upload

ANNOUNCED_FILES_WAIT = timedelta(hours=1)
CHECKS_KEPT = timedelta(days=1)
REJECTED_FILES_KEPT = timedelta(days=7)


def tidy() -> None:
    for benchmark_id in Benchmark.objects.values_list("pk", flat=True):
        with locked(benchmark_id) as benchmark:
            _stop_waiting_for_files(benchmark)
            _drop_old_checks(benchmark)
            _drop_rejected_files(benchmark)


def _stop_waiting_for_files(benchmark: Benchmark) -> None:
    long_ago = timezone.now() - ANNOUNCED_FILES_WAIT
    for submission in benchmark.submissions.filter(more_announced_at__lt=long_ago):
        uploads.stop_waiting(submission)


def _drop_old_checks(benchmark: Benchmark) -> None:
    checks = benchmark.submissions.filter(check_only=True).annotate(
        latest=Max("uploads__arrived_at", default=timezone.now() - 2 * CHECKS_KEPT)
    )
    for check in checks.filter(latest__lt=timezone.now() - CHECKS_KEPT):
        runs.drop_uploads(check.uploads.all())
        check.delete()


def _drop_rejected_files(benchmark: Benchmark) -> None:
    old = Upload.objects.filter(
        submission__benchmark=benchmark, arrived_at__lt=timezone.now() - REJECTED_FILES_KEPT
    )
    runs.drop_uploads(old.exclude(runs__status__in=[*Run.BINDING, Run.Status.FAILED]))
