"""Moving tracks to another test set: rescore in the background, then switch every table at once."""

from django.db.models import Exists, Max, OuterRef, QuerySet

from leaderboard.domain import audit, disclosure, queue
from leaderboard.domain.entries import flags, runs
from leaderboard.domain.gold import notices, test_sets
from leaderboard.domain.locks import locked
from leaderboard.domain.results import standings
from leaderboard.models import Job, Run, Score, Submission, TestSet, Track, User
from scoring.errors import Refusal, counted
from scoring.scorer import SCORER_VERSION

# Queueing all the runs of a large benchmark at once would hold its lock, and uploads, too long.
BATCH = 1000
_SWITCHED = "switch gold"


def stage(*, by: User | None, test_set: TestSet, switch_when_ready: bool) -> None:
    """Rescore the runs of a test set's tracks on it. Staging an older one is the way back."""
    disclosure.require_organiser(by, test_set.benchmark)
    with locked(test_set.benchmark_id):
        test_set.refresh_from_db()
        tracks = Track.objects.filter(pk__in=test_set.tracks.exclude(test_set=test_set))
        _require_stageable(test_set, tracks)
        for rival in test_sets.staged_rivals(test_set):
            unstage(by=by, test_set=rival)
        if tracks.exclude(next_test_set=test_set).update(next_test_set=test_set):
            test_sets.number(test_set)
            # The fault that had these dropped may have been mended since.
            dropped = test_set.scores.misfits().filter(errors=[notices.NOT_RESCORED])
            dropped.filter(run__track__next_test_set=test_set).delete()
            # A switch that is on its way has planned without these tracks.
            test_set.jobs.filter(kind=Job.Kind.SWITCH).delete()
            owed = _unscored_runs(test_set).count()
            if owed or not switch_when_ready:  # Otherwise the switch is all that happens
                summary = f"{test_set}, {test_set.file_name}, {counted(owed, 'run')} to rescore"
                _log(by, test_set, "rescore", summary)
        if switch_when_ready:
            switch(by=by, test_set=test_set)
        _advance(test_set)


def unstage(*, by: User | None, test_set: TestSet) -> None:
    disclosure.require_organiser(by, test_set.benchmark)
    with locked(test_set.benchmark_id):
        _require_staged(test_set)
        outdated = test_set.staged_tracks.filter(test_set__scorer_version__lt=SCORER_VERSION)
        if test_set.scorer_version == SCORER_VERSION and outdated.exists():
            raise Refusal(f"The tables are moving to a new scorer, so {test_set} must go live.")
        test_set.jobs.filter(run__track__next_test_set=test_set).delete()
        test_set.jobs.filter(kind=Job.Kind.SWITCH).delete()
        test_set.staged_tracks.update(next_test_set=None)
        TestSet.objects.filter(pk=test_set.pk).update(switch_asked_by="")
        _log(by, test_set, "call switch off", str(test_set))


def switch(*, by: User | None, test_set: TestSet) -> None:
    """Have every table move to a staged test set, as soon as its rescoring has ended."""
    disclosure.require_organiser(by, test_set.benchmark)
    with locked(test_set.benchmark_id):
        _require_staged(test_set)
        TestSet.objects.filter(pk=test_set.pk).update(switch_asked_by=audit.actor_name(by))
        _advance(test_set)


def has_been_live(test_set: TestSet) -> bool:
    return (
        test_set.live_tracks.exists() or audit.history(test_set).filter(action=_SWITCHED).exists()
    )


def rescoring_progress(test_set: TestSet) -> tuple[int, int]:
    """How many runs a staged test set has rescored, and how many there are."""
    total = affected_runs(test_set).count()
    return max(total - _unscored_runs(test_set).count(), 0), total


def affected_runs(test_set: TestSet) -> QuerySet[Run]:
    """The runs whose scores would change if a test set went live."""
    tracks = test_set.tracks.exclude(test_set=test_set)
    return Run.objects.filter(track__in=tracks, status=Run.Status.SCORED)


def misfits(test_set: TestSet) -> QuerySet[Score]:
    """For each run that does not fit a test set, the reason."""
    unfit = test_set.scores.misfits().filter(run__submission__withdrawn_at=None)
    return unfit.select_related("run__track", "run__submission__team").order_by(
        "run__submission__created_at", "run"
    )


