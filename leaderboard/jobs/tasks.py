"""The Celery tasks. They carry no data, so a lost or doubled message changes nothing."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from celery import signals

from leaderboard.celery import TIDY, WORK, app
from leaderboard.domain import orphans
from leaderboard.domain.entries import tidying
from leaderboard.jobs import runner
from leaderboard.models import Job
from leaderboard.wakeup import wake_worker

logger = logging.getLogger(__name__)
_stopping = threading.Event()


@contextmanager
def _logged() -> Iterator[None]:
    """Celery would log an error's text, which could quote a label. The next sweep tries again."""
    try:
        yield
    except Exception:
        logger.exception("A task broke off")


@app.task(name=WORK)
def work() -> None:
    with _logged():
        # With more than one job due, pass the word on, until every idle worker has heard.
        if Job.objects.due()[1:2].exists():
            wake_worker()
        while not _stopping.is_set() and runner.work_once():
            pass


@app.task(name=TIDY)
def tidy() -> None:
    with _logged():
        tidying.tidy()
        orphans.clear()


@signals.worker_shutting_down.connect
def _finish_only_the_jobs_in_hand(**_: object) -> None:
    _stopping.set()
    logger.info("worker stops")
