"""Taking files in: store them, then commit their queued runs."""

import logging
from collections.abc import Callable
from datetime import datetime

from django.utils import timezone

from leaderboard import storage
from leaderboard.domain import disclosure, orphans
from leaderboard.domain.entries import deliveries, quotas, readings, runs, submissions, verification
from leaderboard.domain.entries.deliveries import Delivery, Incoming, Placement
from leaderboard.domain.entries.submissions import Details
from leaderboard.domain.locks import locked
from leaderboard.domain.organising import schedule
from leaderboard.domain.people import teams
from leaderboard.models import Benchmark, Run, Submission, Team, Upload, User
from scoring.benchmarks.paths import names_seed
from scoring.benchmarks.seeds import DEFAULT_SEED
from scoring.errors import Refusal

MAX_KEY_LENGTH = 100

logger = logging.getLogger(__name__)


def create_submission(
    *,
    by: User,
    benchmark: Benchmark,
    details: Details,
    delivery: Delivery,
    team: Team | None = None,
    check_only: bool = False,
    request_key: str = "",
) -> Submission:
    """Start a submission. A second request with the same key adds to the first one's."""
    if len(request_key) > MAX_KEY_LENGTH or not request_key.isprintable():
        raise Refusal(f"request_key: Give up to {MAX_KEY_LENGTH} printable characters.")
    fields = details.validated(benchmark.definition)
    team = team or teams.only_choice(by, benchmark)
    disclosure.require_member(by, team)

    def find_or_create() -> Submission:
        if submission := started_by(by, request_key, check_only=check_only):
            if submission.benchmark != benchmark:
                raise Refusal("request_key: It belongs to a submission in another benchmark.")
            return submission
        if check_only:
            quotas.enforce_checks(by)
        submission = Submission.objects.create(
            benchmark=benchmark,
            team=team,
            created_by=by,
            created_at=delivery.arrived_at,
            check_only=check_only,
            request_key=request_key,
            **fields,
        )
        submissions.require_no_unmasking(submission)
        return submission

    return _receive(by, benchmark, delivery, find_or_create)


def add_files(
    *, by: User, submission: Submission, delivery: Delivery, check_only: bool = False
) -> Submission:
    """Fill a submission's empty, rejected or failed cells. A scored run never changes."""
    disclosure.require_member(by, submission.team)
    refuse_to_score_a_check(submission, check_only=check_only)
    return _receive(
        by, submission.benchmark, delivery, lambda: Submission.objects.get(pk=submission.pk)
    )


def refuse_to_score_a_check(submission: Submission, *, check_only: bool) -> None:
    if check_only and not submission.check_only:
        raise Refusal("This submission is no check: files added to it are scored.")


def finish(*, by: User, submission: Submission) -> None:
    """No further file follows, so the standings and the mail need wait no longer."""
    disclosure.require_member(by, submission.team)
    with locked(submission.benchmark_id):
        stop_waiting(submission)


def stop_waiting(submission: Submission) -> None:
    waiting = Submission.objects.filter(pk=submission.pk, more_announced_at__isnull=False)
    if waiting.update(more_announced_at=None):
        submission.refresh_from_db()
        runs.settle(submission)


def started_by(user: User | None, request_key: str, *, check_only: bool) -> Submission | None:
    """A check and a submission may share a key, since one is tried before the other."""
    earlier = Submission.objects.filter(
        created_by=user, request_key=request_key, check_only=check_only
    )
    return earlier.first() if request_key else None


def why_none_taken(benchmark: Benchmark) -> str:
    """The reason why a benchmark takes no submission now; empty if it does."""
    if not benchmark.tracks.exclude(test_set=None).exists():
        return "The organisers have not loaded a test set yet."
    return schedule.why_closed(benchmark, timezone.now())


def why_no_runs(submission: Submission, at: datetime) -> str:
    """The reason why a submission takes no run that arrives at this instant; empty if it does."""
    if reason := why_out(submission):
        return reason
    return "" if submission.check_only else schedule.why_closed(submission.benchmark, at)


