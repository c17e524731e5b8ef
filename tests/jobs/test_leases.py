"""One attempt at a time holds a job, and only that attempt's result is stored."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.db import connection
from django.utils import timezone

from leaderboard.domain import queue
from leaderboard.jobs import leases, runner
from leaderboard.models import Job, Run, Score
from tests.support.builders import drain, grid, submit, upload


def expire_leases():
    Job.objects.exclude(leased_until=None).update(
        leased_until=timezone.now() - timedelta(seconds=1)
    )


def test_an_upload_is_only_queued(ranking, participant):
    submission = upload(participant, ranking, grid(1))

    assert submission.runs.get().status == "queued"
    assert not Score.objects.exists()


def test_a_claimed_job_is_not_claimed_again(ranking, participant):
    upload(participant, ranking, grid(1))

    assert leases.claim(Job.objects.all()).run.status == "scoring"
    assert not runner.work_once()


def test_a_dead_workers_run_is_scored_once_its_lease_has_expired(ranking, participant):
    submission = upload(participant, ranking, grid(1))
    leases.claim(Job.objects.all())
    expire_leases()

    drain()

    assert submission.runs.get().status == "scored"
    assert not Job.objects.exists()


def test_an_attempt_that_lost_its_lease_stores_nothing(ranking, participant):
    upload(participant, ranking, grid(1))
    slow = leases.claim(Job.objects.all())
    expire_leases()
    runner.work_once(Job.objects.none())
    successor = leases.claim(Job.objects.all())

    runner.perform(slow)
    assert (Run.objects.get().status, Score.objects.count()) == ("scoring", 0)

    runner.perform(successor)
    assert (Run.objects.get().status, Score.objects.count()) == ("scored", 1)


def test_an_attempt_stores_nothing_once_its_job_waits_again(ranking, participant):
    upload(participant, ranking, grid(1))
    slow = leases.claim(Job.objects.all())
    expire_leases()
    runner.work_once(Job.objects.none())

    runner.perform(slow)
    assert (Run.objects.get().status, Score.objects.count()) == ("queued", 0)


def test_a_worker_that_stalls_before_claiming_gets_an_attempt_of_its_own(
    ranking, participant, monkeypatch
):
    upload(participant, ranking, grid(1))
    locked, overtaking = leases.locked, []

    def stall_once(benchmark):
        monkeypatch.setattr(leases, "locked", locked)
        overtaking.append(leases.claim(Job.objects.all()))
        expire_leases()
        runner.work_once(Job.objects.none())
        return locked(benchmark)

    monkeypatch.setattr(leases, "locked", stall_once)
    stalled = leases.claim(Job.objects.all())

    assert [leases.held(job).exists() for job in (*overtaking, stalled)] == [False, True]


@pytest.mark.django_db(transaction=True)
def test_an_attempt_that_lost_its_lease_does_not_renew_it(ranking, participant):
    upload(participant, ranking, grid(1))
    slow = leases.claim(Job.objects.all())
    expire_leases()
    runner.work_once(Job.objects.none())

    leases._renew_until(slow, Mock(**{"wait.side_effect": [False, True]}))

    assert Job.objects.get().leased_until is None


def test_a_benchmarks_tables_have_one_writer_at_a_time(ranking, similarity, participant):
    submission = submit(participant, ranking, grid(1))
    queue.add_refresh(submission, new_scores=False)
    queue.add(Job.Kind.REBUILD, ranking, [{}])
    queue.add(Job.Kind.REBUILD, similarity, [{}])

    claimed = [leases.claim(Job.objects.all()) for _ in range(3)]

    assert [job and job.benchmark for job in claimed] == [ranking, similarity, None]


@pytest.mark.django_db(transaction=True)
def test_a_lease_is_renewed_while_its_job_runs(ranking, participant, settings):
    settings.LEASE_SECONDS = 1
    upload(participant, ranking, grid(1))
    job = leases.claim(Job.objects.all())
    first_end = Job.objects.get().leased_until

    with leases.renewed(job):
        for _ in range(100):
            if Job.objects.get().leased_until > first_end:
                break
            time.sleep(0.1)

    assert Job.objects.get().leased_until > first_end


@pytest.mark.django_db(transaction=True)
def test_racing_workers_never_share_a_job(ranking, participant):
    upload(participant, ranking, grid(1, languages=("swh", "fin", "tam", "kat"), seeds=range(5)))

    def claim_all(_):
        try:
            return [job.pk for job in iter(lambda: leases.claim(Job.objects.all()), None)]
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        claimed = [pk for each in pool.map(claim_all, range(4)) for pk in each]

    assert sorted(claimed) == sorted(Job.objects.values_list("pk", flat=True))
    assert len(claimed) == 20
