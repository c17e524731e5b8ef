"""The status that a run or a submission is shown in, which is more than its rows say."""

from collections import Counter
from collections.abc import Mapping, Sequence
from uuid import UUID

from django.db.models import F

from leaderboard.domain import disclosure, queue
from leaderboard.models import Job, Run, Score, Submission
from leaderboard.models.jobs import JobQuerySet


def of_run(status: str, outdated: bool) -> str:
    return Run.Status.REJECTED.value if outdated else status


def of_submission(statuses: set[str], *, being_ranked: bool) -> str:
    """A submission's status, from its runs'. It is `scored` only once the tables show it."""
    Status = Run.Status
    if Status.QUEUED in statuses and statuses <= {Status.QUEUED, Status.REJECTED}:
        return Status.QUEUED.value
    if statuses & set(Run.PENDING) or (being_ranked and Status.SCORED in statuses):
        return Status.SCORING.value
    ends = (Status.SCORED, Status.VALID, Status.FAILED)
    return next((status.value for status in ends if status in statuses), Status.REJECTED.value)


def run_counts(submissions: Sequence[Submission]) -> dict[UUID, dict[str, int]]:
    """For each submission, the number of its runs in each status that occurs."""
    counts: dict[UUID, Counter[str]] = {each.pk: Counter() for each in submissions}
    runs, outdated = Run.objects.filter(submission__in=submissions), outdated_runs(submissions)
    for pk, submission, status in runs.values_list("pk", "submission", "status"):
        counts[submission][of_run(status, pk in outdated)] += 1
    return {pk: in_order(own) for pk, own in counts.items()}


def outdated_runs(submissions: Sequence[Submission]) -> set[int]:
    """The runs that were scored, and do not fit the live test set."""
    misfits = Score.objects.misfits().filter(
        disclosure.ON_LIVE_TEST_SET, run__submission__in=submissions, run__status=Run.Status.SCORED
    )
    return set(misfits.values_list("run", flat=True))


def ranking_jobs(jobs: JobQuerySet) -> JobQuerySet:
    """Those that stand between a scored run and the tables."""
    # A run that was scored just before a switch has no live score for a moment.
    catching_up = jobs.owed().filter(kind=Job.Kind.RESCORE, test_set=F("run__track__test_set"))
    return queue.refreshes(jobs.owed(), new_scores=True) | catching_up


def in_order(counts: Mapping[str, int]) -> dict[str, int]:
    return {status: counts[status] for status in Run.Status.values if status in counts}
