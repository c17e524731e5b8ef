"""A submission as one viewer may see it. Pages, the API and mail all show this, and no more."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any
from uuid import UUID

from django.db.models import F
from django.urls import reverse

from leaderboard.domain import disclosure, queue
from leaderboard.models import Benchmark, Job, Run, Score, Submission, Upload
from leaderboard.models.jobs import JobQuerySet
from scoring.benchmarks import cell_key, track_name
from scoring.benchmarks.paths import names_seed
from scoring.benchmarks.seeds import DEFAULT_SEED
from scoring.files.clutter import PASSED_OVER


@dataclass(frozen=True, kw_only=True)
class RunReport:
    id: int
    language: str
    setting: str
    seed: int
    status: str
    outdated: bool  # It was scored, and does not fit the live test set. Its status reads rejected
    metrics: dict[str, float | None]
    private_metrics: dict[str, float | None]
    signature: str
    # For insiders alone; empty for everyone else.
    path: str = ""
    checksum: str = ""
    place: int | None = None
    question: str = ""
    read_as: str = ""
    threshold: float | None = None
    errors: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def track(self) -> str:
        return track_name(self.setting, self.language)

    @property
    def cell(self) -> str:
        return cell_key(self.setting, self.language, self.seed)


@dataclass(frozen=True)
class FileReport:
    id: int
    path: str
    size: int
    checksum: str
    arrived_at: datetime

    @classmethod
    def of(cls, upload: Upload) -> "FileReport":
        return cls(upload.pk, upload.path, upload.size, upload.checksum, upload.arrived_at)


@dataclass(frozen=True, kw_only=True)
class Summary:
    """A line in the list of one's own submissions."""

    id: UUID
    url: str
    benchmark: Benchmark
    name: str
    team: str
    status: str
    counts: dict[str, int]
    visibility: str
    check_only: bool
    withdrawn: bool
    final: bool
    sanction: str
    created_at: datetime


@dataclass(frozen=True, kw_only=True)
class SubmissionReport:
    id: UUID
    url: str
    benchmark: Benchmark
    name: str
    description: str
    team: str
    paper_url: str
    code_url: str
    declarations: dict[str, Any]
    deterministic: bool
    visibility: str
    baseline: bool
    verified: bool
    check_only: bool
    withdrawn: bool
    created_at: datetime
    status: str
    runs: list[RunReport]
    insider: bool
    # For insiders alone; empty for everyone else.
    final: bool
    sanction: str
    sanction_reason: str
    errors: tuple[str, ...]
    files: list[FileReport]

    @property
    def pending(self) -> bool:
        return self.status in Run.PENDING

    @property
    def counts(self) -> dict[str, int]:
        """The number of runs in each status that occurs."""
        return _in_order(Counter(run.status for run in self.runs))

    @property
    def outdated(self) -> bool:
        return any(run.outdated for run in self.runs)

    @property
    def not_taken(self) -> list[str]:
        return [error for error in self.errors if not error.endswith(PASSED_OVER)]

    @property
    def passed_over(self) -> list[str]:
        return [error for error in self.errors if error.endswith(PASSED_OVER)]

    @property
    def questions(self) -> dict[str, list[RunReport]]:
        """The runs that wait for each answer."""
        asked = dict.fromkeys(run.question for run in self.runs if run.question)
        return {each: [run for run in self.runs if run.question == each] for each in asked}

    @property
    def answers(self) -> dict[str, list[RunReport]]:
        """The runs of a check that have had each answer, which can still be corrected."""
        ended = [run for run in self.runs if self.check_only and run.checksum and not run.question]
        given = {
            "as": [run for run in ended if run.read_as],
            "threshold": [run for run in ended if run.threshold is not None],
        }
        return {question: runs for question, runs in given.items() if runs}


