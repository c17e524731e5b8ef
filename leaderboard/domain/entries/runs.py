"""A run's way from queued to its end. Everything here happens under the benchmark's lock."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from leaderboard import storage
from leaderboard.domain import queue
from leaderboard.domain.entries import flags, readings, sample_files
from leaderboard.domain.results import evidence
from leaderboard.models import Job, Run, Score, Submission, TestSet, Upload

# While an entry arrives file by file, its standings wait this long for the next one.
NEXT_FILE_WAIT = timedelta(seconds=30)


@dataclass(frozen=True)
class Outcome:
    """What the scorer made of a run on one test set."""

    errors: Sequence[str] = ()
    question: str = ""
    warnings: Sequence[str] = ()
    fingerprint: str = ""
    read_as: str = ""  # Empty where the values have only one meaning
    # For the public share, then the private one if there is one; none for a check.
    results: Sequence[dict[str, Any]] = field(default_factory=list)


def enqueue(submission: Submission, runs: Sequence[Run]) -> None:
    Run.objects.filter(pk__in=[run.pk for run in runs]).update(
        status=Run.Status.QUEUED, errors=[], question=""
    )
    queue.add_scoring(submission, runs)
    if runs:
        # A refresh that is still waiting for this file will be asked for again when it has ended.
        submission.jobs.waiting().filter(kind=Job.Kind.REFRESH, due_at__gt=timezone.now()).delete()
    settle(submission)


def finish(run: Run, test_set: TestSet, outcome: Outcome) -> None:
    run = Run.objects.select_related("track", "submission__benchmark").get(pk=run.pk)
    track, submission = run.track, run.submission
    if track.test_set_id != test_set.pk:  # The gold was switched meanwhile
        enqueue(submission, [run])
        return
    if doubt := readings.doubt(run, outcome.read_as):
        outcome = Outcome(errors=[doubt], question="as")
    run.errors, run.question, run.found_as = list(outcome.errors), outcome.question, outcome.read_as
    run.warnings = list(dict.fromkeys([*run.warnings, *outcome.warnings]))
    if outcome.errors:
        run.status = Run.Status.REJECTED
    elif submission.check_only:
        run.status = Run.Status.VALID
    else:
        run.status, run.scored_at = Run.Status.SCORED, timezone.now()
        if submission.charged_at is None:
            submission.charged_at = run.scored_at
            submission.save(update_fields=["charged_at"])
        flags.review(store_scores(run, test_set, outcome))
        if track.next_test_set_id:
            job = {"submission": submission, "run": run, "test_set_id": track.next_test_set_id}
            queue.add(Job.Kind.RESCORE, submission.benchmark, [job])
    run.save(update_fields=["status", "errors", "warnings", "question", "found_as", "scored_at"])
    settle(submission)


def fail(run: Run) -> None:
    message = (
        "Scoring failed three times through a fault of the site. It cost no quota. "
        "Send the file again, or ask an organiser to requeue it."
    )
    Run.objects.filter(pk=run.pk).update(status=Run.Status.FAILED, errors=[message])
    settle(Submission.objects.get(pk=run.submission_id))


def store_scores(run: Run, test_set: TestSet, outcome: Outcome) -> Score:
    """Keep a run's scores on a test set, or the reason why it has none. Return the public one."""
    scores = [
        Score(
            run=run,
            test_set=test_set,
            private=bool(share),
            fingerprint=outcome.fingerprint,
            signature=result["signature"],
            items=result["items"],
            metrics=result["metrics"],
            hints=_unless_the_sample(run, test_set, result["hints"]),
            deviations=evidence.pack_leave_out(result["leave_out"]),
        )
        for share, result in enumerate(outcome.results)
    ] or [Score(run=run, test_set=test_set, errors=list(outcome.errors))]
    Score.objects.bulk_create(scores, ignore_conflicts=True)
    return scores[0]


def _unless_the_sample(run: Run, test_set: TestSet, hints: list[str]) -> list[str]:
    """Hints guess why a result is at chance, and the sample is meant to be."""
    is_sample = hints and run.upload and run.upload.checksum == sample_files.checksum(test_set)
    return [] if is_sample else hints


def settle(submission: Submission) -> None:
    """Once no run is pending, refresh the standings of the whole entry together."""
    if submission.check_only or submission.runs.filter(status__in=Run.PENDING).exists():
        return
    announced = submission.more_announced_at
    queue.add_refresh(submission, new_scores=True, due_at=announced and announced + NEXT_FILE_WAIT)


def drop_uploads(uploads: QuerySet[Upload]) -> None:
    dropped = dict(uploads.values_list("pk", "stored_name"))
    Upload.objects.filter(pk__in=dropped).delete()
    for name in dropped.values():
        transaction.on_commit(partial(storage.discard, name))
