"""Computes standings and rank ranges outside any transaction, then stores them in a short one."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet

from leaderboard.domain import disclosure
from leaderboard.domain.disclosure import ON_LIVE_TEST_SET
from leaderboard.domain.locks import mark_changed
from leaderboard.domain.results import evidence
from leaderboard.domain.results.evidence import Evidence
from leaderboard.models import Benchmark, Score, Standing, Submission, Table, TestSet
from scoring import uncertainty
from scoring.benchmarks.definition import Definition
from scoring.metrics import Metric

RANGED_ENTRIES = 50
NULL_SORT_KEY = 1.7e308


@dataclass(frozen=True)
class Plan:
    """New standings for some submissions, and the tables whose rank ranges move with them."""

    benchmark: Benchmark
    replaced: QuerySet[Standing]
    standings: list[Standing]
    tables: list[Table]


class _Rival(NamedTuple):
    """What a rank range needs of a standing. It sorts as the table does."""

    sort_key: float
    submitted_at: datetime
    submission_id: UUID
    provisional: bool
    evidence: dict[str, Any] | None

    @classmethod
    def of(cls, standing: Standing) -> "_Rival":
        return cls._make(getattr(standing, name) for name in cls._fields)


def sort_key(mean: float | None, primary: Metric) -> float:
    """A published mean, turned so that lower is better and null is last."""
    if mean is None:
        return NULL_SORT_KEY
    return -mean if primary.higher_is_better else mean


def mean_of(key: float, primary: Metric) -> float | None:
    """The inverse of `sort_key`."""
    return None if key == NULL_SORT_KEY else sort_key(key, primary) + 0.0


def rank(key: float, ordered_keys: Sequence[float]) -> int:
    """A rank among a table's visible rows. Equal scores share one."""
    return bisect_left(ordered_keys, key) + 1


def rank_range(table: Table, submission: UUID, place: int, rows: int) -> tuple[int, int] | None:
    """The stored range. Rows hide before ranges are refreshed, so it is fitted to the rank."""
    stored = table.rank_ranges.get(str(submission))
    return (min(stored[0], place), max(min(stored[1], rows), place)) if stored else None


def is_provisional(submission: Submission, seeds: int) -> bool:
    return seeds < submission.benchmark.definition.seeds and not submission.deterministic


def plan_refresh(submission: Submission) -> Plan:
    """For one submission, whose scores or visibility have changed."""
    benchmark = submission.benchmark
    tables = list(benchmark.tables.defer("rank_ranges"))
    new = list(
        _compute(
            submission, disclosure.open_shares(benchmark, submission), ON_LIVE_TEST_SET, tables
        )
    )
    is_listed = disclosure.is_listed(submission)
    own = {standing.table_id: [_Rival.of(standing)] for standing in new if is_listed}
    old = dict(submission.standings.values_list("table", "sort_key"))
    others = disclosure.visible_standings().exclude(submission=submission)
    rivals = others.values_list(*_Rival._fields)
    moved = []
    for table in tables:
        keys = [rival.sort_key for rival in own.get(table.pk, [])]
        keys += [old[table.pk]] if table.pk in old else []
        if not keys:
            continue
        top = [_Rival._make(row) for row in rivals.filter(table=table)[:RANGED_ENTRIES]]
        # An entry that was and stays below the top moves no range.
        if len(top) < RANGED_ENTRIES or min(keys) <= top[-1].sort_key:
            table.rank_ranges = _rank_ranges([*own.get(table.pk, []), *top])
            moved.append(table)
    return Plan(benchmark, submission.standings.all(), new, moved)


def plan_rebuild(benchmark: Benchmark, *, switching_to: TestSet | None = None) -> Plan:
    """For a whole benchmark: as it is, or as it will be once a staged test set is live."""
    scores = ON_LIVE_TEST_SET
    if switching_to:
        staged = Q(run__track__in=list(switching_to.staged_tracks.all()))
        scores = (scores & ~staged) | (Q(test_set=switching_to) & staged)
    tables = list(benchmark.tables.all())
    new = [
        standing
        for each in benchmark.submissions.filter(charged_at__isnull=False)
        for standing in _compute(each, disclosure.open_shares(benchmark, each), scores, tables)
    ]
    return _replacing(benchmark, tables, new)