def finish_rescoring(run: Run, test_set: TestSet, outcome: runs.Outcome) -> None:
    score = runs.store_scores(run, test_set, outcome)
    if score.metrics:
        flags.review(score)
    _advance(test_set)
    if not Track.objects.filter(pk=run.track_id, test_set=test_set).exists():
        return
    # It was uploaded just before the switch, which did not wait for it.
    submission = Submission.objects.get(pk=run.submission_id)
    if not submission.jobs.owed().filter(kind=Job.Kind.RESCORE, test_set=test_set).exists():
        runs.settle(submission)
        notices.tell_of_misfits(test_set, misfits(test_set).filter(run__submission=submission))


def latest_score(test_set: TestSet) -> int:
    """Scores are stored under the benchmark's lock, so any later one has a higher id."""
    latest: int = test_set.scores.aggregate(pk=Max("pk", default=0))["pk"]
    return latest


def complete_switch(test_set: TestSet, plan: standings.Plan, latest_planned: int) -> None:
    """Under the lock: make a test set live, with a plan that knew the scores up to that id."""
    test_set.refresh_from_db()
    notices.tell_of_misfits(test_set, misfits(test_set).filter(run__track__next_test_set=test_set))
    notices.tell_of_returns(test_set)
    switched = test_set.staged_tracks.values_list("setting", "language")
    scope = test_set.benchmark.definition.scope_of(list(switched))
    count = test_set.staged_tracks.update(test_set=test_set, next_test_set=None)
    standings.store(plan)
    late = test_set.scores.filter(pk__gt=latest_planned).values("run__submission")
    for submission in Submission.objects.filter(pk__in=late):
        runs.settle(submission)
    # What is still to be rescored has no live score now, so it goes ahead of the uploads.
    test_set.jobs.filter(kind=Job.Kind.RESCORE).update(
        priority=Job.Kind.values.index(Job.Kind.SCORE)
    )
    detail = f"{test_set} is live on {counted(count, 'track')}" + f": {scope}" * bool(scope)
    _log(test_set.switch_asked_by, test_set, _SWITCHED, detail)
    TestSet.objects.filter(pk=test_set.pk).update(switch_asked_by="")


def _require_stageable(test_set: TestSet, tracks: QuerySet[Track]) -> None:
    if test_set.status != TestSet.Status.READY:
        raise Refusal(*test_set.errors or ["This test set is still being read."])
    if test_set.scorer_version != SCORER_VERSION:
        raise Refusal(
            f"This test set, {test_set}, belongs to another version of the scorer. "
            "Download its file, and import it again."
        )
    if not tracks.exists():
        raise Refusal(f"This test set, {test_set}, is live on all of its tracks already.")


def _require_staged(test_set: TestSet) -> None:
    if not test_set.staged_tracks.exists():
        raise Refusal(f"This test set, {test_set}, awaits no switch, so there is nothing to do.")


def _unscored_runs(test_set: TestSet) -> QuerySet[Run]:
    staged = affected_runs(test_set).filter(track__next_test_set=test_set)
    return staged.exclude(Exists(test_set.scores.filter(run=OuterRef("pk"))))


def _advance(test_set: TestSet) -> None:
    """Queue the next runs to rescore, or the switch if none is left and it is asked for."""
    if test_set.jobs.waiting().exists():
        return
    unqueued = _unscored_runs(test_set).exclude(
        pk__in=test_set.jobs.exclude(run=None).values("run")
    )
    jobs = (
        {"submission_id": submission, "run_id": run, "test_set": test_set}
        for submission, run in unqueued.order_by("pk").values_list("submission", "pk")[:BATCH]
    )
    queue.add(Job.Kind.RESCORE, test_set.benchmark, jobs)
    # A rescoring that failed holds the switch up too: its run would drop out of the tables unseen.
    asked = TestSet.objects.filter(pk=test_set.pk).exclude(switch_asked_by="").exists()
    if asked and not test_set.jobs.exists():
        queue.add(Job.Kind.SWITCH, test_set.benchmark, [{"test_set": test_set}])


def _log(by: User | str | None, test_set: TestSet, action: str, detail: str) -> None:
    audit.record(by=by, benchmark=test_set.benchmark, action=action, detail=detail, on=test_set)
