"""The append-only log of what organisers do."""

from django.db.models import Model, QuerySet

from leaderboard.models import Benchmark, LogEntry, TestSet, User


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


def history(row: Model) -> QuerySet[LogEntry]:
    """What was done to a row, the latest first."""
    entries = LogEntry.objects.filter(subject=_subject(row))
    # A restored site hands out the numbers of deleted rows again.
    if isinstance(row, TestSet | User):
        return entries.filter(at__gte=row.date_joined if isinstance(row, User) else row.created_at)
    return entries


def _subject(row: Model) -> str:
    return f"{row._meta.model_name}:{row.pk}"
