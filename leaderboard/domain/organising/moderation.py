"""What organisers may do about a submission or a team's quota. All of it is logged."""

from django.db.models import QuerySet

from leaderboard.domain import audit, disclosure
from leaderboard.domain.entries import submissions
from leaderboard.domain.locks import locked
from leaderboard.models import Benchmark, Flag, QuotaGrant, Run, Submission, Team, User
from scoring.errors import Refusal, counted

MOST_GRANTED = 1_000_000
_VERBS = {Submission.Sanction.HIDDEN: "hide", Submission.Sanction.DISQUALIFIED: "disqualify"}


def required_reason(reason: str) -> str:
    if not reason.strip():
        raise Refusal("Give a reason. It goes in the log.")
    return reason.strip()


def sanction(*, by: User, submission: Submission, kind: str, reason: str) -> None:
    """Take a submission off the tables. Its team is shown the reason."""
    disclosure.require_organiser(by, submission.benchmark)
    reason = required_reason(reason)
    with locked(submission.benchmark_id):
        submissions.change(submission, sanction=kind, sanction_reason=reason)
        _log(by, submission, _VERBS[Submission.Sanction(kind)], reason)


def restore(*, by: User, submission: Submission) -> None:
    disclosure.require_organiser(by, submission.benchmark)
    with locked(submission.benchmark_id):
        submissions.change(submission, sanction="", sanction_reason="")
        _log(by, submission, "restore")


def mark(*, by: User, submission: Submission, baseline: bool, verified: bool) -> None:
    disclosure.require_organiser(by, submission.benchmark)
    with locked(submission.benchmark_id):
        submission.refresh_from_db()
        for name, value in {"baseline": baseline, "verified": verified}.items():
            if getattr(submission, name) != value:
                submissions.change(submission, **{name: value})
                _log(by, submission, f"{'mark' if value else 'unmark'} {name}")


def dismiss_flag(*, by: User, flag: Flag) -> None:
    submission = flag.submission
    disclosure.require_organiser(by, submission.benchmark)
    with locked(submission.benchmark_id):
        if submission.flags.filter(pk=flag.pk, dismissed=False).update(dismissed=True):
            _log(by, submission, "dismiss flag", str(flag))


def flagged(benchmark: Benchmark) -> QuerySet[Submission]:
    """The submissions that still wait for an organiser's judgement."""
    open_flags = Flag.objects.filter(dismissed=False).values("submission")
    return benchmark.submissions.filter(pk__in=open_flags, sanction="", withdrawn_at=None)


def grant_quota(*, by: User, benchmark: Benchmark, team: Team, submissions: int, runs: int) -> None:
    """Add to what a team may spend until the next reset."""
    disclosure.require_organiser(by, benchmark)
    if min(submissions, runs) < 0 or not 0 < max(submissions, runs) <= MOST_GRANTED:
        raise Refusal(f"Grant at least one submission or run, and at most {MOST_GRANTED:,}.")
    with locked(benchmark.pk):
        detail = f"{team}: {_grant(benchmark, team, submissions, runs)}"
        audit.record(by=by, benchmark=benchmark, action="grant quota", detail=detail, on=team)


def is_refundable(submission: Submission) -> bool:
    refunded = audit.history(submission).filter(action="refund quota")
    return submission.charged_at is not None and not refunded.exists()


def refund(*, by: User, submission: Submission) -> None:
    """Grant a team, once, what a submission has cost it."""
    disclosure.require_organiser(by, submission.benchmark)
    with locked(submission.benchmark_id) as benchmark:
        if not is_refundable(submission):
            raise Refusal("This submission has cost nothing, or has been refunded already.")
        runs = submission.runs.filter(status=Run.Status.SCORED).count()
        _log(by, submission, "refund quota", _grant(benchmark, submission.team, 1, runs))


def _grant(benchmark: Benchmark, team: Team, submissions: int, runs: int) -> str:
    QuotaGrant.objects.create(benchmark=benchmark, team=team, submissions=submissions, runs=runs)
    return f"{counted(submissions, 'submission')} and {counted(runs, 'run')}"


def _log(by: User, submission: Submission, action: str, remark: str = "") -> None:
    detail = ": ".join(filter(None, [f"{submission}, by {submission.team}", remark]))
    audit.record(by=by, benchmark=submission.benchmark, action=action, detail=detail, on=submission)
