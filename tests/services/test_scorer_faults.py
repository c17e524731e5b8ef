"""A file can end the real scoring child, but never the worker, and never waits for good."""

import errno
import signal
import sys

import psutil
import pytest
from django.utils import timezone

from leaderboard import storage
from leaderboard.jobs import child, runner, sandbox
from leaderboard.models import Job
from tests.support.builders import drain, grid, submit, upload


def signal_each_child(monkeypatch, number):
    send = sandbox._Child.send

    def signal_and_send(self, request):
        self.process.send_signal(number)
        send(self, request)

    monkeypatch.setattr(sandbox._Child, "send", signal_and_send)


def drain_again_and_again(times):
    for _ in range(times):
        Job.objects.update(due_at=timezone.now())
        drain()


def test_a_file_that_always_kills_the_child_fails_for_free(ranking, participant, monkeypatch):
    signal_each_child(monkeypatch, signal.SIGKILL)
    doomed = submit(participant, ranking, grid(1))
    monkeypatch.undo()

    assert (doomed.runs.get().status, doomed.charged_at) == ("failed", None)
    assert Job.objects.get().last_error == "The scorer ended with status -9."
    assert submit(participant, ranking, grid(1)).runs.get().status == "scored"


def test_a_child_that_hangs_is_ended(ranking, participant, monkeypatch, settings):
    settings.MAX_SCORING_SECONDS = 1
    signal_each_child(monkeypatch, signal.SIGSTOP)
    hung = sandbox._idle[-1].process

    run = submit(participant, ranking, grid(1)).runs.get()

    assert run.status == "rejected"
    assert "limit of 1 second" in run.errors[0]
    assert hung.returncode == -signal.SIGKILL


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the limit on memory")
def test_a_file_that_needs_too_much_memory_is_rejected(ranking, participant, settings):
    files = {"swh_zs_mono.json": b"[" + b"[1,2]," * 3_000_000 + b"[1,2]]"}
    while sandbox._idle:  # They have memory to spare from earlier work
        sandbox._idle.pop().stop()
    submit(participant, ranking, grid(1))
    at_rest = psutil.Process(sandbox._idle[0].process.pid).memory_info().data
    usual, settings.MAX_SCORING_BYTES = settings.MAX_SCORING_BYTES, at_rest + 1024**2

    run = submit(participant, ranking, files).runs.get()
    settings.MAX_SCORING_BYTES = usual

    assert run.status == "rejected"
    assert "MB of memory" in run.errors[0]
    assert submit(participant, ranking, grid(1)).runs.get().status == "scored"


@pytest.mark.parametrize(
    ("error", "verdict"),
    [
        (OSError(errno.ENOSPC, "full"), "outage"),
        (OSError(errno.EINVAL, "a seek before the start"), "crash"),
        (OSError("Invalid data stream"), "crash"),
        (OSError(errno.ENOMEM, "no mapping"), "exceeded"),
        (KeyError("a secret label"), "crash"),
    ],
)
def test_only_a_disks_fault_is_an_outage(error, verdict):
    with pytest.raises(type(error)) as raised:
        raise error

    reply = child._failure(raised.value)

    assert list(reply) == [verdict]
    assert "secret" not in str(reply)


def test_a_run_whose_file_is_gone_for_good_fails_in_the_end(ranking, participant):
    submission = upload(participant, ranking, grid(1))
    storage.discard(submission.uploads.get().stored_name)

    drain_again_and_again(runner.MAX_INTERRUPTIONS)

    assert submission.runs.get().status == "failed"


def test_a_run_outwaits_a_storage_that_is_gone_for_long(ranking, participant, settings, tmp_path):
    submission = upload(participant, ranking, grid(1))
    (tmp_path / "not-a-folder").touch()
    usual, settings.MEDIA_ROOT = settings.MEDIA_ROOT, tmp_path / "not-a-folder"

    drain_again_and_again(runner.MAX_INTERRUPTIONS + 1)
    assert submission.runs.get().status == "queued"

    settings.MEDIA_ROOT = usual
    drain_again_and_again(1)
    assert submission.runs.get().status == "scored"


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_bytes(b"")])
def test_damaged_compiled_gold_is_compiled_again(ranking, participant, damage):
    for path in storage.compiled_folder().glob("*/values.npy"):
        damage(path)

    assert submit(participant, ranking, grid(1)).runs.get().status == "scored"
