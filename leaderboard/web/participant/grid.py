"""Lays a submission's runs out as languages × settings, with what is still missing."""

from collections import defaultdict
from dataclasses import dataclass

from leaderboard.domain.entries.reports import SubmissionReport
from leaderboard.domain.entries.run_reports import RunReport
from scoring.benchmarks.definition import Language, Setting

MAX_MISSING_SHOWN = 5


@dataclass(frozen=True)
class GridCell:
    runs: list[RunReport]
    missing: int  # Seeds that a full entry would also have
    has_gold: bool

    @property
    def gaps(self) -> range:
        return range(min(self.missing, MAX_MISSING_SHOWN))


@dataclass(frozen=True)
class Grid:
    settings: list[Setting]  # Those with runs first, since a phone shows one
    # A cell is None where the language takes no part in the setting.
    rows: list[tuple[Language, list[GridCell | None]]]
    missing: int  # The reference language is optional, and does not count


def grid_of(report: SubmissionReport) -> Grid:
    definition = report.benchmark.definition
    seeds = 1 if report.deterministic else definition.seeds
    runs: dict[tuple[str, str], list[RunReport]] = {track: [] for track in definition.tracks}
    for run in report.runs:
        runs[run.setting, run.language].append(run)
    served = set(report.benchmark.tracks.exclude(test_set=None).values_list("setting", "language"))
    cells = {
        track: GridCell(held, max(seeds - len(held), 0) if track in served else 0, track in served)
        for track, held in runs.items()
    }
    used = {run.setting for run in report.runs}
    settings = sorted(definition.settings, key=lambda setting: setting.slug not in used)
    rows = [
        (language, [cells.get((setting.slug, language.code)) for setting in settings])
        for language in definition.languages
    ]
    required = [cell for language, row in rows if not language.reference for cell in row if cell]
    return Grid(settings, rows, sum(cell.missing for cell in required))


def warnings_of(report: SubmissionReport) -> list[tuple[str, list[RunReport]]]:
    """Each warning once, since the files of an entry tend to share their faults."""
    warned = defaultdict(list)
    for run in report.runs:
        for warning in run.warnings:
            warned[warning.removeprefix(run.path).lstrip(":, ")].append(run)
    return list(warned.items())
