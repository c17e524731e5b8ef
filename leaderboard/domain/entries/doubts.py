"""Warnings about a run that only other runs give rise to."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import partial

from leaderboard.domain.entries import submissions
from leaderboard.models import Benchmark, Run, Score, Submission, Track
from scoring.benchmarks.paths import names_seed
from scoring.benchmarks.paths.pooling import pooling_doubts
from scoring.benchmarks.seeds import DEFAULT_SEED


def about(submission: Submission, runs: list[Run]) -> dict[int, list[str]]:
    odd = _oddly_seedless(submission, runs)
    copies = Counter(run.crc32 for run in runs if run.status == Run.Status.VALID)
    scored = {(run.crc32, run.track_id) for run in runs if run.status == Run.Status.SCORED}
    tracks_of_file = Counter(crc32 for crc32, _ in scored)
    doubts: dict[int, list[str]] = {run.pk: [] for run in runs}
    # One that only waits for an answer counts too: after the answer, a warning would come too late.
    counting = [run for run in runs if run.status != Run.Status.REJECTED or run.question]
    pooled = of_pooling(submission.benchmark, ((x.track, x.seed, x.path) for x in counting))
    twins = _twins(submission, counting)
    for run in counting:
        if twin := twins.get(run.pk):
            doubts[run.pk].append(
                f"Your team's {twin.visibility} submission {twin.name} has the same predictions. "
                "Their equal scores can show whose the anonymous one is."
            )
        remedy = f" {_how_to_empty(run)}" * submission.check_only
        doubts[run.pk] += [doubt + remedy for doubt in pooled[run.track_id]]
        if run.pk in odd:
            doubts[run.pk].append(
                f"{run.path} names no seed, unlike another file of its track, and counts as seed "
                f"{run.seed}. See that it holds predictions, and not the labels or an earlier try."
            )
        if run.status == Run.Status.VALID and copies[run.crc32] > 1:
            doubts[run.pk].append(
                "The same file stands in another cell of this check, and each would be scored. "
                f"If one is a wrong copy, add the right file for its cell.{remedy}"
            )
        if run.status == Run.Status.SCORED and tracks_of_file[run.crc32] > 1:
            doubts[run.pk].append(
                "The same file stands in another track, which is right only if the system ignores "
                "the difference. To take a misplaced run out, withdraw the entry and send it again."
            )
    return doubts


def twin_entries(submission: Submission) -> set[Submission]:
    """Its team's entries whose equal scores would show whose the anonymous one is."""
    counting = submission.runs.exclude(status=Run.Status.REJECTED)
    return set(_twins(submission, list(counting)).values())


def of_pooling(
    benchmark: Benchmark, files: Iterable[tuple[Track, int, str]]
) -> dict[int, list[str]]:
    """By track, for files that are given as track, seed and path."""
    paths: dict[Track, dict[int, str]] = defaultdict(dict)
    for track, seed, path in files:
        paths[track][seed] = path
    definition = benchmark.definition
    return {x.pk: pooling_doubts(definition, x.language, own) for x, own in paths.items()}


def _how_to_empty(run: Run) -> str:
    how = (
        "zip the others anew" if run.member else "leave it out on the submit page, or --exclude it"
    )
    return f"A cell cannot be emptied. For that, start a new check without its file: {how}."


def _oddly_seedless(submission: Submission, runs: list[Run]) -> set[int]:
    """Runs whose paths name no seed, though others on their track do: they may be strays."""
    named = partial(names_seed, submission.benchmark.definition)
    seedless = [run for run in runs if run.seed == DEFAULT_SEED and not named(run.path)]
    return {
        run.pk
        for run in seedless
        if any(other.track_id == run.track_id and named(other.path) for other in runs)
    }


def _twins(submission: Submission, own: list[Run]) -> dict[int, Submission]:
    """By run, an entry that could unmask this one, or that it could.

    A file is known by its bytes, and once it is scored by its values, however it was saved.
    """
    others = submissions.counterparts(submission).filter(benchmark=submission.benchmark_id)
    by_id = {each.pk: each for each in others}
    if not by_id:
        return {}
    runs = Run.objects.filter(submission__in=list(by_id), status__in=Run.BINDING)
    by_crc = dict(runs.values_list("crc32", "submission"))
    scores = Score.objects.exclude(fingerprint="")
    by_values = dict(scores.filter(run__in=runs).values_list("fingerprint", "run__submission"))
    values = scores.filter(run__submission=submission).values_list("run", "fingerprint")
    found = {run.pk: by_crc[run.crc32] for run in own if run.crc32 in by_crc}
    found |= {run: by_values[each] for run, each in values if each in by_values}
    return {run: by_id[twin] for run, twin in found.items()}
