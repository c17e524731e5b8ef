"""A submission's runs as one viewer may see them."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import partial
from typing import Any

from leaderboard.domain import disclosure, queue
from leaderboard.domain.entries import statuses
from leaderboard.models import Run, Score, Submission
from scoring.benchmarks import cell_key, track_name
from scoring.benchmarks.paths import names_seed
from scoring.benchmarks.paths.pooling import pooling_doubts
from scoring.benchmarks.seeds import DEFAULT_SEED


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
    threshold: float | None = None
    errors: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def track(self) -> str:
        return track_name(self.setting, self.language)

    @property
    def cell(self) -> str:
        return cell_key(self.setting, self.language, self.seed)


def run_reports(submission: Submission, runs: list[Run], insider: bool) -> list[RunReport]:
    public, private = (_scores_by_run(submission, private=share) for share in (False, True))
    waiting = insider and any(run.status == Run.Status.QUEUED for run in runs)
    places = queue.places() if waiting else {}
    outdated = statuses.outdated_runs([submission])
    doubts = _doubts(submission, runs) if insider else {}
    first_seeds: dict[tuple[int, str], int] = {}
    reports = []
    for run in runs:
        score = public.get(run.pk) if run.status == Run.Status.SCORED else None
        details: dict[str, Any] = {}
        if insider:
            first_seed = run.seed
            if score and score.metrics:
                first_seed = first_seeds.setdefault((run.track_id, score.fingerprint), run.seed)
            details = _insider_details(run, score, first_seed, doubts[run.pk])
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


def _doubts(submission: Submission, runs: list[Run]) -> dict[int, list[str]]:
    """Warnings about a run that only the others give rise to."""
    odd = _oddly_seedless(submission, runs)
    copies = Counter(run.crc32 for run in runs if run.status == Run.Status.VALID)
    doubts: dict[int, list[str]] = {run.pk: [] for run in runs}
    counting = [run for run in runs if run.status != Run.Status.REJECTED]
    pooled = _pooling_doubts(submission, counting)
    for run in counting:
        doubts[run.pk] += pooled[run.track_id]
        if run.pk in odd:
            doubts[run.pk].append(
                f"{run.path} names no seed, unlike another file of its track, and counts as seed "
                f"{run.seed}. See that it holds predictions, and not the labels or an earlier try."
            )
        if run.status == Run.Status.VALID and copies[run.crc32] > 1:
            doubts[run.pk].append(
                "The same file stands in another cell of this check, and each would be scored. "
                "If one is misplaced, start a new check: a file cannot be taken out."
            )
    return doubts


def _pooling_doubts(submission: Submission, runs: list[Run]) -> dict[int, list[str]]:
    paths: dict[int, dict[int, str]] = defaultdict(dict)
    for run in runs:
        paths[run.track_id][run.seed] = run.path
    definition = submission.benchmark.definition
    return {track: pooling_doubts(definition, own) for track, own in paths.items()}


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
    run: Run, score: Score | None, first_seed: int, doubts: list[str]
) -> dict[str, Any]:
    errors, warnings = list(run.errors), [*run.warnings, *(score.hints if score else ())]
    if score and score.errors:
        errors = [
            f"This file does not fit {score.test_set} of the test set, so it is no longer ranked. "
            "Start a new submission with predictions for that version.",
            *score.errors,
        ]
    warnings += doubts
    if first_seed != run.seed:
        warnings.append(f"These are the same predictions as seed {first_seed}, so they count once.")
    return {
        "path": run.path,
        "checksum": run.upload.checksum if run.upload else "",
        "crc32": run.crc32,
        "question": run.question if run.upload else "",
        "read_as": run.read_as,
        "threshold": run.threshold,
        "errors": tuple(errors),
        "warnings": tuple(warnings),
    }
