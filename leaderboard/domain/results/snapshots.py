"""Freezing a benchmark's tables. Only a takedown, which is logged and shown, alters a snapshot.

Format 1 is each table's `Heading` and `Row`s as JSON. It holds text and published numbers, and
refers to no other row of the database. A new field in those classes needs a default.
"""

from typing import Any
from uuid import UUID

from django.utils import timezone
from pydantic import TypeAdapter

from leaderboard.domain import audit, disclosure, names, queue
from leaderboard.domain.locks import locked, mark_changed
from leaderboard.domain.organising import schedule
from leaderboard.domain.organising.moderation import required_reason
from leaderboard.domain.results import tables
from leaderboard.domain.results.notation import instant_text
from leaderboard.domain.results.rankings import Heading, Ranking, Row
from leaderboard.models import Benchmark, Job, Snapshot, SnapshotTable, User
from scoring.errors import Refusal

FORMAT = 1
LONGEST_TITLE = 200
_HEADING = TypeAdapter(Heading)
_ROWS = TypeAdapter(list[Row])


def freeze(*, by: User | None, benchmark: Benchmark, title: str) -> Snapshot:
    """A job makes the copy, since no switch or refresh can run beside it."""
    disclosure.require_organiser(by, benchmark)
    title = names.one_line("title", title, LONGEST_TITLE)
    with locked(benchmark.pk):
        if not disclosure.visible_standings().filter(table__benchmark=benchmark).exists():
            raise Refusal("The tables are empty, so there is nothing to freeze yet.")
        if schedule.reveal_is_asked(benchmark):
            raise Refusal(
                "The final ranking is still being revealed, and a snapshot would lack it. "
                "Freeze one once it is out."
            )
        snapshot = Snapshot.objects.create(benchmark=benchmark, title=title, format=FORMAT)
        queue.add(Job.Kind.SNAPSHOT, benchmark, [{"payload": {"snapshot": str(snapshot.pk)}}])
        _log(by, snapshot, "freeze snapshot", str(snapshot.pk))
    return snapshot


def copy_tables(snapshot: Snapshot) -> list[SnapshotTable]:
    """Every table that has rows, as a visitor sees it now."""
    benchmark = snapshot.benchmark
    shares = (True, False) if benchmark.revealed_at else (False,)
    rankings = (
        tables.whole(benchmark, setting, code, private=private)
        for private in shares
        for setting, code in benchmark.definition.tables
    )
    return [
        SnapshotTable(
            snapshot=snapshot,
            setting=ranking.heading.setting,
            language=ranking.heading.scope.code,
            private=ranking.heading.private,
            heading=_HEADING.dump_python(ranking.heading, mode="json"),
            rows=_ROWS.dump_python(ranking.rows, mode="json"),
        )
        for ranking in rankings
        if ranking.rows
    ]


def complete(snapshot: Snapshot, copies: list[SnapshotTable]) -> None:
    SnapshotTable.objects.bulk_create(copies, batch_size=10)
    Snapshot.objects.filter(pk=snapshot.pk).update(frozen=True, created_at=timezone.now())
    mark_changed(snapshot.benchmark_id)


def require_known_format(snapshot: Snapshot) -> None:
    if snapshot.format != FORMAT:
        raise Refusal(
            "A newer release of Polyboard froze this snapshot, so this one cannot show it."
        )


def headings(snapshot: Snapshot) -> list[Heading]:
    stored = snapshot.tables.values_list("heading", flat=True)
    return [_HEADING.validate_python(heading) for heading in stored]


def ranking(table: SnapshotTable) -> Ranking:
    heading, rows = _HEADING.validate_python(table.heading), _ROWS.validate_python(table.rows)
    return Ranking(heading, rows, table.snapshot.created_at)


def entries(snapshot: Snapshot) -> dict[str, str]:
    """For organisers: by its id, what tells each submission in a snapshot from its namesakes."""
    called = {
        row["submission"]: row["name"]
        for rows in snapshot.tables.values_list("rows", flat=True).iterator(1)
        for row in rows
    }
    captions = {
        str(x.pk): f"{called[str(x.pk)]}, by {x.team}, {instant_text(x.created_at)}, id {x.pk!s:.8}"
        for x in snapshot.benchmark.submissions.select_related("team")
        if str(x.pk) in called
    }
    return dict(sorted(captions.items(), key=lambda each: each[1].casefold()))


def take_down(*, by: User, snapshot: Snapshot, reason: str, entry: UUID | None = None) -> None:
    """Erase one entry, which leaves the others' ranks alone, or else the whole snapshot."""
    disclosure.require_organiser(by, snapshot.benchmark)
    notice: dict[str, Any] = {"reason": required_reason(reason), "whole": entry is None}
    with locked(snapshot.benchmark_id):
        snapshot.refresh_from_db()
        if not snapshot.frozen or snapshot.taken_down_at:
            raise Refusal("This snapshot is still being frozen, or has been taken down already.")
        if entry is None:
            snapshot.tables.all().delete()
            snapshot.taken_down_at = timezone.now()
        else:
            _erase(snapshot, entry)
        snapshot.takedowns.append(notice | {"on": timezone.now().date().isoformat()})
        snapshot.save(update_fields=["taken_down_at", "takedowns"])
        kind, what = ("entry", f"submission {entry}") if entry else ("snapshot", "all of it")
        _log(by, snapshot, f"take down {kind}", f"{what}: {notice['reason']}")
        mark_changed(snapshot.benchmark_id)


def _erase(snapshot: Snapshot, entry: UUID) -> None:
    erased = 0
    for pk in snapshot.tables.values_list("pk", flat=True):
        table = snapshot.tables.get(pk=pk)
        kept = [row for row in table.rows if row["submission"] != str(entry)]
        if len(kept) < len(table.rows):
            heading = table.heading | {"taken_down": table.heading.get("taken_down", 0) + 1}
            erased += snapshot.tables.filter(pk=pk).update(rows=kept, heading=heading)
    if not erased:
        raise Refusal("This snapshot has no such entry.")


def _log(by: User | None, snapshot: Snapshot, action: str, remark: str) -> None:
    detail = f"{snapshot}, {remark}"
    audit.record(by=by, benchmark=snapshot.benchmark, action=action, detail=detail, on=snapshot)