def report(submission: Submission, *, insider: bool) -> SubmissionReport:
    """For a submission from `disclosure.visible_submissions`, with `disclosure.is_insider`."""
    # Read in the order that they are written, so that "scored" is never said too early.
    runs = list(submission.runs.select_related("track", "upload").order_by("track", "seed"))
    being_ranked = _ranking_jobs(submission.jobs.all()).exists()
    reports = _run_reports(submission, runs, insider)
    credit = disclosure.credit(submission, insider=insider)
    return SubmissionReport(
        id=submission.pk,
        url=_page_of(submission),
        benchmark=submission.benchmark,
        name=submission.name,
        description=submission.description,
        team=credit.team,
        paper_url=credit.paper_url,
        code_url=credit.code_url,
        declarations=submission.declarations,
        deterministic=submission.deterministic,
        visibility=submission.visibility,
        baseline=submission.baseline,
        verified=submission.verified,
        check_only=submission.check_only,
        withdrawn=submission.withdrawn_at is not None,
        created_at=submission.created_at,
        status=overall_status({run.status for run in reports}, being_ranked=being_ranked),
        runs=reports,
        insider=insider,
        final=submission.final and insider,
        sanction=submission.sanction if insider else "",
        sanction_reason=submission.sanction_reason if insider else "",
        errors=tuple(submission.errors) if insider else (),
        files=_files(runs) if insider else [],
    )


def summaries(submissions: Sequence[Submission]) -> list[Summary]:
    """For submissions of the viewer's own teams, in three queries however many they are."""
    counts = run_counts(submissions)
    jobs = _ranking_jobs(Job.objects.filter(submission__in=submissions))
    being_ranked = set(jobs.values_list("submission", flat=True))
    return [
        Summary(
            id=each.pk,
            url=_page_of(each),
            benchmark=each.benchmark,
            name=each.name,
            team=each.team.name,
            status=overall_status(set(counts[each.pk]), being_ranked=each.pk in being_ranked),
            counts=counts[each.pk],
            visibility=each.visibility,
            check_only=each.check_only,
            withdrawn=each.withdrawn_at is not None,
            final=each.final,
            sanction=each.sanction,
            created_at=each.created_at,
        )
        for each in submissions
    ]


def run_counts(submissions: Sequence[Submission]) -> dict[UUID, dict[str, int]]:
    """For each submission, the number of its runs in each status that occurs."""
    counts: dict[UUID, Counter[str]] = {each.pk: Counter() for each in submissions}
    runs, outdated = Run.objects.filter(submission__in=submissions), _outdated(submissions)
    for pk, submission, status in runs.values_list("pk", "submission", "status"):
        counts[submission][_shown_status(status, pk in outdated)] += 1
    return {pk: _in_order(own) for pk, own in counts.items()}


def overall_status(statuses: set[str], *, being_ranked: bool) -> str:
    """A submission's status, from its runs'. It is `scored` only once the tables show it."""
    Status = Run.Status
    if Status.QUEUED in statuses and statuses <= {Status.QUEUED, Status.REJECTED}:
        return Status.QUEUED.value
    if statuses & set(Run.PENDING) or (being_ranked and Status.SCORED in statuses):
        return Status.SCORING.value
    ends = (Status.SCORED, Status.VALID, Status.FAILED)
    return next((status.value for status in ends if status in statuses), Status.REJECTED.value)


def _outdated(submissions: Sequence[Submission]) -> set[int]:
    """The runs that were scored, and do not fit the live test set."""
    misfits = Score.objects.misfits().filter(
        disclosure.ON_LIVE_TEST_SET, run__submission__in=submissions, run__status=Run.Status.SCORED
    )
    return set(misfits.values_list("run", flat=True))


def _shown_status(status: str, outdated: bool) -> str:
    return Run.Status.REJECTED.value if outdated else status


def _ranking_jobs(jobs: JobQuerySet) -> JobQuerySet:
    """Those that stand between a scored run and the tables."""
    # A run that was scored just before a switch has no live score for a moment.
    catching_up = jobs.owed().filter(kind=Job.Kind.RESCORE, test_set=F("run__track__test_set"))
    return queue.refreshes(jobs.owed(), new_scores=True) | catching_up