def why_out(submission: Submission) -> str:
    if submission.withdrawn_at or submission.sanction:
        return f"This submission is {submission.sanction or 'withdrawn'}: it takes no runs."
    return ""


def admit(by: User, submission: Submission, at: datetime) -> None:
    """Refuse unless this user may put more runs of this submission in the queue."""
    disclosure.require_member(by, submission.team)
    if reason := why_no_runs(submission, at):
        raise Refusal(reason)
    if not submission.check_only:
        teams.enter(by=by, benchmark=submission.benchmark, team=submission.team)


def enqueue(by: User, submission: Submission, new: list[Run]) -> None:
    """Under the lock: queue the runs that a member was admitted with, or refuse them all."""
    runs.enqueue(submission, new)
    quotas.enforce(submission, new_runs=len(new))
    if new:
        verification.lapse(by=by, submission=submission, reason="runs were added")


def _receive(
    by: User, benchmark: Benchmark, delivery: Delivery, get_submission: Callable[[], Submission]
) -> Submission:
    placements, unplaced = deliveries.sort(benchmark, delivery)
    errors = [error for problems in unplaced.values() for error in problems]
    if not placements:
        raise Refusal(*errors)
    if orphans.lacks_all_gold():  # No worker would find what is stored here
        logger.error(orphans.WITHOUT_GOLD)
        raise storage.StorageUnavailable
    stored: dict[Incoming, storage.Stored] = {}
    try:
        for incoming in dict.fromkeys(each.candidate.incoming for each in placements):
            stored[incoming] = storage.store("uploads", incoming.file)
        with locked(benchmark.pk) as current:
            submission = get_submission()
            submission.benchmark = current  # It may have closed meanwhile
            admit(by, submission, delivery.arrived_at)
            _record(by, submission, delivery, placements, errors, stored)
    except (Refusal, storage.StorageUnavailable):
        # After any other error the commit may have gone through, so tidying deals with the files.
        for file in stored.values():
            storage.discard(file.name)
        raise
    return submission


def _record(
    by: User,
    submission: Submission,
    delivery: Delivery,
    placements: list[Placement],
    errors: list[str],
    stored: dict[Incoming, storage.Stored],
) -> None:
    uploads = {
        incoming: Upload.objects.create(
            submission=submission,
            path=incoming.path,
            stored_name=file.name,
            size=file.size,
            checksum=file.checksum,
            arrived_at=delivery.arrived_at,
        )
        for incoming, file in stored.items()
    }
    wanted = [_run(submission, delivery, each, uploads) for each in placements]
    seedless = [
        run for run, each in zip(wanted, placements, strict=True) if not each.is_seed_stated
    ]
    earlier_errors = _errors_that_stand(submission, wanted)
    new, clashes = _make_room(submission, wanted, seedless)
    # Within a batch, the others' request succeeds too, and this is told with their results.
    if len(clashes) == len(wanted) and not delivery.more:
        raise Refusal(*clashes, *errors)
    Run.objects.bulk_create(new)
    runs.drop_uploads(submission.uploads.filter(runs=None))
    if new:
        quotas.enforce_waiting_bytes(submission.team)

    submission.errors = list(dict.fromkeys([*earlier_errors, *errors, *clashes]))
    submission.more_announced_at = delivery.arrived_at if delivery.more else None
    submission.save(update_fields=["errors", "more_announced_at"])
    enqueue(by, submission, [run for run in new if run.status == Run.Status.QUEUED])


def _errors_that_stand(submission: Submission, wanted: list[Run]) -> list[str]:
    """About files that were not taken. Loose files for rejected cells make up for no others."""
    if submission.more_announced_at:
        return list(submission.errors)
    rejected = {(x.track_id, x.seed): x for x in submission.runs.filter(status=Run.Status.REJECTED)}
    if any("/" in run.path or (run.track_id, run.seed) not in rejected for run in wanted):
        return []
    names = [x.path for x in wanted if not rejected[x.track_id, x.seed].path.endswith(x.path)]
    return [error for error in submission.errors if not any(f"/{x} " in f"/{error}" for x in names)]


