"""Whether each part of the site works. The report names no host and no person, so it is public."""

import os
import socket
from datetime import timedelta
from typing import Any

from django.db import Error
from django.db.models import Min, QuerySet
from django.utils import timezone

from leaderboard import storage
from leaderboard.domain import orphans
from leaderboard.models import Benchmark, Heartbeat, Job
from leaderboard.wakeup import wake_worker

HEARTBEAT_SECONDS = 10
SILENCE = timedelta(seconds=3 * HEARTBEAT_SECONDS)
LONGEST_WAIT = timedelta(minutes=10)


def report() -> dict[str, Any]:
    parts = {
        "database": database_works(),
        "storage": storage_works(),
        "broker": wake_worker(),
    }
    if not parts["database"]:
        unknown = ("workers", "beat", "due_runs", "oldest_due_run_seconds", "failed_jobs")
        return {"ready": False, **parts, **dict.fromkeys(unknown)}
    now = timezone.now()
    due = Job.objects.waiting().filter(kind=Job.Kind.SCORE)
    wait = now - due.aggregate(since=Min("due_at", default=now))["since"]
    workers, beat = alive(Heartbeat.Role.WORKER).count(), alive(Heartbeat.Role.BEAT).exists()
    return {
        "ready": all([*parts.values(), workers, beat, wait < LONGEST_WAIT]),
        **parts,
        "workers": workers,
        "beat": beat,
        "due_runs": due.count(),
        "oldest_due_run_seconds": max(0, round(wait.total_seconds())),
        "failed_jobs": Job.objects.filter(failed=True).count(),
    }


def hold_up(*benchmarks: Benchmark) -> str:
    """Why these benchmarks' jobs wait, if the site is at fault."""
    waiting = Job.objects.waiting().filter(benchmark__in=benchmarks)
    if not waiting.filter(due_at__lt=timezone.now() - SILENCE).exists():
        return ""
    if not alive(Heartbeat.Role.WORKER).exists():
        return "no worker is running"
    return "" if wake_worker() else "the broker (Redis), which wakes the workers, does not answer"


def database_works() -> bool:
    try:
        Benchmark.objects.exists()
    except Error:
        return False
    return True


def storage_works() -> bool:
    try:
        storage.check()
        return not orphans.lacks_all_gold()
    except storage.StorageUnavailable:
        return False
    except Error:  # The database's fault, which is told apart
        return True


def alive(role: str) -> QuerySet[Heartbeat]:
    return Heartbeat.objects.filter(role=role, seen_at__gt=timezone.now() - SILENCE)


def record_heartbeat(role: str) -> None:
    own = {"role": role, "host": socket.gethostname(), "process": os.getpid()}
    if not Heartbeat.objects.filter(**own).update(seen_at=timezone.now()):
        Heartbeat.objects.filter(seen_at__lt=timezone.now() - SILENCE).delete()
        Heartbeat.objects.create(**own)
