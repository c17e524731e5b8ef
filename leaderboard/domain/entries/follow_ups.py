"""Puts files that are stored already in the queue again, so that nobody uploads twice."""

from collections.abc import Collection

from django.utils import timezone

from leaderboard.domain import disclosure
from leaderboard.domain.entries import deliveries, uploads
from leaderboard.domain.locks import locked
from leaderboard.models import Run, Submission, User
from scoring.errors import Refusal


def answer(
    *,
    by: User,
    submission: Submission,
    read_as: str = "",
    threshold: float | None = None,
    cells: Collection[str] | None = None,
) -> None:
    """Say how to read the files that were ambiguous: all of them, or those in these cells."""
    deliveries.require_reading(read_as, threshold)
    with locked(submission.benchmark_id):
        submission = Submission.objects.get(pk=submission.pk)
        uploads.admit(by, submission, timezone.now())
        asking = submission.runs.filter(status=Run.Status.REJECTED, upload__isnull=False)
        if cells is not None:
            chosen = [run.pk for run in asking.select_related("track") if run.cell in cells]
            asking = asking.filter(pk__in=chosen)
        answered: list[Run] = []
        if read_as:
            answered += asking.filter(question="as")
            asking.filter(question="as").update(read_as=read_as)
        if threshold is not None:
            answered += asking.filter(question="threshold")
            asking.filter(question="threshold").update(threshold=threshold)
        if not answered:
            raise Refusal("No file of this submission waits for that answer.")
        uploads.enqueue(by, submission, answered)


def enter_check(*, by: User, submission: Submission) -> None:
    """Turn a check into a submission, made now. Its valid files are scored, and cost quota."""
    disclosure.require_member(by, submission.team)
    with locked(submission.benchmark_id):
        submission = Submission.objects.get(pk=submission.pk)
        if not submission.check_only:
            return  # A second click
        if submission.runs.filter(status__in=Run.PENDING).exists():
            raise Refusal("Some files are still being checked. Enter them once that has ended.")
        submission.check_only, submission.request_key = False, ""
        submission.created_at, submission.more_announced_at = timezone.now(), None
        uploads.admit(by, submission, submission.created_at)
        submission.save()
        valid = list(submission.runs.filter(status=Run.Status.VALID))
        if not valid:
            raise Refusal("No file passed the check, so there is nothing to enter.")
        uploads.enqueue(by, submission, valid)
