"""An organiser verifies a submission as it stood. The mark lapses when that changes."""

from leaderboard.domain import audit
from leaderboard.domain.locks import mark_changed
from leaderboard.models import Submission, User

CLAIMS = ("declarations", "deterministic", "paper_url", "code_url")


def lapse(*, by: User, submission: Submission, reason: str) -> None:
    """Call it under the benchmark's lock."""
    if Submission.objects.filter(pk=submission.pk, verified=True).update(verified=False):
        audit.record(
            by=by,
            benchmark=submission.benchmark,
            action="verification lapsed",
            detail=f"{submission}: {reason}",
            on=submission,
        )
        mark_changed(submission.benchmark_id)