def _page_of(submission: Submission) -> str:
    if submission.check_only:
        return reverse("my-submission", args=[submission.pk])
    return submission.get_absolute_url()


def _in_order(counts: Mapping[str, int]) -> dict[str, int]:
    return {status: counts[status] for status in Run.Status.values if status in counts}


def _files(runs: list[Run]) -> list[FileReport]:
    uploads = dict.fromkeys(run.upload for run in runs if run.upload)
    return [FileReport.of(upload) for upload in uploads]


def _run_reports(submission: Submission, runs: list[Run], insider: bool) -> list[RunReport]:
    public, private = (_scores_by_run(submission, private=share) for share in (False, True))
    waiting = insider and any(run.status == Run.Status.QUEUED for run in runs)
    places = queue.places() if waiting else {}
    outdated = _outdated([submission])
    odd = _oddly_seedless(submission, runs) if insider else set()
    first_seeds: dict[tuple[int, str], int] = {}
    reports = []
    for run in runs:
        score = public.get(run.pk) if run.status == Run.Status.SCORED else None
        details: dict[str, Any] = {}
        if insider:
            first_seed = run.seed
            if score and score.metrics:
                first_seed = first_seeds.setdefault((run.track_id, score.fingerprint), run.seed)
            details = _insider_details(run, score, first_seed, is_odd=run.pk in odd)
            details["place"] = places.get(run.pk)
        reports.append(
            RunReport(
                id=run.pk,
                language=run.track.language,
                setting=run.track.setting,
                seed=run.seed,
                status=_shown_status(run.status, run.pk in outdated),
                outdated=run.pk in outdated,
                metrics=_published(submission, score),
                private_metrics=_published(submission, private.get(run.pk)),
                signature=disclosure.published_signature(score) if score else "",
                **details,
            )
        )
    return reports


def _oddly_seedless(submission: Submission, runs: list[Run]) -> set[int]:
    """Runs whose paths name no seed, though others on their track do: they may be strays."""
    named = partial(names_seed, submission.benchmark.definition)
    seedless = [run for run in runs if run.seed == DEFAULT_SEED and not named(run.path)]
    return {
        run.pk
        for run in seedless
        if any(other.track_id == run.track_id and named(other.path) for other in runs)
    }


def _scores_by_run(submission: Submission, *, private: bool) -> dict[int, Score]:
    scores = disclosure.visible_scores(submission, private=private).defer("deviations")
    return {score.run_id: score for score in scores.select_related("run", "test_set")}


def _published(submission: Submission, score: Score | None) -> dict[str, float | None]:
    if score is None or not score.metrics:
        return {}
    return disclosure.publish(submission.benchmark.definition, score.metrics, score.items)


def _insider_details(
    run: Run, score: Score | None, first_seed: int, *, is_odd: bool
) -> dict[str, Any]:
    errors, warnings = list(run.errors), [*run.warnings, *(score.hints if score else ())]
    if score and score.errors:
        errors = [
            f"This file does not fit {score.test_set} of the test set, so it is no longer ranked. "
            "Start a new submission with predictions for that version.",
            *score.errors,
        ]
    if is_odd:
        warnings.append(
            f"{run.path} names no seed, unlike another file of its track, and counts as seed "
            f"{run.seed}. See that it holds predictions, and not the labels or an earlier try."
        )
    if first_seed != run.seed:
        warnings.append(f"These are the same predictions as seed {first_seed}, so they count once.")
    return {
        "path": run.path,
        "checksum": run.upload.checksum if run.upload else "",
        "question": run.question if run.upload else "",
        "read_as": run.read_as,
        "threshold": run.threshold,
        "errors": tuple(errors),
        "warnings": tuple(warnings),
    }
