"""Says which command to run next."""

import re
import shlex

from leaderboard.cli.client.results import UNSCORED, Json, noun
from scoring.benchmarks import track_name
from scoring.benchmarks.paths import NO_FREE_CELL, count_of_rivals
from scoring.errors import listing, usual_threshold
from scoring.files.clutter import is_passed_over

PLACING = ("language", "setting", "seed")
_TAG = re.compile(r"is not clear\. If “\w+” stands for ([^,]+)")
_CHOICES = {
    "--language or --setting": re.compile(r"fits no track: .*[Cc]hoose (one|both)"),
    "--seed": re.compile(r"names no seed, .*Give its seed"),
}


def how_to_choose(errors: list[str]) -> list[str]:
    """The site words its errors for its form too, so they name no option."""
    asked = [option for option, words in _CHOICES.items() if any(map(words.search, errors))]
    if len({tag[1] for error in errors if (tag := _TAG.search(error))}) > 1:
        return []  # They seem to be for several languages, and --language would pool them
    return [f"To choose for all such files at once, give {option}." for option in asked]


def how_to_leave_out(submission: Json, not_taken: list[str]) -> list[str]:
    errors = [*not_taken, *(error for run in submission["runs"] for error in run["errors"])]
    strays = [error for error in errors if count_of_rivals(error) or "fits no track" in error]
    if any(".zip/" in error.lower() for error in strays):
        return [
            "To leave out a file of a zip, zip the rest anew, or send the folder with --exclude."
        ]
    return ["To leave a file out, give its name or a pattern with --exclude."] * bool(strays)


def on_scales(runs: list[Json]) -> str:
    """Empty unless the files that ask for a threshold would usually have different ones."""
    asking = [run for run in runs if run["question"] == "threshold"]
    usual = {usual_threshold(run["errors"][0]).partition(" ")[0] for run in asking}
    return (
        "The files that ask for a threshold are on different scales, so one does not suit all. "
        "Give the paths of one scale at a time, or answer on the page."
    ) * (len(usual) > 1)


def how_to_mend(submission: Json, not_taken: list[str], fields: Json, cells: set[str]) -> str:
    """It repeats the options that placed the files in `cells`, and that keep a check unscored."""
    if any(run["outdated"] for run in submission["runs"]):
        return "While the benchmark is open, a new submission can enter its new test set."
    if any(NO_FREE_CELL in error for error in not_taken):
        return (
            "To correct a scored file, run the command on the whole folder with --name, and "
            "without --add-to. That costs a submission, and this one stays until you withdraw it."
        )
    add_to = f"--add-to {submission['id']}" + " --check" * submission["check_only"]
    unscored = {run["cell"] for run in submission["runs"] if run["status"] in UNSCORED}
    if not unscored and all(count_of_rivals(x) or is_passed_over(x) for x in not_taken):
        return "Those cells are filled already, so nothing needs to be sent again."
    if not unscored:
        return (
            f"To fill this {noun(submission)}'s open cells, run the command again once the cause "
            f"is mended, or send other files with {add_to}"
        )
    answers = {"as": "--as ranks|scores|order", "threshold": "--threshold T"}
    asked = [answers[run["question"]] for run in submission["runs"] if run["question"] in answers]
    given = fields if unscored <= cells else {}  # They would misplace another command's file
    placing = [f"--{x} {shlex.quote(str(given[x]))}" for x in PLACING if x in given]
    options = " ".join([add_to, *placing, *sorted(set(asked))])
    if scales := on_scales(submission["runs"]):
        return f"{scales}\nTo answer, run the command on those paths with {options}"
    if len(asked) > 1:
        return (
            f"{len(asked)} files ask, and an answer holds for all of them that you give. If they "
            "need different answers, give one file's path at a time with the options below, or "
            "answer on the page, which also reaches into a zip.\n"
            f"To answer, run the command again with {options}"
        )
    if asked:
        return f"To answer, run the command on that file or its folder, with {options}"
    return f"To send mended files, run the command on them or their folder, with {options}"


def how_to_enter(check: Json, left_out: list[Json], namesake: Json | None) -> str:
    """`left_out` has its runs that the command did not send."""
    if namesake and not left_out:
        return (
            "Your team has a submission of this name. To fill its open cells, leave out --check "
            f"and give --add-to {namesake['id']}\n"
            "To enter these files as another one, which costs quota, leave out --check and give "
            f"--add-to {check['id']}"
        )
    if not left_out:
        return (
            "To have the valid files scored, enter them on that page, or send all the files with "
            f"--add-to {check['id']} and leave out --check."
        )
    held = listing(run["path"] for run in left_out)
    cells = listing(dict.fromkeys(track_name(x["setting"], x["language"]) for x in left_out))
    return (
        f"The check also holds {held} for {cells}, and a file cannot be taken out. To have only "
        "what this command sent scored, run it with --name and --visibility, and without --add-to "
        "or --check. To have all scored, enter the check on its page."
    )
