"""What the tests of organisers' work share."""

from contextlib import contextmanager
from copy import deepcopy
from datetime import timedelta

from django.utils import timezone

from leaderboard.domain.locks import locked
from leaderboard.domain.organising import schedule
from leaderboard.domain.results import tables
from leaderboard.jobs import handlers, leases
from leaderboard.models import Benchmark, Job, LogEntry
from tests.support.builders import RANKING, SIMILARITY, submit

PAIRS = "mevaker-allocation"

# The same items, with other labels: what was best is then worst.
REVERSED = deepcopy(SIMILARITY)
REVERSED.truth = (1 - SIMILARITY.truth).round(2)
OTHER_CLICKS = deepcopy(RANKING)
OTHER_CLICKS.truth = 1 - RANKING.truth


def pairs_file(skill, system=0):
    return {"scores.csv": SIMILARITY.predictions(skill, system=system)}


def submit_pairs(user, benchmark, name, skill, **options):
    """A ranked submission to the similarity benchmark."""
    return submit(user, benchmark, pairs_file(skill, sum(name.encode())), name=name, **options)


def rows(benchmark, setting="default", language="heb", *, private=False):
    fresh = Benchmark.objects.get(pk=benchmark.pk)
    return tables.whole(fresh, setting, language, private=private).rows


def ranked(benchmark, *table, **share):
    """A table's published primary scores, by name, in its order."""
    primary = Benchmark.objects.get(pk=benchmark.pk).definition.primary.key
    return {row.name: row.metrics[primary].mean for row in rows(benchmark, *table, **share)}


def logged(action):
    return [(each.actor, each.summary) for each in LogEntry.objects.filter(action=action)]


def close(benchmark):
    schedule.set_window(by=None, benchmark=benchmark, opens_at=None, closes_at=timezone.now())
    benchmark.refresh_from_db()


def hours_from_now(hours):
    return timezone.now() + timedelta(hours=hours)


@contextmanager
def in_the_middle_of(kind):
    """Run the block between a job's slow part and the storing of its result."""
    job = leases.claim(Job.objects.filter(kind=kind))
    store = handlers.prepare(job)
    yield
    with locked(job.benchmark_id):
        if leases.held(job).delete()[0]:
            store()


def fail(jobs):
    """Leave jobs as three crashes do."""
    for job in jobs:
        Job.objects.filter(pk=job.pk).update(failed=True, crashes=3, last_error="It crashed.")
        handlers.give_up(job)
