"""Puts files that are stored already in the queue again, so that nobody uploads twice."""

from collections.abc import Collection

from django.db.models import Q
from django.utils import timezone

from leaderboard.domain import disclosure
from leaderboard.domain.entries import deliveries, submissions, uploads
from leaderboard.domain.locks import locked
from leaderboard.models import Run, Submission, User
from scoring.benchmarks.paths import ABOUT_THE_PATH
from scoring.errors import Refusal, listing


def answer(
    *,
    by: User,
    submission: Submission,
    read_as: str = "",
    threshold: float | None = None,
    cells: Collection[str] | None = None,
) -> None:
    """Say how to read the files that were ambiguous: all of them, or those in these cells.

    In a check, naming a cell also changes the reading that it had.
    """
    deliveries.require_reading(read_as, threshold)
    with locked(submission.benchmark_id):
        submission = Submission.objects.get(pk=submission.pk)
        uploads.admit(by, submission, timezone.now())
        stored = submission.runs.filter(upload__isnull=False).exclude(status__in=Run.BINDING)
        if cells is not None:
            _require_cells(submission, cells)
            chosen = [run.pk for run in stored.select_related("track") if run.cell in cells]
            stored = stored.filter(pk__in=chosen)
        stored = stored.exclude(crc32=None)  # Rejected unread, as one of two for a cell is
        corrects = submission.check_only and cells is not None
        answered: list[Run] = []
        if read_as:
            asking = stored.filter(
                Q(question="as") | (~Q(read_as="", found_as="") if corrects else Q())
            )
            answered += asking
            asking.update(read_as=read_as)
        if threshold is not None:
            given = Q(threshold__isnull=False) if corrects else Q()
            asking = stored.filter(Q(question="threshold") | given)
            answered += [run for run in asking if run not in answered]
            asking.update(threshold=threshold)
        if not answered:
            raise Refusal(
                "No file of this submission waits for that answer."
                + " To change a reading, name its cells." * submission.check_only
            )
        for run in answered:
            run.warnings = [each for each in run.warnings if each.startswith(ABOUT_THE_PATH)]
        Run.objects.bulk_update(answered, ["warnings"])
        uploads.enqueue(by, submission, answered)


def _require_cells(submission: Submission, cells: Collection[str]) -> None:
    own = [run.cell for run in submission.runs.select_related("track")]
    if unknown := sorted({*cells} - {*own}):
        raise Refusal(f"This submission has no cell {listing(unknown)}. It has {listing(own)}.")


def enter_check(*, by: User, submission: Submission) -> None:
    """Turn a check into a submission, made now. Its valid files are scored, and cost quota."""
    disclosure.require_member(by, submission.team)
    with locked(submission.benchmark_id):
        submission = Submission.objects.get(pk=submission.pk)
        if not submission.check_only:
            return  # A second click
        if submission.runs.filter(status__in=Run.PENDING).exists():
            raise Refusal("Some files are still being checked. Enter them once that has ended.")
        submissions.require_no_unmasking(submission)
        submission.check_only = False
        if uploads.started_by(submission.created_by, submission.request_key, check_only=False):
            submission.request_key = ""  # It stays with the submission that was made first
        submission.created_at, submission.more_announced_at = timezone.now(), None
        uploads.admit(by, submission, submission.created_at)
        submission.save()
        valid = list(submission.runs.filter(status=Run.Status.VALID))
        if not valid:
            raise Refusal("No file passed the check, so there is nothing to enter.")
        uploads.enqueue(by, submission, valid)
