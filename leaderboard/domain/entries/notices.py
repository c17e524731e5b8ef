"""Tells a team, once, that its entry has finished."""

from django.db.models import Q
from django.utils import timezone

from leaderboard.domain import mail
from leaderboard.domain.entries import reports
from leaderboard.models import Run, Submission


def notify_if_finished(submission: Submission) -> None:
    """Call it under the benchmark's lock, after the standings are stored."""
    unannounced = Submission.objects.filter(
        pk=submission.pk, notified_at=None, more_announced_at=None, withdrawn_at=None
    )
    # A file that waits for an answer has not finished either.
    if submission.runs.filter(Q(status__in=Run.PENDING) | ~Q(question="")).exists():
        return
    if unannounced.update(notified_at=timezone.now()):
        context = {"submission": reports.report(submission, insider=True)}
        mail.send_to_team(submission.team, submission.benchmark, "finished", context)
