"""Tells when a command is the next step of a check or submission, as if it gave --add-to."""

from leaderboard.cli.client import namesakes
from leaderboard.cli.client.files import LocalFile
from leaderboard.cli.client.namesakes import reads_alike
from leaderboard.cli.client.results import UNSCORED, Json
from leaderboard.cli.client.sending import Sender
from scoring.errors import Refusal, shown


def continued(sender: Sender, files: list[LocalFile]) -> str | None:
    """The id of what the command answers, or of the check that it enters."""
    fields = sender.fields
    earlier = namesakes.in_full(sender.api, fields)
    if not earlier or sender.started(files):
        return None
    as_check = Sender(sender.api, fields | {"check_only": True})
    for each in _of_these_files(earlier, fields, sender.crcs_by_cell(files)):
        enters = each["check_only"] and not fields["check_only"]
        # Answers given since are kept, but not an option that this command has dropped.
        is_alike = all(reads_alike(run, fields) for run in each["runs"])
        may_enter = enters and each["status"] not in UNSCORED
        if _answers(each, fields) or (
            may_enter and (is_alike or as_check.started(files) == each["id"])
        ):
            if enters:
                _stop_if_corrected(each, later=earlier[: earlier.index(each)])
            return str(each["id"])
    return None


def _stop_if_corrected(check: Json, *, later: list[Json]) -> None:
    """A correction that lacked --add-to has gone to a check of its own."""
    own = {run["crc32"]: run for run in check["runs"]}
    for run in (run for each in later if each["check_only"] for run in each["runs"]):
        ours = own.get(run["crc32"], run)
        if not (reads_alike(run, {}) or reads_alike(run, ours)):
            raise Refusal(
                f"A later check of this name reads {shown(run['path'], 200)} another way. To "
                f"correct it in the whole check, send it with --check --add-to {check['id']}. "
                "To enter that check, send all its files with that --add-to."
            )


def _of_these_files(earlier: list[Json], fields: Json, crcs: dict[str, int | None]) -> list[Json]:
    """No check is among them if entering it would repeat a scored file."""
    entered = (run for each in earlier if not each["check_only"] for run in each["runs"])
    if fields["check_only"]:
        earlier = [each for each in earlier if each["check_only"]]
    elif any(run["status"] not in UNSCORED and run["crc32"] in crcs.values() for run in entered):
        earlier = [each for each in earlier if not each["check_only"]]
    return [
        each
        for each in earlier
        if {run["cell"]: run["crc32"] for run in each["runs"]} == crcs
        and str(fields.get("team", each["team"])).casefold() == each["team"].casefold()
    ]


def _answers(earlier: Json, fields: Json) -> bool:
    """Whether the command gives the only answer that it asks for, or that a check has had."""
    answered = [run for run in earlier["runs"] if not reads_alike(run, {})]
    if answered:
        return earlier["check_only"] and all(reads_alike(run, fields) for run in answered)
    return any(run["question"] in fields for run in earlier["runs"])
