"""Before a new submission starts: the sender's others of the same name."""

import click

from leaderboard.cli.client.api import Api
from leaderboard.cli.client.results import UNSCORED, Json
from scoring.errors import Refusal


def repeated(api: Api, fields: Json, crcs: dict[str, int | None]) -> str | None:
    """The id of one that these files, by cell, repeat or complete. Otherwise tell of the others."""
    query = {"benchmark": fields["benchmark"], "page_size": 1000}
    found = [
        each
        for each in api.call("GET", "submissions/", params=query)["results"]
        if each["name"].casefold() == fields["name"].strip().casefold()
    ]
    entries: list[str] = [x["id"] for x in found if not (x["check_only"] or x["withdrawn"])]
    may_repeat = crcs and not fields["check_only"]
    earlier = [api.call("GET", f"submissions/{entry}/") for entry in entries if may_repeat]
    for submission in earlier:
        if _goes_on(submission, fields, crcs):
            return str(submission["id"])
    # A public twin of an anonymous entry would show whose that is.
    unseen = next((each for each in found if each["visibility"] != "public"), None)
    if unseen and "visibility" not in fields:
        going_on = f"To go on with it, give --add-to {unseen['id']}. " * (not unseen["withdrawn"])
        raise Refusal(
            f"Your {'check' if unseen['check_only'] else 'submission'} of this name is "
            f"{unseen['visibility']}, and these files would start a public one. "
            f"{going_on}For a new one, give --visibility."
        )
    if earlier:
        last = min(earlier, key=lambda each: each["status"] in UNSCORED)
        taken = {run["cell"] for run in last["runs"] if not _is_open(run)}
        instead = f" To add to the last one instead, give --add-to {last['id']}."
        has_room = not taken.issuperset(crcs)
        click.echo(f"This starts another submission of this name.{instead * has_room}", err=True)
    return None


def _goes_on(submission: Json, fields: Json, crcs: dict[str, int | None]) -> bool:
    """Whether it holds some of these files, and has room for the rest: mended ones, or new."""
    runs = [run for run in submission["runs"] if run["cell"] in crcs]
    given = fields.get("as", ""), fields.get("threshold")
    alike = [run for run in runs if (run["as"], run["threshold"]) == given]
    # Where some files have no reading, the others' is an answer, and was not in the command.
    read_alike = runs if alike and given == ("", None) else alike
    same = [run for run in read_alike if run["crc32"] == crcs[run["cell"]]]
    return bool(same) and all(_is_open(run) for run in runs if run not in same)


def _is_open(run: Json) -> bool:
    return run["status"] in UNSCORED and not run["outdated"]