def plan_reveal(benchmark: Benchmark, finals: Iterable[Submission]) -> Plan:
    """The private tables, for the transaction that makes these submissions final and reveals."""
    tables = list(benchmark.tables.filter(private=True))
    new = [
        standing for each in finals for standing in _compute(each, [True], ON_LIVE_TEST_SET, tables)
    ]
    return _replacing(benchmark, tables, new)


def store(plan: Plan) -> None:
    """Call it under the benchmark's lock, from the job that is the tables' one writer."""
    plan.replaced.delete()
    Standing.objects.bulk_create(plan.standings, batch_size=1000)
    Table.objects.bulk_update(plan.tables, ["rank_ranges"])
    mark_changed(plan.benchmark.pk)


def _replacing(benchmark: Benchmark, tables: list[Table], new: list[Standing]) -> Plan:
    """The plan that makes these standings the only ones of these tables."""
    listed = set(benchmark.submissions.filter(disclosure.listed()).values_list("pk", flat=True))
    rivals = defaultdict(list)
    for standing in new:
        if standing.submission_id in listed:
            rivals[standing.table_id].append(_Rival.of(standing))
    moved = [table for table in tables if rivals[table.pk] or table.rank_ranges]
    for table in moved:
        table.rank_ranges = _rank_ranges(rivals[table.pk])
    return Plan(benchmark, Standing.objects.filter(table__in=tables), new, moved)


def _compute(
    submission: Submission, shares: Collection[bool], which: Q, tables: Iterable[Table]
) -> Iterator[Standing]:
    definition = submission.benchmark.definition
    scores = Score.objects.filter(which, run__submission=submission)
    gathered = {
        private: evidence.gather(definition, scores.filter(private=private)) for private in shares
    }
    for table in tables:
        if known := gathered.get(table.private, {}).get((table.setting, table.language)):
            metrics = _summarise(definition, known)
            yield Standing(
                table=table,
                submission=submission,
                sort_key=sort_key(metrics[definition.primary.key]["mean"], definition.primary),
                submitted_at=submission.created_at,
                seeds=known.seeds,
                provisional=is_provisional(submission, known.seeds),
                metrics=metrics,
                evidence=evidence.pack_sample(known.samples.get(definition.primary.key)),
            )


def _summarise(definition: Definition, known: Evidence) -> dict[str, dict[str, Any]]:
    columns: dict[str, dict[str, float | None]] = {"mean": {}, "sd": {}, "low": {}, "high": {}}
    intervals = uncertainty.intervals(list(known.samples.values()))
    metrics = {metric.key: metric for metric in definition.metrics}
    for (key, sample), interval in zip(known.samples.items(), intervals, strict=True):
        columns["mean"][key], columns["sd"][key] = sample.mean, sample.sd
        if interval:
            columns["low"][key], columns["high"][key] = map(metrics[key].within_bounds, interval)
    published = {
        name: disclosure.publish(definition, values, known.items)
        for name, values in columns.items()
    }
    return {
        metric.key: {name: values[metric.key] for name, values in published.items()}
        for metric in definition.metrics
    }


def _rank_ranges(rivals: Iterable[_Rival]) -> dict[str, tuple[int, int]]:
    top = sorted(rivals)[:RANGED_ENTRIES]
    keys = [rival.sort_key for rival in top]
    ranged = [rival for rival in top if rival.evidence and not rival.provisional]
    ranges = uncertainty.rank_ranges(
        [evidence.unpack_sample(rival.evidence or {}) for rival in ranged],
        [rank(rival.sort_key, keys) for rival in ranged],
    )
    return {str(rival.submission_id): span for rival, span in zip(ranged, ranges, strict=True)}