def _run(
    submission: Submission,
    delivery: Delivery,
    placement: Placement,
    uploads: dict[Incoming, Upload],
) -> Run:
    return Run(
        submission=submission,
        track=placement.track,
        seed=placement.seed,
        upload=uploads[placement.candidate.incoming],
        member=placement.candidate.member,
        path=placement.candidate.path,
        crc32=None if placement.errors else placement.candidate.crc32,
        read_as=delivery.read_as,
        threshold=delivery.threshold,
        status=Run.Status.REJECTED if placement.errors else Run.Status.QUEUED,
        errors=list(placement.errors),
        warnings=list(placement.warnings),
    )


def _make_room(
    submission: Submission, wanted: list[Run], seedless: list[Run]
) -> tuple[list[Run], list[str]]:
    """Clear the cells that may be refilled. Return the runs that have one, and why others don't."""
    taken = {(run.track_id, run.seed): run for run in submission.runs.all()}
    sent = {(run.track_id, run.seed) for run in wanted}
    left_open = [
        run for cell, run in taken.items() if cell not in sent and run.status not in Run.BINDING
    ]
    seeded = [run for run in wanted if not any(run is each for each in seedless)]
    new, clashes = [], []
    replaced = [run.pk for run in left_open if _has_got_its_seed(run, seeded)]
    for run in wanted:
        old = taken.get((run.track_id, run.seed))
        # A mended file that is chosen alone has lost the folder which named its seed.
        open_seeds = sorted(each.seed for each in left_open if each.track_id == run.track_id)
        if (
            open_seeds
            and any(run is each for each in seedless)
            and not (old and _repeats(run, old))
        ):
            clashes.append(
                f"{run.path} names no seed, and may be meant for seed "
                f"{' or '.join(map(str, open_seeds))} of {run.track} rather than {run.seed}. "
                "Give its seed, or send the folder that names it."
            )
        elif old is None or old.status not in Run.BINDING:
            if old and old.status == Run.Status.VALID and _repeats(run, old):
                _inherit_reading(run, old)
            run.expected_as = readings.expected(old, taken.values())
            new.append(run)
            replaced += [old.pk] if old else []
        elif not _repeats(run, old):
            clashes.append(
                f"{run.path} has no free cell: {run} is {old.status} already, from {old.path}, and "
                "never changes. Give the file another seed, or start a new submission."
            )
    Run.objects.filter(pk__in=replaced).delete()
    return new, clashes


def _has_got_its_seed(old: Run, seeded: list[Run]) -> bool:
    """Whether it was rejected unread, as one of two files without seeds is, and now comes anew."""
    is_unread = old.status == Run.Status.REJECTED and old.crc32 is None
    if not is_unread or old.seed != DEFAULT_SEED:
        return False
    if names_seed(old.submission.benchmark.definition, old.path):
        return False
    arrivals = {
        run.upload.checksum for run in seeded if run.track_id == old.track_id and run.upload
    }
    if old.submission.more_announced_at:  # It may be of this very upload, and not yet seen
        return old.upload is not None and old.upload.checksum in arrivals
    return bool(arrivals)


def _repeats(run: Run, old: Run) -> bool:
    """The same file again, as in a retry or a mended zip, unless it is to be read another way."""
    readings = {run.read_as, old.read_as} - {""}
    thresholds = {run.threshold, old.threshold} - {None}
    return run.crc32 == old.crc32 and len(readings) < 2 and len(thresholds) < 2


def _inherit_reading(run: Run, old: Run) -> None:
    """A checked file keeps its answer when it comes again, under any path or in another zip."""
    run.read_as = run.read_as or old.read_as
    run.threshold = old.threshold if run.threshold is None else run.threshold
