"""Waits for a submission, and words its results."""

import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from posixpath import basename
from typing import Any

import click

from leaderboard.cli.client.api import Api
from leaderboard.cli.progress import progress_bar
from scoring.benchmarks import track_name
from scoring.benchmarks.paths import count_of_rivals
from scoring.errors import counted, listing, shown
from scoring.files.clutter import PASSED_OVER, is_passed_over

PENDING = ("queued", "scoring")
UNSCORED = ("rejected", "failed")
MOST_RUNS_IN_FULL = 20
MOST_PROBLEMS_OF_SEVERAL = 3  # Or one file's would bury the others'
MOST_PATHS_ASIDE = 3  # Beyond it names alone are given, since each seed's folder repeats them
RUN_COLUMNS = ("Setting", "Language", "Seed", "Status")
SHORTEST_WAIT, LONGEST_WAIT = 0.2, 5.0
PATIENCE_SECONDS = 15
Json = dict[str, Any]


def wait_for(api: Api, submission_id: str) -> Json:
    start, has_told = time.monotonic(), False
    with progress_bar("Scoring") as advance:
        while True:
            submission: Json = api.call("GET", f"submissions/{submission_id}/")
            if submission["status"] not in PENDING:
                return submission
            ended = sum(run["status"] not in PENDING for run in submission["runs"])
            advance(ended / (len(submission["runs"]) + 1))  # Ranking is the last step
            places = [run["place"] for run in submission["runs"] if run["place"]]
            if places and not (ended or has_told) and time.monotonic() - start > PATIENCE_SECONDS:
                has_told = True
                click.echo(
                    f"The files are stored, and wait for a worker: place {min(places)} in the "
                    f"queue. Their page is {submission['url']}",
                    err=True,
                )
            time.sleep(min(SHORTEST_WAIT + (time.monotonic() - start) / 15, LONGEST_WAIT))


def table(submission: Json, metrics: list[Json]) -> str:
    """A line for each run; for a large scored entry, the primary metric of each track."""
    main = [metric for metric in metrics if not metric["variant"]]
    runs = submission["runs"]
    if submission["check_only"]:
        rows = [[*RUN_COLUMNS, "File"], *([*_run_columns(run), _file(run)] for run in runs)]
    elif len(runs) <= MOST_RUNS_IN_FULL:
        titles = [metric["title"] for metric in main] if any(r["metrics"] for r in runs) else []
        rows = [[*RUN_COLUMNS, *titles]]
        for run in runs:
            values = [_value(run, metric) for metric in main] if run["metrics"] else []
            rows.append([*_run_columns(run), *values])
    else:
        rows = [["Setting", "Language", f"{main[0]['title']} of each seed"]]
        for track, seeds in groupby(runs, lambda run: (run["setting"], run["language"])):
            rows.append([*track, "  ".join(_value(run, main[0]) for run in seeds)])
    widths = [max(len(row[n]) for row in rows if n < len(row)) for n in range(len(rows[0]))]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join(shown(line, 500) for line in lines)


def remarks(submission: Json, not_taken: list[str]) -> Iterator[str]:
    """What was passed over, warnings, and last why files were not scored."""
    if aside := [x.removesuffix(PASSED_OVER).strip() for x in not_taken if not _is_fault(x)]:
        names = aside if len(aside) <= MOST_PATHS_ASIDE else dict.fromkeys(map(basename, aside))
        yield f"Passed over, as a log, a config, the labels or the like: {listing(names)}."
    warned = defaultdict(list)
    for run in submission["runs"]:
        for warning in run["warnings"]:
            warned[warning].append(run)
    for warning, (first, *others) in warned.items():
        more = f" and {counted(len(others), 'more run')}" * bool(others)
        yield f"Warning, {_cell(first)}{more}: {shown(warning, 2000)}"
        if 0 < len(others) < len(submission["runs"]) - 1:
            yield f"  That is for {listing(run['path'] for run in (first, *others))}."
    refused = [run for run in submission["runs"] if run["errors"]]
    for run in refused:
        yield f"{run['status'].capitalize()}, {_cell(run)}:"
        is_long = len(refused) > 1 and len(run["errors"]) > MOST_PROBLEMS_OF_SEVERAL + 1
        errors = run["errors"][: MOST_PROBLEMS_OF_SEVERAL if is_long else None]
        yield from (f"  {shown(error, 2000)}" for error in errors)
        if is_long:
            yield "  … and more, which the submission's page lists."
    yield from (f"Not taken: {shown(error, 2000)}" for error in filter(_is_fault, not_taken))
    if any(map(_is_fault, _earlier(submission, not_taken))):
        yield "The page names what was not taken earlier. Its Dismiss button clears the count."


def noun(of: Json) -> str:
    return "check" if of["check_only"] else "submission"


def summary(submission: Json, not_taken: list[str]) -> str:
    strays = {"not taken": not_taken, "not taken earlier": _earlier(submission, not_taken)}
    counts = submission["counts"] | {x: sum(map(_is_fault, strays[x])) for x in strays}
    return ", ".join(f"{count} {status}" for status, count in counts.items() if count)


def has_faults(submission: Json, not_taken: list[str]) -> bool:
    unscored = any(run["status"] in UNSCORED for run in submission["runs"])
    return unscored or any(map(_is_fault, not_taken))


def reading_options(run: Json) -> list[str]:
    return [f"--{name} {run[name]}" for name in ("as", "threshold") if run[name] not in ("", None)]


def _earlier(submission: Json, not_taken: list[str]) -> set[str]:
    return {*submission["errors"]} - {*not_taken}


def _is_fault(error: str) -> bool:
    return not is_passed_over(error)


def _run_columns(run: Json) -> list[str]:
    return [run["setting"], run["language"], str(run["seed"]), run["status"]]


def _file(run: Json) -> str:
    if rivals := sum(map(count_of_rivals, run["errors"])):
        return f"{rivals} files, named below"
    found = [f"read as {run['found_as']}"] if run["found_as"] else []
    return "  ".join([run["path"], *reading_options(run), *([] if run["as"] else found)])


def _cell(run: Json) -> str:
    return shown(f"{track_name(run['setting'], run['language'])}, seed {run['seed']}", 200)


def _value(run: Json, metric: Json) -> str:
    value = run["metrics"].get(metric["key"])
    if value is None:
        return "–" if run["metrics"] else str(run["status"])
    return f"{value:.3e}" if metric["per_item_of"] else f"{value:.4f}"
