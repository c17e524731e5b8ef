"""Taking files in: store them, then commit their queued runs."""

import logging
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from django.utils import timezone

from leaderboard import storage
from leaderboard.domain import disclosure, orphans
from leaderboard.domain.entries import deliveries, quotas, refills, runs, submissions, verification
from leaderboard.domain.entries.deliveries import Delivery, Incoming, Placement
from leaderboard.domain.entries.submissions import Details
from leaderboard.domain.locks import locked
from leaderboard.domain.organising import schedule
from leaderboard.domain.people import teams
from leaderboard.models import Benchmark, Run, Submission, Team, Upload, User
from scoring.errors import Refusal
from scoring.files.clutter import is_passed_over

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
    delivery = replace(
        delivery,
        rejected=refills.rejected_files(submission.runs.all()).values(),
        settings_by_folder=refills.settings_by_folder(submission),
    )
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


def dismiss_not_taken(*, by: User, submission: Submission) -> None:
    """Stop naming the files that had no place, once the team has seen that they belong nowhere."""
    disclosure.require_member(by, submission.team)
    with locked(submission.benchmark_id):
        submission.refresh_from_db(fields=["errors"])
        submission.errors = [each for each in submission.errors if is_passed_over(each)]
        submission.save(update_fields=["errors"])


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
    earlier_errors = refills.errors_that_stand(submission, wanted)
    new, clashes = refills.make_room(submission, wanted, seedless)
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
