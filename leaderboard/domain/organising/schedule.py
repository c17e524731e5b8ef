"""When a benchmark takes entries."""

import re
from datetime import datetime
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Greatest
from django.utils import timezone

from leaderboard.domain import audit, disclosure
from leaderboard.domain.locks import locked, mark_changed
from leaderboard.domain.results.notation import instant_text
from leaderboard.models import Benchmark, Job, Run, Submission, User
from scoring.errors import Refusal

ANYWHERE_ON_EARTH = "Etc/GMT+12"  # The database of zones reverses the sign


@cache
def time_zones() -> dict[str, str]:
    """The zones in which instants may be entered, with their captions."""
    # Some builds of Python list stray files too, such as build/etc/localtime.
    places = sorted(z for z in available_timezones() if re.match(r"(?!Etc/)[A-Z]\w+/", z))
    common = {"UTC": "UTC", ANYWHERE_ON_EARTH: "Anywhere on Earth (UTC−12)"}
    return common | {zone: zone.replace("_", " ") for zone in places}


def set_window(
    *,
    by: User | None,
    benchmark: Benchmark,
    opens_at: datetime | None,
    closes_at: datetime | None,
    time_zone: str = "UTC",
) -> None:
    """Set the first and the last instant at which an upload may arrive. None sets no bound."""
    disclosure.require_organiser(by, benchmark)
    if time_zone not in time_zones():
        raise Refusal(f"There is no time zone {time_zone!r}.")
    if opens_at and closes_at and closes_at <= opens_at:
        raise Refusal("The benchmark must open before it closes.")
    with locked(benchmark.pk) as current:
        if current.revealed_at or reveal_is_asked(current):
            raise Refusal("The dates cannot change once the final ranking is being revealed.")
        current.opens_at, current.closes_at, current.time_zone = opens_at, closes_at, time_zone
        current.save(update_fields=["opens_at", "closes_at", "time_zone"])
        detail = f"opens: {_written(opens_at)}; closes: {_written(closes_at)}"
        audit.record(by=by, benchmark=benchmark, action="set schedule", detail=detail)
        mark_changed(benchmark.pk)


def why_closed(benchmark: Benchmark, at: datetime) -> str:
    """The reason why an upload that arrives at this instant is not taken; empty if it is."""
    if benchmark.opens_at and at < benchmark.opens_at:
        return f"{benchmark} opens on {_written(benchmark.opens_at)}."
    if benchmark.closes_at and at > benchmark.closes_at:
        return f"{benchmark} closed on {_written(benchmark.closes_at)}."
    if benchmark.revealed_at:
        return f"{benchmark} is over: its final ranking has been revealed."
    return ""


def require_open(benchmark: Benchmark, at: datetime) -> None:
    if reason := why_closed(benchmark, at):
        raise Refusal(reason)


def phase(benchmark: Benchmark) -> str:
    if benchmark.revealed_at:
        return "revealed"
    if has_closed(benchmark):
        return "closed"
    if not benchmark.tracks.exclude(test_set=None).exists():
        return "no test set yet"
    return "not open yet" if why_closed(benchmark, timezone.now()) else "open"


def has_closed(benchmark: Benchmark) -> bool:
    return benchmark.closes_at is not None and benchmark.closes_at < timezone.now()


def late_runs(benchmark: Benchmark) -> QuerySet[Any]:
    """Those from after a close that has been moved back, each with the instant `arrived_at`."""
    # The files of a check arrive when it is entered.
    runs = Run.objects.annotate(arrived_at=Greatest("upload__arrived_at", "submission__created_at"))
    if benchmark.closes_at is None:
        return runs.none()
    return runs.filter(status__in=Run.BINDING, arrived_at__gt=benchmark.closes_at)


def late_entries(benchmark: Benchmark) -> list[Submission]:
    """Entries that stand, or may yet, with late runs. `arrived_at` is that of the last one."""
    own = late_runs(benchmark).filter(submission=OuterRef("pk")).order_by("-arrived_at")
    entries = (
        benchmark.submissions.entries()
        .annotate(arrived_at=Subquery(own.values("arrived_at")[:1]))
        .filter(arrived_at__isnull=False, withdrawn_at=None)
        .exclude(sanction=Submission.Sanction.DISQUALIFIED)
    )
    if benchmark.revealed_at:  # A hidden one has missed the final ranking by now
        entries = entries.filter(sanction="")
    return list(entries.select_related("team").order_by("created_at"))


def reveal_is_asked(benchmark: Benchmark) -> bool:
    return benchmark.jobs.filter(kind=Job.Kind.REVEAL).exists()


def _written(instant: datetime | None) -> str:
    return instant_text(instant) if instant else "not set"
