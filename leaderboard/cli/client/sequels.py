"""Tells when a command is the next step of a check or submission, as if it gave --add-to."""

from leaderboard.cli.client import namesakes
from leaderboard.cli.client.files import LocalFile
from leaderboard.cli.client.namesakes import (
    Crcs,
    given_reading,
    is_open,
    is_sent_again,
    reads_alike,
)
from leaderboard.cli.client.results import UNSCORED, Json, reading_options
from leaderboard.cli.client.sending import Sender
from scoring.errors import Refusal, shown


def continued(sender: Sender, files: list[LocalFile]) -> str | None:
    """The id of the submission that the command answers, or of the check that it goes on with."""
    fields = sender.fields
    earlier = [each for each in namesakes.in_full(sender.api, fields) if _is_ours(each, fields)]
    if len(teams := {each["team"] for each in earlier}) == 1:  # A check has named it already
        sender = Sender(sender.api, {"team": teams.pop()} | fields)
    if not earlier or sender.started(files):
        return None
    crcs = sender.crcs_by_cell(files)
    entries = [each for each in earlier if not (each["check_only"] or fields["check_only"])]
    if answered := next((each for each in entries if _answers(each, fields, crcs)), None):
        return str(answered["id"])
    scored = [x for each in entries for x in each["runs"] if x["status"] not in UNSCORED]
    checks = [each for each in earlier if each["check_only"]]
    fitting = [check for check in checks if _has_no_other_files(check, crcs)]
    if not fitting or namesakes.holds_any(scored, crcs):  # Entering it would score a file again
        return None
    check = max(fitting, key=lambda each: len(each["runs"]))
    if _drops_an_option(check, sender, files):
        if fields["check_only"]:
            return None
        options = " ".join(reading_options(check["runs"][0]))
        raise Refusal(
            f"Your check of this name reads every file with {options}, which this command leaves "
            "out. To enter it, give that again. To have the files read without it, first check "
            "them so."
        )
    if not fields["check_only"]:
        _stop_if_corrected(check, later=checks[: checks.index(check)])
    return str(check["id"])


def _is_ours(earlier: Json, fields: Json) -> bool:
    return "team" not in fields or bool(fields["team"].casefold() == earlier["team"].casefold())


def _answers(entry: Json, fields: Json, crcs: Crcs) -> bool:
    """Whether one of these files asks for the option, and none would change a scored cell."""
    runs = [run for run in entry["runs"] if run["cell"] in crcs]
    same = [run for run in runs if is_sent_again(run, crcs)]
    asks = any(run["question"] in fields for run in same)
    return asks and all(is_open(run) for run in runs if run not in same)


def _has_no_other_files(check: Json, crcs: Crcs) -> bool:
    """The command may mend, change and add to them, but cannot take one out."""
    has_one = any(run["cell"] in crcs for run in check["runs"])
    return has_one and all(x["cell"] in crcs or x["status"] in UNSCORED for x in check["runs"])


def _drops_an_option(check: Json, sender: Sender, files: list[LocalFile]) -> bool:
    """It may be forgotten or given up. Answers that followed this very command are neither."""
    readings = {tuple(reading_options(run)) for run in check["runs"]}
    if given_reading(sender.fields) or len(readings) > 1 or not all(readings):
        return False
    as_check = Sender(sender.api, sender.fields | {"check_only": True})
    return as_check.started(files) != str(check["id"])


def _stop_if_corrected(check: Json, *, later: list[Json]) -> None:
    """A correction that lacked --add-to has gone to a check of its own."""
    own = {run["crc32"]: run for run in check["runs"]}
    for run in (run for each in later for run in each["runs"]):
        ours = own.get(run["crc32"], run)
        if not (reads_alike(run, {}) or reads_alike(run, ours)):
            raise Refusal(
                f"A later check of this name reads {shown(run['path'], 200)} another way. To "
                f"correct it in the whole check, send it with --check --add-to {check['id']}. "
                "To enter that check, send all its files with that --add-to."
            )
