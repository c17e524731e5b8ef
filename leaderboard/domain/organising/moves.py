"""For organisers alone: how one table would change with another test set, or at the reveal."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from uuid import UUID

import numpy as np
from django.db.models import Exists, OuterRef

from leaderboard.domain import audit, disclosure
from leaderboard.domain.organising import finals
from leaderboard.domain.results import standings
from leaderboard.domain.results.evidence import TableKey
from leaderboard.models import Benchmark, Run, Score, Submission, TestSet, User
from scoring import uncertainty
from scoring.benchmarks import track_name
from scoring.uncertainty import Sample

# By submission, then by track, each distinct file's primary metric in the order of seeds.
Values = dict[UUID, dict[int, dict[str, float | None]]]


@dataclass(frozen=True)
class Place:
    rank: int
    score: float | None


@dataclass(frozen=True)
class Move:
    """A submission's place now and afterwards. None is no place in the table."""

    submission: Submission
    before: Place | None
    after: Place | None

    @property
    def climb(self) -> int | None:
        return self.before.rank - self.after.rank if self.before and self.after else None


def tables_moved_by(test_set: TestSet) -> list[TableKey]:
    """The tables that a test set would change and that have or gain entries, the averages first."""
    benchmark, listed = test_set.benchmark, _listed(test_set.benchmark)
    served = set(test_set.tracks.exclude(test_set=test_set).values_list("setting", "language"))
    has_rows = Exists(disclosure.visible_standings().filter(table=OuterRef("pk")))
    filled = set(benchmark.tables.filter(has_rows).values_list("setting", "language"))
    return [
        table
        for table, languages in benchmark.definition.tables.items()
        if any((table[0], each) in served for each in languages)
        if table in filled or _places(benchmark, _switched_to(test_set, table), listed)
    ]


def of_switch(*, by: User, test_set: TestSet, table: TableKey, private: bool = False) -> list[Move]:
    """`private` asks for the final ranking, which is empty until the reveal."""
    benchmark = test_set.benchmark
    disclosure.require_organiser(by, benchmark)
    live, switched = _live_test_sets(benchmark, table), _switched_to(test_set, table)
    listed = _listed(benchmark)
    if private:
        listed = {pk: each for pk, each in listed.items() if each.final and benchmark.revealed_at}
    before, after = (_places(benchmark, x, listed, private=private) for x in (live, switched))
    return _moves(listed, before, after)


def of_reveal(*, by: User, benchmark: Benchmark, table: TableKey) -> list[Move]:
    """The finals alone, each from its place in the whole public table."""
    disclosure.require_organiser(by, benchmark)
    if benchmark.revealed_at is None:
        detail = track_name(*table)
        audit.record(by=by, benchmark=benchmark, action="preview final ranking", detail=detail)
    live, listed = _live_test_sets(benchmark, table), _listed(benchmark)
    picked = {each.pk for each in finals.pick(benchmark)} & set(listed)
    private = _places(benchmark, live, picked, private=True)
    return [
        move for move in _moves(listed, _places(benchmark, live, listed), private) if move.after
    ]


def _live_test_sets(benchmark: Benchmark, table: TableKey) -> dict[int, int | None]:
    languages = benchmark.definition.tables[table]
    tracks = benchmark.tracks.filter(setting=table[0], language__in=languages)
    return dict(tracks.values_list("pk", "test_set"))


def _switched_to(test_set: TestSet, table: TableKey) -> dict[int, int | None]:
    live = _live_test_sets(test_set.benchmark, table)
    served = set(test_set.tracks.values_list("pk", flat=True))
    return {track: test_set.pk if track in served else old for track, old in live.items()}


def _listed(benchmark: Benchmark) -> dict[UUID, Submission]:
    listed = benchmark.submissions.filter(disclosure.listed()).select_related("team")
    return {submission.pk: submission for submission in listed.order_by("created_at")}


def _moves(
    listed: Mapping[UUID, Submission], before: Mapping[UUID, Place], after: Mapping[UUID, Place]
) -> list[Move]:
    moves = [
        Move(submission, before.get(pk), after.get(pk))
        for pk, submission in listed.items()
        if pk in before or pk in after
    ]
    return sorted(
        moves, key=lambda move: [at.rank if at else math.inf for at in (move.after, move.before)]
    )


def _places(
    benchmark: Benchmark,
    test_sets: Mapping[int, int | None],
    among: Collection[UUID],
    *,
    private: bool = False,
) -> dict[UUID, Place]:
    """Ranks over some tracks, each on the given test set. Without intervals, they are quick."""
    primary = benchmark.definition.primary
    values: Values = defaultdict(lambda: defaultdict(dict))
    for track, test_set in test_sets.items():
        runs = Run.objects.filter(track=track)
        scores = Score.objects.filter(run__in=runs, test_set=test_set, private=private, items__gt=0)
        rows = scores.order_by("run__seed").values_list("run__submission", "fingerprint", "metrics")
        for submission, fingerprint, metrics in rows:
            values[submission][track].setdefault(fingerprint, metrics[primary.key])
    means = {pk: _mean(values[pk]) for pk in among if len(values[pk]) == len(test_sets)}
    keys = {pk: standings.sort_key(mean, primary) for pk, mean in means.items()}
    ordered = sorted(keys.values())
    return {pk: Place(standings.rank(keys[pk], ordered), mean) for pk, mean in means.items()}


def _mean(by_track: Mapping[int, Mapping[str, float | None]]) -> float | None:
    if any(None in seeds.values() for seeds in by_track.values()):
        return None
    samples = [
        Sample(np.array(list(seeds.values())), np.empty((len(seeds), 0)))
        for seeds in by_track.values()
    ]
    return disclosure.rounded(uncertainty.average(samples).mean)
