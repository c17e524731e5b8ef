"""Where one submission stands, in every table."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Count, OuterRef, Subquery

from leaderboard.domain import disclosure
from leaderboard.domain.results import rankings, standings
from leaderboard.domain.results.evidence import TableKey
from leaderboard.domain.results.rankings import Estimate
from leaderboard.models import Standing, Submission


@dataclass(frozen=True, kw_only=True)
class Placing:
    rank: int | None  # None for a submission that the tables do not list
    rank_range: tuple[int, int] | None
    seeds: int
    provisional: bool
    metrics: dict[str, Estimate]


def of(submission: Submission, *, private: bool = False) -> dict[TableKey, Placing]:
    """For a submission from `disclosure.visible_submissions`, in the definition's order."""
    if private not in disclosure.open_shares(submission.benchmark, submission):
        return {}
    is_listed = disclosure.is_listed(submission)
    better = disclosure.visible_standings().filter(
        table=OuterRef("table"), sort_key__lt=OuterRef("sort_key")
    )
    ahead = better.order_by().values("table").annotate(count=Count("pk")).values("count")
    rows = submission.standings.filter(table__private=private).select_related("table")
    found = {
        (row.table.setting, row.table.language): _placing(row, (row.ahead or 0) + 1, is_listed)
        for row in rows.defer("evidence").annotate(ahead=Subquery(ahead))
    }
    return {key: found[key] for key in submission.benchmark.definition.tables if key in found}


def _placing(standing: Standing, rank: int, is_listed: bool) -> Placing:
    span = standings.rank_range(
        standing.table, standing.submission_id, rank, standings.RANGED_ENTRIES
    )
    return Placing(
        rank=rank if is_listed else None,
        rank_range=span if is_listed else None,
        seeds=standing.seeds,
        provisional=standing.provisional,
        metrics=rankings.estimates(standing.metrics),
    )


def headline(submission: Submission, found: Collection[TableKey]) -> TableKey | None:
    """The table to quote: the one that picks the finals, or else the first that it stands in."""
    main = submission.benchmark.definition.finals_table
    return main if main in found else next(iter(found), None)


def main_table(submission: Submission) -> TableKey | None:
    """The headline among the public tables that list it."""
    rows = disclosure.visible_standings().filter(submission=submission, table__private=False)
    stands = set(rows.values_list("table__setting", "table__language"))
    tables = submission.benchmark.definition.tables
    return headline(submission, [key for key in tables if key in stands])
