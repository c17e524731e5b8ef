"""Jobs that crashed three times wait for an organiser, who requeues or drops them."""

from collections import Counter

from django.db.models import QuerySet

from leaderboard.domain import audit, disclosure, queue
from leaderboard.domain.entries import runs
from leaderboard.domain.gold import switching
from leaderboard.domain.gold.notices import NOT_RESCORED
from leaderboard.domain.locks import locked
from leaderboard.models import Benchmark, Job, TestSet, User
from scoring.errors import Refusal

# The tables would be wrong without the other kinds, so those can only be requeued.
DROPPABLE = (Job.Kind.SCORE, Job.Kind.RESCORE, Job.Kind.READ_GOLD, Job.Kind.MAIL)


def requeue(*, by: User, benchmark: Benchmark, jobs: QuerySet[Job]) -> int:
    """Give the failed ones among these jobs three new attempts. Return how many there were."""
    disclosure.require_organiser(by, benchmark)
    with locked(benchmark.pk):
        failed = list(jobs.filter(benchmark=benchmark, failed=True))
        if not failed:
            raise Refusal("No failed job is left to requeue.")
        for job in failed:
            job.delete()
            _queue_again(job)
        kinds = Counter(job.kind for job in failed)
        detail = ", ".join(f"{count} {kind}" for kind, count in kinds.items())
        audit.record(by=by, benchmark=benchmark, action="requeue", detail=detail)
    return len(failed)


def drop(*, by: User, job: Job) -> None:
    """Give up on a failed job. A run that cannot be rescored then counts as one that misfits."""
    disclosure.require_organiser(by, job.benchmark)
    with locked(job.benchmark_id) as benchmark:
        if not benchmark.jobs.filter(pk=job.pk, failed=True, kind__in=DROPPABLE).delete()[0]:
            raise Refusal("This job cannot be dropped: it has not failed, or the tables need it.")
        if job.kind == Job.Kind.RESCORE and job.run and job.test_set:
            switching.finish_rescoring(job.run, job.test_set, runs.Outcome(errors=[NOT_RESCORED]))
        detail = "; ".join(str(part) for part in (job, job.submission, job.run) if part)
        audit.record(by=by, benchmark=benchmark, action="drop job", detail=detail)


def _queue_again(job: Job) -> None:
    if job.kind == Job.Kind.SCORE and job.submission and job.run:
        runs.enqueue(job.submission, [job.run])
        return
    if job.kind == Job.Kind.READ_GOLD:
        unread = {"status": TestSet.Status.READING, "errors": [], "progress": 0}
        TestSet.objects.filter(pk=job.test_set_id or 0).update(**unread)
    kept = ("submission_id", "run_id", "test_set_id", "payload")
    queue.add(job.kind, job.benchmark, [{name: getattr(job, name) for name in kept}])
