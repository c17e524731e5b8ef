"""Whose fault a run's end is: the file's, ours, or nobody's."""

import signal

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from leaderboard.domain.entries import quotas, reports
from leaderboard.jobs import child_calls, runner, sandbox
from leaderboard.models import Job
from tests.support.builders import drain, grid, submit, upload


def crash_scorer(monkeypatch, times):
    real, crashes = child_calls.score, iter(range(times))

    def score(*arguments, **options):
        if next(crashes, None) is not None:
            raise sandbox.Crash("The scorer ended with status -11.")
        return real(*arguments, **options)

    monkeypatch.setattr(child_calls, "score", score)


@pytest.mark.parametrize(("crashes", "status", "left"), [(2, "scored", 4), (3, "failed", 5)])
def test_three_crashes_fail_a_run_for_free(
    ranking, participant, monkeypatch, crashes, status, left
):
    crash_scorer(monkeypatch, crashes)

    submission = submit(participant, ranking, grid(1))

    assert reports.report(submission, insider=True).status == status
    assert quotas.allowance(submission.team, ranking).submissions_left == left


def test_a_bad_file_is_rejected_with_its_reason(ranking, participant):
    submission = submit(participant, ranking, {"swh_zs_mono.txt": b"9001 [1,2]\n"})

    run = submission.runs.get()
    assert run.status == "rejected"
    assert "9001" in " ".join(run.errors)
    assert submission.charged_at is None


def test_a_run_waits_out_a_storage_outage(ranking, participant):
    submission = upload(participant, ranking, grid(1))
    name = submission.uploads.get().stored_name
    with default_storage.open(name) as file:
        kept = file.read()
    default_storage.delete(name)

    for _ in range(runner.MAX_CRASHES + 1):
        drain()
        Job.objects.update(due_at=timezone.now())
    assert submission.runs.get().status == "queued"

    with default_storage.open(name, "wb") as file:
        file.write(kept)
    drain()
    assert submission.runs.get().status == "scored"


def test_a_file_that_takes_too_long_is_rejected_and_the_next_is_scored(
    ranking, participant, settings
):
    sandbox.warm_up()
    sandbox._idle[-1].process.send_signal(signal.SIGSTOP)  # A quick one could beat any deadline
    usual, settings.MAX_SCORING_SECONDS = settings.MAX_SCORING_SECONDS, 0
    slow = submit(participant, ranking, grid(1)).runs.get()
    settings.MAX_SCORING_SECONDS = usual

    assert slow.status == "rejected"
    assert "limit of 0 seconds" in slow.errors[0]
    assert submit(participant, ranking, grid(1)).runs.get().status == "scored"
