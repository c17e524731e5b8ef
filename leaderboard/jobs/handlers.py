"""What each kind of job does.

A handler does the slow part, outside any transaction, and returns the quick part: a function that
the runner calls under the benchmark's lock, if the attempt still holds the job.
"""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from django.conf import settings
from django.core.mail import EmailMessage

from leaderboard.domain.entries import notices, runs
from leaderboard.domain.gold import lost_files, switching, test_sets, upgrades
from leaderboard.domain.organising import finals
from leaderboard.domain.results import snapshots, standings
from leaderboard.jobs import child_calls
from leaderboard.models import Job

Store = Callable[[], None]
T = TypeVar("T")


def prepare(job: Job) -> Store:
    return _HANDLERS[job.kind](job)


def give_up(job: Job) -> None:
    """Tell those who wait for a job that it has failed."""
    if job.kind == Job.Kind.SCORE:
        runs.fail(_given(job.run))
    elif job.kind == Job.Kind.READ_GOLD:
        errors = [f"Reading the file failed three times. {job.last_error}".strip()]
        test_sets.record_reading(_given(job.test_set), {"errors": errors})


def _score(job: Job) -> Store:
    run = _given(job.run)
    test_set = _given(run.track.test_set)
    outcome = child_calls.score(run, test_set, check_only=run.submission.check_only)
    return partial(runs.finish, run, test_set, outcome)


def _rescore(job: Job) -> Store:
    run, test_set = _given(job.run), _given(job.test_set)
    outcome = child_calls.score(run, test_set, check_only=False)
    return partial(switching.finish_rescoring, run, test_set, outcome)


def _read_gold(job: Job) -> Store:
    test_set = _given(job.test_set)
    found = child_calls.read_gold(test_set)
    lost_files.put_back(test_set, sample=found.get("sample_stored_name", ""))
    return partial(test_sets.record_reading, test_set, found)


def _refresh(job: Job) -> Store:
    submission = _given(job.submission)
    plan = upgrades.without_paused_tables(standings.plan_refresh(submission))

    def store() -> None:
        standings.store(plan)
        notices.notify_if_finished(submission)

    return store


def _rebuild(job: Job) -> Store:
    plan = upgrades.without_paused_tables(standings.plan_rebuild(job.benchmark))
    return partial(standings.store, plan)


def _switch(job: Job) -> Store:
    test_set = _given(job.test_set)
    latest_planned = switching.latest_score(test_set)
    plan = standings.plan_rebuild(job.benchmark, switching_to=test_set)
    plan = upgrades.without_paused_tables(plan, switching_to=test_set)
    return partial(switching.complete_switch, test_set, plan, latest_planned)


def _reveal(job: Job) -> Store:
    if not finals.results_are_in(job.benchmark):
        return partial(finals.postpone_reveal, job)
    picked = finals.pick(job.benchmark)
    return partial(
        finals.complete_reveal, job, picked, standings.plan_reveal(job.benchmark, picked)
    )


def _snapshot(job: Job) -> Store:
    snapshot = job.benchmark.snapshots.get(pk=job.payload["snapshot"])
    return partial(snapshots.complete, snapshot, snapshots.copy_tables(snapshot))


def _mail(job: Job) -> Store:
    subject = settings.ACCOUNT_EMAIL_SUBJECT_PREFIX + job.payload["subject"]
    EmailMessage(subject, job.payload["body"], to=job.payload["to"]).send()
    return lambda: None


def _given(value: T | None) -> T:
    if value is None:
        raise LookupError("A job lacks the row that it is about.")
    return value


_HANDLERS: dict[str, Callable[[Job], Store]] = {
    Job.Kind.SCORE: _score,
    Job.Kind.RESCORE: _rescore,
    Job.Kind.READ_GOLD: _read_gold,
    Job.Kind.REFRESH: _refresh,
    Job.Kind.REBUILD: _rebuild,
    Job.Kind.SWITCH: _switch,
    Job.Kind.REVEAL: _reveal,
    Job.Kind.SNAPSHOT: _snapshot,
    Job.Kind.MAIL: _mail,
}
