"""Sorts the files of one request into cells. Only their names are read here."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from posixpath import dirname
from typing import get_args

from django.conf import settings
from django.conf.global_settings import LANGUAGES
from django.core.files import File
from django.utils import timezone

from leaderboard.models import Benchmark, Track
from scoring.benchmarks.definition import Definition
from scoring.benchmarks.paths import (
    ABOUT_THE_PATH,
    Cell,
    foreign_doubts,
    foreign_problems,
    is_plainly_in,
    language_doubts,
    languages_named,
    loose_tag_doubts,
    names_seed,
    place,
    rivalry,
    seed_doubts,
    setting_doubts,
    setting_named,
    tag_doubts,
)
from scoring.benchmarks.seeds import MAX_SEED
from scoring.errors import Refusal
from scoring.files import archives, clutter, mistakes
from scoring.files.limits import size_text
from scoring.kinds import ReadAs

READINGS = get_args(ReadAs)
MAX_PATH_LENGTH = 1000
# Not English: a path often names it as the language of training.
WORLD_LANGUAGES = {code: name for code, name in LANGUAGES if len(code) == 2 and code != "en"}


@dataclass(eq=False)
class Incoming:
    path: str  # With its folders, which name its track
    file: "File[bytes]"

    def __post_init__(self) -> None:
        self.path = _legible(self.path)


@dataclass(frozen=True, kw_only=True)
class Delivery:
    """The files of one request, with what fills in what their paths leave out."""

    files: Sequence[Incoming]
    language: str = ""
    setting: str = ""
    seed: int | None = None
    read_as: str = ""
    threshold: float | None = None
    more: bool = False  # Another request follows, so the entry is not finished yet
    rejected: Collection[int] = ()  # CRCs of the files that the submission has rejected
    settings_by_folder: Mapping[str, str] = field(default_factory=dict)  # Of its earlier files
    arrived_at: datetime = field(default_factory=timezone.now)

    def __post_init__(self) -> None:
        require_reading(self.read_as, self.threshold)
        if self.seed is not None and not 0 <= self.seed <= MAX_SEED:
            raise Refusal(f"seed: Give a whole number from 0 to {MAX_SEED}.")


@dataclass(frozen=True)
class Candidate:
    """A file, or a member of one, that wants to be a run."""

    incoming: Incoming
    member: str = ""
    crc32: int | None = None
    errors: tuple[str, ...] = ()

    @property
    def path(self) -> str:
        return _legible("/".join(filter(None, [self.incoming.path, self.member])))


@dataclass(frozen=True)
class Placement:
    candidate: Candidate
    rivals: Sequence[Candidate]  # Others that want the same cell
    track: Track
    seed: int
    is_seed_stated: bool  # By its path or by a field
    errors: Sequence[str]  # If any, the run is rejected unread
    warnings: Sequence[str]


def require_reading(read_as: str, threshold: float | None) -> None:
    if read_as and read_as not in READINGS:
        raise Refusal(f"as: Choose from {', '.join(READINGS)}.")
    if threshold is not None and not math.isfinite(threshold):
        raise Refusal("threshold: Give a number, such as 0.5.")


def sort(
    benchmark: Benchmark, delivery: Delivery
) -> tuple[list[Placement], dict[Candidate, Sequence[str]]]:
    """Place each file, and say why the others have no place. One bad file sinks no other."""
    definition = benchmark.definition
    _given_track(definition, delivery)  # A wrong field refuses the request, not each file
    tracks = {(track.setting, track.language): track for track in benchmark.tracks.all()}
    cells: dict[Cell, list[Candidate]] = defaultdict(list)
    unplaced: dict[Candidate, Sequence[str]] = {}
    candidates = _candidates(delivery)
    likely = set(clutter.likely_predictions([each.path for each in candidates]))
    data = [each for each in candidates if each.path in likely]
    for candidate in data:
        try:
            cell = cell_of(definition, delivery, candidate.path)
            _require_test_set(tracks[cell.setting, cell.language], candidate)
            cells[cell].append(candidate)
        except Refusal as refusal:
            own = candidate.errors or mistakes.unread_archive(candidate.path)
            if not (own or delivery.language):
                own = foreign_problems(definition, candidate.path, WORLD_LANGUAGES)
            unplaced[candidate] = own or refusal.problems
    _pass_over_labels(definition, cells)
    # A by-product is named unless its track has predictions, since it may have been meant as such.
    filled = {(cell.setting, cell.language) for cell in cells}
    taken = set(data) - _reports_without_track(unplaced, cells)
    for each in candidates:
        if each not in taken and _track_of(definition, delivery, each.path) not in filled:
            unplaced[each] = [f"{each.path} {clutter.PASSED_OVER}"]
    needed = needed_fields(definition, delivery, [each.path for each in data])
    placements = [
        _placement(
            definition, delivery, tracks[cell.setting, cell.language], cell, candidates, needed
        )
        for cell, candidates in cells.items()
    ]
    return placements, unplaced


def cell_of(definition: Definition, delivery: Delivery, path: str) -> Cell:
    given = _given_track(definition, delivery)
    try:
        return place(definition, path, seed=delivery.seed, **given)
    except Refusal:
        earlier = delivery.settings_by_folder.get(dirname(path))
        if delivery.setting or not earlier:
            raise
    return place(definition, path, seed=delivery.seed, **given | {"setting": earlier})


def _pass_over_labels(definition: Definition, cells: dict[Cell, list[Candidate]]) -> None:
    """A `labels.txt` beside the seeds of a track would be another seed, and score perfectly."""
    seeds = Counter((cell.setting, cell.language) for cell in cells)
    for cell, own in list(cells.items()):
        if seeds[cell.setting, cell.language] > 1:
            own[:] = [
                each
                for each in own
                if not clutter.may_be_labels(each.path) or names_seed(definition, each.path)
            ]
        if not own:
            del cells[cell]


def _reports_without_track(
    unplaced: Collection[Candidate], cells: dict[Cell, list[Candidate]]
) -> set[Candidate]:
    """A `results.json` above or beside the predictions for several languages names none itself."""
    placed = [each.path for own in cells.values() for each in own]
    if all(map(clutter.may_be_report, placed)):  # Then that is what predictions are called here
        return set()
    return {each for each in unplaced if clutter.may_be_report(each.path)}


def _track_of(definition: Definition, delivery: Delivery, path: str) -> tuple[str, str] | None:
    try:
        cell = cell_of(definition, delivery, path)
    except Refusal:
        return None
    return cell.setting, cell.language


def _placement(
    definition: Definition,
    delivery: Delivery,
    track: Track,
    cell: Cell,
    among: list[Candidate],
    needed: Collection[str],
) -> Placement:
    likeliest = clutter.likeliest([each.path for each in among])
    rejected = [each.path for each in among if each.crc32 in delivery.rejected]
    kept = set(likeliest) - set(clutter.saved_anew(likeliest, rejected))
    first, *rivals = _without_zipped_copies([each for each in among if each.path in kept])
    warnings = overruled(definition, delivery, first.path, needed)
    if len(likeliest) == 1:
        warnings += clutter.choice_doubts(first.path, [each.path for each in among])
    warnings += language_doubts(definition, first.path, cell.language)
    if not (delivery.language and cell.language in languages_named(definition, first.path)):
        warnings += tag_doubts(definition, first.path, cell.language)
    warnings += foreign_doubts(definition, first.path, cell.language, WORLD_LANGUAGES)
    if not delivery.language:
        warnings += loose_tag_doubts(definition, first.path)
    if not delivery.setting:
        warnings += setting_doubts(definition, first.path, cell)
    if delivery.seed is None:
        warnings += seed_doubts(definition, first.path, cell.seed)
    errors = [rivalry(cell, [each.path for each in (first, *rivals)])] if rivals else first.errors
    is_stated = delivery.seed is not None or names_seed(definition, first.path)
    return Placement(first, rivals, track, cell.seed, is_stated, errors, warnings)


def _without_zipped_copies(candidates: list[Candidate]) -> list[Candidate]:
    """A zip often still lies beside the file or folder that it was made from."""
    loose = {each.crc32 for each in candidates if not each.member}
    return [each for each in candidates if not (each.member and each.crc32 in loose)]


def _legible(path: str) -> str:
    """A path that is safe in a database, a header and a terminal."""
    return "".join(filter(str.isprintable, path[-MAX_PATH_LENGTH:])).replace("\\", "/")


def _given_track(definition: Definition, delivery: Delivery) -> dict[str, str]:
    return {
        "language": delivery.language and definition.language(delivery.language).code,
        "setting": delivery.setting and setting_named(definition, delivery.setting),
    }


def _candidates(delivery: Delivery) -> list[Candidate]:
    files = delivery.files
    if not files:
        raise Refusal("No file arrived. Choose a prediction file, a zip or a folder.")
    size, limit = sum(incoming.file.size for incoming in files), settings.LIMITS.upload_bytes
    if size > limit:
        raise Refusal(
            f"The upload has {size_text(size)}, and the limit is {size_text(limit)}. "
            "Zip the files, or send them in several steps."
        )
    wanted = [incoming for incoming in files if not clutter.is_junk(incoming.path)] or files
    return [candidate for incoming in wanted for candidate in _candidates_in(incoming)]


def _candidates_in(incoming: Incoming) -> list[Candidate]:
    try:
        members = archives.list_members(incoming.file, incoming.path, settings.LIMITS)
    except Refusal as refusal:
        return [Candidate(incoming, errors=refusal.problems)]
    crcs = archives.crc32s(incoming.file, incoming.path, members, settings.LIMITS)
    return [Candidate(incoming, *each) for each in zip(members or [""], crcs, strict=True)]


def _require_test_set(track: Track, candidate: Candidate) -> None:
    if track.test_set_id is None:
        raise Refusal(
            f"{candidate.path} cannot be scored yet: the organisers have loaded no test set "
            f"for {track}."
        )


def needed_fields(definition: Definition, delivery: Delivery, paths: Sequence[str]) -> set[str]:
    """The given ones without which some of the paths would fit no track, or another."""
    return {
        name
        for name, rest in [
            ("language", replace(delivery, language="")),
            ("setting", replace(delivery, setting="", settings_by_folder={})),
        ]
        if getattr(delivery, name)
        if any(_track_of(definition, rest, x) != _track_of(definition, delivery, x) for x in paths)
    }


def overruled(
    definition: Definition, delivery: Delivery, path: str, needed: Collection[str]
) -> list[str]:
    """A warning for each field over which a path has won, unless it is meant for other files."""
    cell = cell_of(definition, delivery, path)
    given = _given_track(definition, delivery) | {"seed": delivery.seed}
    return [
        f"{ABOUT_THE_PATH} names the {name} {getattr(cell, name)}, so {value} was not used."
        for name, value in given.items()
        if value not in ("", None, getattr(cell, name))
        if name not in needed or not is_plainly_in(definition, path, cell.language)
    ]
