"""For load balancers and monitors. Anyone may ask, so an answer is kept for a second."""

import time
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path
from django.views.decorators.cache import never_cache

from leaderboard.domain import readiness


@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    """200 while the site can take uploads. That needs neither the broker nor a worker."""
    faults = {
        "The database is down.": readiness.database_works,
        "The storage is down, is full, or has none of the gold.": readiness.storage_works,
    }
    for fault, works in faults.items():
        if not _recent(works, int(time.monotonic())):
            return HttpResponse(f"{fault}\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")


@never_cache
def readyz(request: HttpRequest) -> HttpResponse:
    report = _recent(readiness.report, int(time.monotonic()))
    return JsonResponse(report, status=200 if report["ready"] else 503)


@lru_cache(maxsize=8)
def _recent(check: Callable[[], Any], second: int) -> Any:
    return check()


urlpatterns = [path("healthz", healthz), path("readyz", readyz)]
