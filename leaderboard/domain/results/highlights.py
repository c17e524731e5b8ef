"""What the front pages say of a benchmark."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import Count, Exists, OuterRef, QuerySet

from leaderboard.domain import disclosure
from leaderboard.domain.results import tables
from leaderboard.domain.results.rankings import Ranking
from leaderboard.models import Benchmark, Standing, Submission, Table


@dataclass(frozen=True)
class Arrival:
    submission: UUID
    name: str
    team: str
    at: datetime


def ranked(submissions: QuerySet[Submission]) -> QuerySet[Submission]:
    """Those that have a standing, the latest first."""
    stands = Exists(Standing.objects.filter(submission=OuterRef("pk")))
    return submissions.filter(stands).select_related("team").order_by("-created_at")


def listed_submissions(benchmark: Benchmark) -> QuerySet[Submission]:
    return ranked(benchmark.submissions.filter(disclosure.listed()))


def latest(benchmark: Benchmark, count: int) -> list[Arrival]:
    return [
        Arrival(each.pk, each.name, disclosure.credit(each).team, each.created_at)
        for each in listed_submissions(benchmark)[:count]
    ]


def leaders(benchmark: Benchmark, count: int) -> Ranking:
    selection = tables.Selection(_front_table(benchmark))
    return Ranking(selection.heading, selection[:count])


def _front_table(benchmark: Benchmark) -> Table:
    """The table that picks the finals. While that is empty, the fullest one."""
    rows = disclosure.visible_standings().filter(table__benchmark=benchmark)
    private = benchmark.revealed_at is not None and rows.filter(table__private=True).exists()
    main = tables.find(benchmark, *benchmark.definition.finals_table or ("", ""), private=private)
    rows = rows.filter(table__private=private)
    if rows.filter(table=main).exists():
        return main
    fullest = (
        rows.values_list("table").annotate(size=Count("pk")).order_by("-size", "table").first()
    )
    return benchmark.tables.get(pk=fullest[0]) if fullest else main
