import hashlib
import json
import math
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args
from uuid import UUID

import click

from leaderboard.cli.client import advice, namesakes, results, sequels
from leaderboard.cli.client.api import Api
from leaderboard.cli.client.files import LocalFile, gather, under_earlier_path
from leaderboard.cli.client.namesakes import given_reading
from leaderboard.cli.client.readings import Reach, Reading
from leaderboard.cli.client.sending import Sender
from scoring.benchmarks.paths import ABOUT_THE_PATH
from scoring.errors import shown
from scoring.kinds import ReadAs


def _declarations(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if wrong := [pair for pair in pairs if "=" not in pair]:
        raise click.BadParameter(f"{wrong[0]!r} is not KEY=VALUE.")
    return dict(pair.split("=", 1) for pair in pairs)


def _once(_: click.Context, __: click.Parameter, values: tuple[Any, ...]) -> Any:
    """Click would keep the last without a word."""
    if len(set(values)) > 1:
        raise click.BadParameter("Give one. For several, let each file's path name its own.")
    return values[0] if values else None


def _path_option(name: str, *, otherwise: str = "", **options: Any) -> Callable[[Any], Any]:
    text = f"For files whose paths name none{otherwise}."
    return click.option(name, multiple=True, callback=_once, help=text, **options)


def _id_in(_: click.Context, __: click.Parameter, text: str | None) -> UUID | None:
    try:
        return None if text is None else UUID(text.rstrip("/").rpartition("/")[2])
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a submission's id or address.") from None


@click.command()
@click.argument("benchmark")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--name", help="The system's name in the tables.")
@click.option(
    "--url",
    envvar="POLYBOARD_URL",
    default="http://127.0.0.1:8000",
    show_default=True,
    show_envvar=True,
    help="The site.",
)
@click.option(
    "--token", envvar="POLYBOARD_TOKEN", required=True, show_envvar=True, help="An API token."
)
@_path_option("--language")
@_path_option("--setting")
@_path_option("--seed", type=click.IntRange(0), otherwise="; else 1")
@click.option(
    "--exclude",
    multiple=True,
    metavar="PATTERN",
    help="Leave out files or folders of this name, such as 'dev_*'. It does not reach into a zip.",
)
@click.option("--as", type=click.Choice(get_args(ReadAs)), help="What the files hold.")
@click.option("--threshold", type=float, help="From which probability an item is positive.")
@click.option("--team", help="Which of your teams enters, if you have several.")
@click.option(
    "--visibility",
    type=click.Choice(["public", "anonymous", "private"]),
    help="A new submission is public without it.",
)
@click.option("--description")
@click.option("--paper", "paper_url", metavar="URL")
@click.option("--code", "code_url", metavar="URL")
@click.option(
    "--declare", "declarations", multiple=True, metavar="KEY=VALUE", callback=_declarations
)
@click.option("--deterministic", is_flag=True, help="Seeds make no difference to the system.")
@click.option("--check", "check_only", is_flag=True, help="Validate, free of quota; do not score.")
@click.option("--add-to", callback=_id_in, metavar="ID", help="Fill this submission's open cells.")
@click.option("--no-wait", is_flag=True, help="Stop once the files have arrived.")
@click.option("--json", "as_json", is_flag=True, help="Print the submission as the API gives it.")
def command(
    *,
    paths: tuple[Path, ...],
    exclude: tuple[str, ...],
    url: str,
    token: str,
    add_to: UUID | None,
    no_wait: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Upload files, a folder or a zip, and wait for the result.

    Run again after an interruption, it goes on where it stopped. The exit status is 1 if any file
    was rejected, failed or was not taken.
    """
    if not options["name"] and not add_to:
        raise click.UsageError("Missing option '--name'.")
    if not math.isfinite(options["threshold"] or 0):
        raise click.UsageError("--threshold must be a number, such as 0.5.")
    fields = {name: value for name, value in options.items() if value is not None}
    api, found = Api(url, token), gather(paths, exclude)
    files = [file for file in found if not file.fault]
    sender = Sender(api, fields | {"request_key": _request_key(fields, files)})
    if add_to:
        sent = [each["path"] for each in api.call("GET", f"submissions/{add_to}/")["files"]]
        files = [under_earlier_path(file, sent) for file in files]
    if earlier := add_to or sequels.continued(sender, files):
        sender = _add_to(api, str(earlier), fields, files, wait=not no_wait, renames=bool(add_to))
    else:
        sender.send(files)
    submission_id = str(sender.submission)
    if no_wait:
        submission = api.call("GET", f"submissions/{submission_id}/")
    else:
        click.echo("Waiting for the result. Ctrl-C stops the wait, not the scoring.", err=True)
        submission = results.wait_for(api, submission_id)
    not_taken = sender.not_taken(submission) + [file.fault for file in found if file.fault]
    _print(api, submission, not_taken, as_json=as_json)
    if results.has_faults(submission, not_taken):
        click.echo(advice.how_to_mend(submission, not_taken, fields, sender.cells), err=True)
        sys.exit(1)
    if submission["status"] == "valid":
        # An answer is given file by file, and leaves out none of the others.
        left_out = [] if given_reading(fields) else sender.left_out(submission, files)
        namesake = namesakes.scored_beside(api, submission)
        click.echo(advice.how_to_enter(submission, left_out, namesake), err=True)


def _add_to(
    api: Api,
    submission: str,
    fields: dict[str, Any],
    files: list[LocalFile],
    *,
    wait: bool,
    renames: bool,
) -> Sender:
    # The plan refuses what cannot be added, such as a check, before any detail changes.
    api.call("POST", "submissions/plan/", json=fields | {"submission": submission})
    known = {
        x["cell"]: x["warnings"] for x in api.call("GET", f"submissions/{submission}/")["runs"]
    }
    sender = Sender(api, fields, submission)
    sender.update_details(renames=renames)
    values = given_reading(fields)
    reading = Reading(values, sender, files) if values else None
    if reading is None:
        sender.send(files)
    elif reading.reach is Reach.UNSCORED:
        _send_with(reading, sender, files)
    else:
        _send_and_answer(reading, sender, files, wait=wait)
    if reading and reading.needs_a_look:
        click.echo(
            "This stays a check, so that you can see below how each file is read. To change one, "
            "give its path alone. To enter them, give them all, without --check and "
            f"{reading.option}.",
            err=True,
        )
    elif not fields["check_only"]:
        _enter_if_check(sender, known, files)
    return sender


def _send_with(reading: Reading, sender: Sender, files: list[LocalFile]) -> None:
    sender.send(files)
    if sender.repeats and reading.is_news:
        click.echo(
            f"{reading.option} changes nothing for a file that had arrived: it keeps its "
            "earlier reading. To have it read another way, send it without --add-to.",
            err=True,
        )


def _send_and_answer(
    reading: Reading, sender: Sender, files: list[LocalFile], *, wait: bool
) -> None:
    click.echo(f"{reading.option} goes only to the files that {reading.reach.value}.", err=True)
    reading.answer()
    sender.fields = {k: v for k, v in sender.fields.items() if k not in reading.values}
    sender.send(files)
    if wait or reading.reach is Reach.CORRECTED:  # A file that was just sent may ask too
        results.wait_for(sender.api, str(sender.submission))
        reading.answer()


def _enter_if_check(sender: Sender, known: dict[str, list[str]], files: list[LocalFile]) -> None:
    api, submission = sender.api, str(sender.submission)
    route = f"submissions/{submission}/"
    if not api.call("GET", route)["check_only"]:
        return
    check = results.wait_for(api, submission)
    if any(_is_placed_in_doubt(run, known) for run in check["runs"]):
        click.echo("This stays a check, since a file has a new warning.", err=True)
    elif sender.left_out(check, files):
        click.echo("This stays a check, since it holds more than these files.", err=True)
    elif check["status"] == "valid":
        namesake = namesakes.scored_beside(api, check)
        api.call("POST", f"{route}enter/")
        click.echo("The check is now a submission, since --check was left out.", err=True)
        if namesake:
            namesakes.tell_that_it_stays(namesake)


def _is_placed_in_doubt(run: results.Json, known: dict[str, list[str]]) -> bool:
    """`known` has the warnings of each cell before this command."""
    if run["cell"] not in known:
        return bool(run["warnings"])
    return any(x.startswith(ABOUT_THE_PATH) for x in {*run["warnings"]} - {*known[run["cell"]]})


def _request_key(fields: dict[str, Any], files: list[LocalFile]) -> str:
    """The same files, read alike and under one name, are one request, wherever it is made."""
    # Not the team or the track, which can be left out or spelt in several ways to the same effect.
    essential = [fields.get(key) for key in ("benchmark", "name", "as", "threshold")]
    request = [essential, sorted((file.path, file.checksum) for file in files)]
    return hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()


def _print(api: Api, submission: results.Json, not_taken: list[str], *, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(submission, indent=2))
    else:
        metrics = api.call("GET", f"benchmarks/{submission['benchmark']}/")["metrics"]
        click.echo(results.table(submission, metrics))
        click.echo(f"\nTeam {shown(submission['team'])}, {submission['visibility']}.")
        click.echo(f"{results.summary(submission, not_taken)}: {submission['url']}")
    hints = advice.how_to_choose(not_taken) + advice.how_to_leave_out(submission, not_taken)
    for remark in (*results.remarks(submission, not_taken), *hints):
        click.echo(remark, err=True)
