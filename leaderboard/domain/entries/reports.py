"""A submission as one viewer may see it. Pages, the API and mail all show this, and no more."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.urls import reverse

from leaderboard.domain import disclosure
from leaderboard.domain.entries import statuses
from leaderboard.domain.entries.run_reports import RunReport, run_reports
from leaderboard.models import Benchmark, Run, Submission, Upload
from scoring.benchmarks.paths import NO_FREE_CELL
from scoring.files.clutter import is_passed_over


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
        return statuses.in_order(Counter(run.status for run in self.runs))

    @property
    def outdated(self) -> bool:
        return any(run.outdated for run in self.runs)

    @property
    def not_taken(self) -> list[str]:
        return [error for error in self.errors if not is_passed_over(error)]

    @property
    def has_unplaced(self) -> bool:
        """Whether a file was not taken that may only lack its track or seed."""
        return any(NO_FREE_CELL not in error for error in self.not_taken)

    @property
    def passed_over(self) -> list[str]:
        return [error for error in self.errors if is_passed_over(error)]

    @property
    def questions(self) -> dict[str, list[RunReport]]:
        """The runs that wait for each answer."""
        asked = dict.fromkeys(run.question for run in self.runs if run.question)
        return {each: [run for run in self.runs if run.question == each] for each in asked}

    @property
    def answers(self) -> dict[str, list[RunReport]]:
        """The runs of a check whose reading can still be changed, by the option that does it."""
        ended = [run for run in self.runs if self.check_only and run.checksum and not run.question]
        given = {
            "as": [run for run in ended if run.reading],
            "threshold": [run for run in ended if run.threshold is not None],
        }
        return {question: runs for question, runs in given.items() if runs}


def report(submission: Submission, *, insider: bool) -> SubmissionReport:
    """For a submission from `disclosure.visible_submissions`, with `disclosure.is_insider`."""
    # Read in the order that they are written, so that "scored" is never said too early.
    runs = list(submission.runs.select_related("track", "upload").order_by("track", "seed"))
    being_ranked = statuses.ranking_jobs(submission.jobs.all()).exists()
    reports = run_reports(submission, runs, insider)
    credit = disclosure.credit(submission, insider=insider)
    return SubmissionReport(
        id=submission.pk,
        url=page_of(submission),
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
        status=statuses.of_submission({run.status for run in reports}, being_ranked=being_ranked),
        runs=reports,
        insider=insider,
        final=submission.final and insider,
        sanction=submission.sanction if insider else "",
        sanction_reason=submission.sanction_reason if insider else "",
        errors=tuple(submission.errors) if insider else (),
        files=_files(runs) if insider else [],
    )


def page_of(submission: Submission) -> str:
    if submission.check_only:
        return reverse("my-submission", args=[submission.pk])
    return submission.get_absolute_url()


def _files(runs: list[Run]) -> list[FileReport]:
    uploads = dict.fromkeys(run.upload for run in runs if run.upload)
    return [FileReport.of(upload) for upload in uploads]
