"""A release that scores differently moves each live test set to a successor on the same file."""

from copy import copy
from dataclasses import replace

from django.db.models import QuerySet
from django.utils import timezone

from leaderboard.domain import audit
from leaderboard.domain.gold import switching
from leaderboard.domain.locks import locked
from leaderboard.domain.results.standings import Plan
from leaderboard.models import Benchmark, TestSet, Track
from scoring.scorer import SCORER_VERSION


def follow_scorer() -> None:
    """Call it at every start. It does nothing unless the scorer's version has risen."""
    outdated = TestSet.objects.filter(scorer_version__lt=SCORER_VERSION)
    # A draft has no scores yet, so it simply belongs to the new scorer.
    if drafts := list(outdated.filter(version=None).values_list("pk", flat=True)):
        TestSet.objects.filter(pk__in=drafts, version=None).update(scorer_version=SCORER_VERSION)
    behind = _outdated(Track.objects.exclude(next_test_set__scorer_version=SCORER_VERSION))
    for benchmark_id in set(behind.values_list("benchmark", flat=True)):
        with locked(benchmark_id):
            tracks = behind.filter(benchmark=benchmark_id)
            for old in list(TestSet.objects.filter(pk__in=tracks.values("test_set"))):
                successor = _successor(old, tracks.filter(test_set=old))
                switching.stage(by=None, test_set=successor, switch_when_ready=True)


def paused_tracks(benchmark: Benchmark) -> QuerySet[Track]:
    """The tracks that wait for a successor. Their new runs have the new scorer's numbers."""
    return _outdated(benchmark.tracks.exclude(next_test_set=None))


def without_paused_tables(plan: Plan, *, switching_to: TestSet | None = None) -> Plan:
    """Leave every table over a paused track as it is, so that none mixes two scorers."""
    paused = paused_tracks(plan.benchmark).exclude(next_test_set=switching_to)
    tracks = set(paused.values_list("setting", "language"))
    if not tracks:
        return plan
    covered = plan.benchmark.definition.tables
    kept = {
        table.pk
        for table in plan.benchmark.tables.all()
        if any(
            (table.setting, language) in tracks
            for language in covered.get((table.setting, table.language), ())
        )
    }
    return replace(
        plan,
        replaced=plan.replaced.exclude(table__in=kept),
        standings=[each for each in plan.standings if each.table_id not in kept],
        tables=[table for table in plan.tables if table.pk not in kept],
    )


def _outdated(tracks: QuerySet[Track]) -> QuerySet[Track]:
    return tracks.filter(test_set__scorer_version__lt=SCORER_VERSION)


def _successor(old: TestSet, tracks: QuerySet[Track]) -> TestSet:
    new = copy(old)
    new.pk, new.version, new.switch_asked_by = None, None, ""
    new.scorer_version, new.created_at = SCORER_VERSION, timezone.now()
    new.save(force_insert=True)
    new.tracks.set(tracks)
    detail = f"{old} moves from scorer {old.scorer_version} to scorer {SCORER_VERSION}"
    audit.record(by=None, benchmark=old.benchmark, action="upgrade scorer", detail=detail, on=new)
    return new
