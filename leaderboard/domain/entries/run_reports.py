"""A submission's runs as one viewer may see them."""

from dataclasses import dataclass
from typing import Any

from leaderboard.domain import disclosure, queue
from leaderboard.domain.entries import doubts, statuses
from leaderboard.domain.gold import notices
from leaderboard.models import Run, Score, Submission
from scoring.benchmarks import cell_key, track_name
from scoring.benchmarks.paths import count_of_rivals
from scoring.errors import usual_threshold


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
    crc32: int | None = None
    place: int | None = None
    question: str = ""
    read_as: str = ""
    found_as: str = ""
    threshold: float | None = None
    errors: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def track(self) -> str:
        return track_name(self.setting, self.language)

    @property
    def reading(self) -> str:
        """What its values are taken for: ranks, scores or an order."""
        return self.read_as or self.found_as

    @property
    def rivals(self) -> int:
        """How many files want its cell, if several do."""
        return sum(map(count_of_rivals, self.errors))

    @property
    def advice(self) -> str:
        """What suits its values, if it waits for a threshold."""
        if self.question != "threshold" or not self.errors:
            return ""
        usual = usual_threshold(self.errors[0])
        return f"usual threshold: {usual}" if usual else "values not from 0 to 1"

    @property
    def cell(self) -> str:
        return cell_key(self.setting, self.language, self.seed)


def run_reports(submission: Submission, runs: list[Run], insider: bool) -> list[RunReport]:
    public, private = (_scores_by_run(submission, private=share) for share in (False, True))
    waiting = insider and any(run.status == Run.Status.QUEUED for run in runs)
    places = queue.places() if waiting else {}
    outdated = statuses.outdated_runs([submission])
    warnings = doubts.about(submission, runs) if insider else {}
    first_seeds: dict[tuple[int, str], int] = {}
    reports = []
    for run in runs:
        score = public.get(run.pk) if run.status == Run.Status.SCORED else None
        details: dict[str, Any] = {}
        if insider:
            first_seed = run.seed
            if score and score.metrics:
                first_seed = first_seeds.setdefault((run.track_id, score.fingerprint), run.seed)
            details = _insider_details(run, score, first_seed, warnings[run.pk])
            details["place"] = places.get(run.pk)
        reports.append(
            RunReport(
                id=run.pk,
                language=run.track.language,
                setting=run.track.setting,
                seed=run.seed,
                status=statuses.of_run(run.status, run.pk in outdated),
                outdated=run.pk in outdated,
                metrics=_published(submission, score),
                private_metrics=_published(submission, private.get(run.pk)),
                signature=disclosure.published_signature(score) if score else "",
                **details,
            )
        )
    return reports


def _scores_by_run(submission: Submission, *, private: bool) -> dict[int, Score]:
    scores = disclosure.visible_scores(submission, private=private).defer("deviations")
    return {score.run_id: score for score in scores.select_related("run", "test_set")}


def _published(submission: Submission, score: Score | None) -> dict[str, float | None]:
    if score is None or not score.metrics:
        return {}
    return disclosure.publish(submission.benchmark.definition, score.metrics, score.items)


def _insider_details(
    run: Run, score: Score | None, first_seed: int, in_context: list[str]
) -> dict[str, Any]:
    errors, warnings = list(run.errors), [*run.warnings, *(score.hints if score else ())]
    if score and score.errors:
        errors = notices.why_unranked(score)
    warnings += in_context
    if first_seed != run.seed:
        warnings.append(f"These are the same predictions as seed {first_seed}, so they count once.")
    return {
        "path": run.path,
        "checksum": run.upload.checksum if run.upload else "",
        "crc32": run.crc32,
        "question": run.question if run.upload else "",
        "read_as": run.read_as,
        "found_as": run.found_as,
        "threshold": run.threshold,
        "errors": tuple(errors),
        "warnings": tuple(warnings),
    }
