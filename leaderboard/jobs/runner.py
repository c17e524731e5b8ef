"""Claims jobs, performs them, and stores each result exactly once."""

import logging
import time

from django.db import connection
from django.db.models import Exists, Q, QuerySet
from django.utils import timezone

from leaderboard.domain.locks import locked
from leaderboard.jobs import handlers, leases, setbacks
from leaderboard.jobs.setbacks import Setback
from leaderboard.models import Job, Run
from leaderboard.models.jobs import JobQuerySet

MAX_CRASHES = 3
MAX_INTERRUPTIONS = 10

logger = logging.getLogger(__name__)


def work_once(jobs: JobQuerySet | None = None) -> bool:
    """Perform the next due job, of all or of the given ones. False if none was due."""
    for abandoned in leases.expired():
        _set_back(abandoned, setbacks.WORKER_STOPPED, leases.expired())
    job = leases.claim(_without_hopeless_mail(Job.objects.all() if jobs is None else jobs))
    if job:
        perform(job)
    return job is not None


def see_through(jobs: JobQuerySet) -> None:
    """Return once none of these jobs is owed, working on them beside any running workers."""
    while jobs.owed().exists():
        if not work_once(jobs):
            time.sleep(0.1)


def perform(job: Job) -> None:
    started = time.monotonic()
    try:
        with leases.renewed(job):
            store_result = handlers.prepare(job)
            with locked(job.benchmark_id):
                # An attempt that lost its lease deletes nothing here, and so stores nothing.
                if holds := leases.held(job).delete()[0]:
                    store_result()
    except Exception as error:
        if not connection.in_atomic_block:
            connection.close()  # It may be dead. The next query opens another
        setback = setbacks.judge(job, error)
        if setback.counts_as == "crash":
            logger.exception("job crashed", extra=_facts(job))
        _set_back(job, setback, Job.objects.all())
    else:
        took = {"ms": round(1000 * (time.monotonic() - started))}
        logger.info("job done" if holds else "job overtaken", extra=_facts(job) | took)


def _without_hopeless_mail(jobs: JobQuerySet) -> JobQuerySet:
    """While one mail waits for its server, all do: each would keep a worker from scoring."""
    waits = Job.objects.filter(
        kind=Job.Kind.MAIL, last_error=setbacks.MAIL_SERVER_DOWN.reason, due_at__gt=timezone.now()
    )
    return jobs.filter(~Q(kind=Job.Kind.MAIL) | ~Exists(waits))


def _set_back(job: Job, setback: Setback, among: QuerySet[Job]) -> None:
    crashes = job.crashes + (setback.counts_as == "crash")
    interruptions = job.interruptions + (setback.counts_as == "interruption")
    failed = (
        setback.counts_as == "end" or crashes >= MAX_CRASHES or interruptions >= MAX_INTERRUPTIONS
    )
    with locked(job.benchmark_id):
        released = (leases.held(job) & among).update(
            leased_until=None,
            due_at=timezone.now() + setback.wait if setback.wait else job.due_at,
            crashes=crashes,
            interruptions=interruptions,
            failed=failed,
            last_error=setback.reason,
        )
        if not released:
            return
        if job.kind == Job.Kind.SCORE and job.run_id:
            Run.objects.filter(pk=job.run_id).update(status=Run.Status.QUEUED)
        if failed:
            job.last_error = setback.reason
            handlers.give_up(job)
    outcome = "failed" if failed else "put back"
    logger.warning("job %s: %s", outcome, setback.reason, extra=_facts(job))


def _facts(job: Job) -> dict[str, object]:
    return {"job": job.pk, "kind": job.kind, "attempt": job.attempt, "run": job.run_id}
