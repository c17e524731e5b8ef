"""Serves what is the same for everyone from memory, for as long as it cannot have changed.

A page is kept under the revisions of all benchmarks, which are read on every request, so it is
never stale and needs no eviction. The memory is the process's own: no cache server can fail it.
"""

import gzip
import hashlib
import threading
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from django.core.cache import caches
from django.db import connection
from django.http import HttpRequest, HttpResponse, HttpResponseNotModified
from django.utils import timezone

from leaderboard.models import Benchmark
from leaderboard.transfers import arrived_at

View = Callable[[], HttpResponse]

KEPT_SECONDS = 3600
LARGEST_KEPT = 512 * 1024
# Written out, since building this query would take longer than the rest of a cached request.
_REVISIONS = f"SELECT id, revision FROM {Benchmark._meta.db_table} ORDER BY id"
_RENDERING = [threading.Lock() for _ in range(64)]


@dataclass(frozen=True)
class Page:
    begun_at: datetime
    revisions: list[tuple[int, int]]
    headers: dict[str, str]
    body: bytes
    zipped: bytes


def serve(request: HttpRequest, view: View) -> HttpResponse:
    """The kept answer to this address, or else the view's, which is then kept."""
    key, revisions = _digest(request.build_absolute_uri().encode()), _revisions()

    def kept() -> Page | None:
        page: Page | None = caches["pages"].get(key)
        # A page that was begun after a request arrived is not stale to it. So however fast scores
        # come in, one rendering answers all the readers who are waiting for a thread.
        is_fresh = page and (page.revisions == revisions or page.begun_at > arrived_at(request))
        return page if is_fresh else None

    page: Page | HttpResponse | None = kept()
    if page is None:
        with _RENDERING[hash(key) % len(_RENDERING)]:
            page = kept() or _render(key, view)
    return _answer(request, page) if isinstance(page, Page) else page


def _revisions() -> list[tuple[int, int]]:
    with connection.cursor() as cursor:
        cursor.execute(_REVISIONS)
        return list(cursor.fetchall())


def _seconds_to_keep() -> float:
    """Pages say whether a benchmark is open, which changes with the clock alone."""
    now = timezone.now()
    instants = Benchmark.objects.values_list("opens_at", "closes_at")
    waits = [(at - now).total_seconds() for pair in instants for at in pair if at and at >= now]
    return min([KEPT_SECONDS, *waits])


def _render(key: str, view: View) -> Page | HttpResponse:
    """A page, which is then kept; or the response itself, if it is not one to keep."""
    # Read first: a change during rendering then outdates the page, and is not hidden by it.
    begun_at, revisions, seconds = timezone.now(), _revisions(), _seconds_to_keep()
    response = view()
    if response.status_code != 200:
        return response
    headers = dict(response.headers) | {
        # Of the content, so that it holds across processes, releases and restored backups.
        "ETag": f'W/"{_digest(response.content)}"',
        "Cache-Control": "no-cache",
        "Vary": "Cookie, Accept-Encoding",
    }
    zipped = gzip.compress(response.content, 5, mtime=0)
    page = Page(begun_at, revisions, headers, response.content, zipped)
    if len(page.body) <= LARGEST_KEPT:
        caches["pages"].set(key, page, seconds)
    return page


def _answer(request: HttpRequest, page: Page) -> HttpResponse:
    if page.headers["ETag"].removeprefix("W/") in request.META.get("HTTP_IF_NONE_MATCH", ""):
        kept = {name: page.headers[name] for name in ("ETag", "Cache-Control", "Vary")}
        return HttpResponseNotModified(headers=kept)
    if "gzip" in request.META.get("HTTP_ACCEPT_ENCODING", ""):
        return HttpResponse(page.zipped, headers=page.headers | {"Content-Encoding": "gzip"})
    return HttpResponse(page.body, headers=page.headers)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
