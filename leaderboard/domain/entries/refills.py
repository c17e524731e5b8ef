"""What files that are sent later do to a submission's cells: repeat, replace or clash."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from posixpath import dirname

from leaderboard.domain.entries import readings
from leaderboard.models import Run, Submission, Track
from scoring.benchmarks.paths import NO_FREE_CELL, count_of_rivals, names_seed
from scoring.benchmarks.seeds import DEFAULT_SEED


def make_room(
    submission: Submission, wanted: list[Run], seedless: list[Run]
) -> tuple[list[Run], list[str]]:
    """Clear the cells that may be refilled. Return the runs that have one, and why others don't."""
    taken = {(run.track_id, run.seed): run for run in submission.runs.all()}
    left_open = still_open(taken.values(), sent={(run.track_id, run.seed) for run in wanted})
    seeded = [run for run in wanted if not any(run is each for each in seedless)]
    new, clashes = [], []
    replaced = [run.pk for run in left_open if _has_got_its_seed(run, seeded)]
    for run in wanted:
        old = taken.get((run.track_id, run.seed))
        question = seed_question(run.path, run.track, left_open)
        if question and any(run is each for each in seedless) and not (old and _repeats(run, old)):
            clashes.append(question)
        elif old is None or old.status not in Run.BINDING:
            if old and old.status == Run.Status.VALID and _repeats(run, old):
                _inherit_reading(run, old)
            run.expected_as = readings.expected(old, taken.values())
            run.forerunners = rejected_files([old] if old else [])
            new.append(run)
            replaced += [old.pk] if old else []
        elif any(map(count_of_rivals, run.errors)):
            clashes.append(f"{run.errors[0]} That cell keeps {old.path}, which is {old.status}.")
        elif not _repeats(run, old):
            clashes.append(_clash(run, old))
    Run.objects.filter(pk__in=replaced).delete()
    return new, clashes


def still_open(runs: Iterable[Run], *, sent: Collection[tuple[int, int]]) -> list[Run]:
    """Those that could be replaced, and whose track and seed are not among the sent ones."""
    return [x for x in runs if x.status not in Run.BINDING and (x.track_id, x.seed) not in sent]


def rejected_files(runs: Iterable[Run]) -> dict[str, int]:
    """The CRC, by path, of each file that these cells have rejected, and no answer would save."""
    found: dict[str, int] = {}
    for run in runs:
        found |= {path: crc32 for path, crc32 in run.forerunners.items() if path != run.path}
        if run.status == Run.Status.REJECTED and run.crc32 is not None and not run.question:
            found[run.path] = run.crc32
    return found


def settings_by_folder(submission: Submission) -> dict[str, str]:
    """A folder that comes again keeps its setting, unless it has served for several."""
    found = defaultdict(set)
    for path, setting in submission.runs.values_list("path", "track__setting"):
        found[dirname(path)].add(setting)
    return {folder: own.pop() for folder, own in found.items() if folder and len(own) == 1}


def seed_question(path: str, track: Track, left_open: Iterable[Run]) -> str:
    """For a file that names no seed: a mended one that is chosen alone has lost its folder."""
    seeds = sorted(each.seed for each in left_open if each.track_id == track.pk)
    return (
        f"{path} names no seed, and may be meant for seed {' or '.join(map(str, seeds))} of "
        f"{track} rather than {DEFAULT_SEED}. Give its seed, or send the folder that names it."
    ) * bool(seeds)


def _clash(run: Run, old: Run) -> str:
    source = old.path
    if run.path == old.path:
        is_same = run.crc32 == old.crc32
        source = "this file, read another way" if is_same else "this file with other contents"
    return (
        f"{run.path} {NO_FREE_CELL}: {run} is {old.status} already, from {source}, and never "
        "changes. If this file corrects it, start a new submission. Give it another seed only if "
        "it is a further run, since both then count in the mean."
    )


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


def errors_that_stand(submission: Submission, wanted: list[Run]) -> list[str]:
    """About files that were not taken. Loose files for rejected cells make up for no others."""
    if submission.more_announced_at:
        return list(submission.errors)
    rejected = {(x.track_id, x.seed): x for x in submission.runs.filter(status=Run.Status.REJECTED)}
    if any("/" in run.path or (run.track_id, run.seed) not in rejected for run in wanted):
        return []
    names = [x.path for x in wanted if not rejected[x.track_id, x.seed].path.endswith(x.path)]
    return [error for error in submission.errors if not any(f"/{x} " in f"/{error}" for x in names)]
