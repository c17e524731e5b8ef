"""The append-only log of what organisers do."""

from functools import reduce
from operator import or_

from django.db.models import Model, Q, QuerySet

from leaderboard.models import Benchmark, LogEntry, Team, TestSet, User


def actor_name(by: User | None) -> str:
    """None stands for whoever has a shell on the server. No account's name has brackets."""
    return by.username if by else "(command line)"


def record(
    *,
    by: User | str | None,
    benchmark: Benchmark | None,
    action: str,
    detail: str,
    on: Model | None = None,
) -> None:
    """Call it in the transaction of the deed. `on` is the row in whose history it belongs."""
    LogEntry.objects.create(
        benchmark=benchmark,
        actor=by if isinstance(by, str) else actor_name(by),
        action=action,
        subject=_subject(on) if on else "",
        detail=detail,
    )


def history(row: Model, *others: Model) -> QuerySet[LogEntry]:
    """What was done to these rows, the latest first."""
    return LogEntry.objects.filter(reduce(or_, map(_about, (row, *others))))


def _about(row: Model) -> Q:
    about = Q(subject=_subject(row))
    # A restored site hands out the numbers of deleted rows again.
    if isinstance(row, Team | TestSet | User):
        return about & Q(at__gte=row.date_joined if isinstance(row, User) else row.created_at)
    return about


def _subject(row: Model) -> str:
    return f"{row._meta.model_name}:{row.pk}"
