"""Tells a client, from paths alone, what would become of the files that it means to send.

So a folder that travels in many requests is judged as a whole, like a zip, before its first byte.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from uuid import UUID

from django.core.files.base import ContentFile

from leaderboard.domain import disclosure
from leaderboard.domain.entries import deliveries, doubts, quotas, refills, uploads
from leaderboard.domain.entries.deliveries import Delivery, Incoming, Placement
from leaderboard.domain.entries.reports import FileReport
from leaderboard.domain.organising import schedule
from leaderboard.domain.people import teams
from leaderboard.models import Benchmark, Run, Submission, Team, User
from scoring.benchmarks import cell_key
from scoring.benchmarks.paths import Cell
from scoring.errors import Refusal
from scoring.files.clutter import likely_predictions, saved_anew


@dataclass(frozen=True)
class PlannedFile:
    path: str
    errors: Sequence[str]
    cell: str = ""
    warnings: Sequence[str] = ()


@dataclass(frozen=True)
class Plan:
    submission: UUID | None
    files: list[PlannedFile]
    arrived: list[FileReport]  # Sending these again would change nothing
    rejected: dict[str, int]  # CRC by path


def plan(
    *,
    by: User,
    benchmark: Benchmark,
    paths: Sequence[str],
    delivery: Delivery,
    team: Team | None,
    check_only: bool,
    submission: Submission | None,
) -> Plan:
    """`delivery` gives what fills in the paths, and `submission` is the one to add to, if any."""
    if submission:
        disclosure.require_member(by, submission.team)
        if reason := uploads.why_out(submission):
            raise Refusal(reason)
        if benchmark != submission.benchmark:
            raise Refusal(
                f"That submission is for {submission.benchmark.slug}, not {benchmark.slug}."
            )
        if team and team != submission.team:
            raise Refusal(
                f"team: This submission belongs to {submission.team}. "
                f"To enter for {team}, start one under another name."
            )
        uploads.refuse_to_score_a_check(submission, check_only=check_only)
        team, check_only = submission.team, submission.check_only
        delivery = replace(delivery, settings_by_folder=refills.settings_by_folder(submission))
    team = team or teams.only_choice(by, benchmark)
    disclosure.require_member(by, team)
    sent_as = {Incoming(path, ContentFile(b"")): path for path in paths}
    placements, unplaced = (
        deliveries.sort(benchmark, replace(delivery, files=list(sent_as))) if paths else ([], {})
    )
    taken = _taken_cells(submission)
    new = [each for each in placements if not each.errors and _cell(each) not in taken]
    tracks = [each.track for each in new] + [run.track for run in taken.values()]
    quotas.enforce_seeds(benchmark, [(track.language, track.setting) for track in tracks])
    if not check_only and (new or not submission):
        schedule.require_open(benchmark, delivery.arrived_at)
        teams.require_entrant(by, benchmark, team)
        is_new = not taken and not (submission and submission.charged_at)
        quotas.foresee(team, benchmark, new_runs=len(new), is_new=is_new)

    files = [PlannedFile(sent_as[each.incoming], errors) for each, errors in unplaced.items()]
    runs = list(submission.runs.all()) if submission else []
    left_open = refills.still_open(runs, sent={(each.track.pk, each.seed) for each in placements})
    rejected = refills.rejected_files(runs)
    pooled = doubts.of_pooling(
        benchmark, ((x.track, x.seed, x.candidate.path) for x in placements if not x.errors)
    )
    for placement in placements:
        warnings = [*placement.warnings, *pooled.get(placement.track.pk, [])]
        warnings += _displaced(placement, runs)
        errors = placement.errors or _seed_questions(placement, left_open, runs)
        if yielding := _yielding(placement, rejected):
            errors, warnings = [], warnings + yielding
        for each in (placement.candidate, *placement.rivals):
            files.append(PlannedFile(sent_as[each.incoming], errors, _cell(placement), warnings))
    if submission is None:
        return Plan(None, files, [], {})
    return Plan(submission.pk, files, _arrived(submission, delivery, paths), rejected)


def _seed_questions(placement: Placement, left_open: list[Run], runs: list[Run]) -> list[str]:
    """A file under the path of the one in its cell is likely a repeat, which is passed over."""
    path, cell = placement.candidate.path, (placement.track.pk, placement.seed)
    is_repeat = any((run.track_id, run.seed) == cell and run.path == path for run in runs)
    question = refills.seed_question(path, placement.track, left_open)
    return [question] if question and not (placement.is_seed_stated or is_repeat) else []


def _displaced(placement: Placement, runs: list[Run]) -> list[str]:
    """Under another name it may be no correction, and a teammate's file would be gone."""
    cell, name = (placement.track.pk, placement.seed), placement.candidate.path
    return [
        f"This replaces {run.path}, which has passed the check."
        for run in runs
        if (run.track_id, run.seed) == cell and run.status == Run.Status.VALID
        if not f"/{run.path}".endswith(f"/{name}")
    ]


def _yielding(placement: Placement, rejected: Collection[str]) -> list[str]:
    """If all of a cell's files but one were rejected. Only their bytes tell if they still are."""
    paths = [each.path for each in (placement.candidate, *placement.rivals)]
    old = saved_anew(paths, rejected)
    if len(old) != len(placement.rivals):
        return []
    return [f"{path} was rejected, and is passed over unless it has changed." for path in old]


def _arrived(submission: Submission, delivery: Delivery, paths: Sequence[str]) -> list[FileReport]:
    """The uploads that hold no bad run, and would fare the same if sent like this."""
    definition = submission.benchmark.definition
    needed = deliveries.needed_fields(definition, delivery, likely_predictions([*paths]))

    def is_settled(run: Run) -> bool:
        if run.status in (Run.Status.REJECTED, Run.Status.FAILED):
            return False
        if run.status == Run.Status.VALID and _reads_otherwise(delivery, run):
            return False
        try:
            cell = deliveries.cell_of(definition, delivery, run.path)
        except Refusal:
            return False
        news = set(deliveries.overruled(definition, delivery, run.path, needed)) - set(run.warnings)
        if run.status == Run.Status.VALID and news:  # A correction must not be dropped unseen
            return False
        return cell == Cell(run.track.setting, run.track.language, run.seed)

    sent = submission.uploads.prefetch_related("runs__track")
    return [FileReport.of(each) for each in sent if all(map(is_settled, each.runs.all()))]


def _reads_otherwise(delivery: Delivery, run: Run) -> bool:
    is_alike = delivery.read_as in ("", run.read_as) and delivery.threshold in (None, run.threshold)
    return not is_alike


def _taken_cells(submission: Submission | None) -> dict[str, Run]:
    runs = submission.runs.filter(status__in=Run.BINDING) if submission else Run.objects.none()
    return {run.cell: run for run in runs.select_related("track")}


def _cell(of: Placement) -> str:
    return cell_key(of.track.setting, of.track.language, of.seed)
