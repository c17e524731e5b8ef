"""Before a new submission starts: the sender's others of the same name, or the same files."""

import click

from leaderboard.cli.client.api import Api
from leaderboard.cli.client.results import UNSCORED, Json, noun
from scoring.errors import Refusal, listing, shown

Crcs = dict[str, set[int]]  # By cell: that of its file, or of each file that wants it
DESCRIBING = ("description", "paper_url", "code_url", "declarations")


def repeated(api: Api, fields: Json, crcs: Crcs) -> str | None:
    """The id of one that these files, by cell, repeat or complete. Otherwise tell of the others."""
    own = _own(api, fields)
    found = _named(own, fields)
    entries: list[str] = [x["id"] for x in found if not x["check_only"]]
    may_repeat = crcs and not fields["check_only"]
    earlier = [api.call("GET", f"submissions/{entry}/") for entry in entries if may_repeat]
    for submission in earlier:
        if _goes_on(submission, fields, crcs):
            if _has_another_reading(submission, fields):
                click.echo(
                    "Scored files keep the reading that they had. To have them read another way, "
                    "give another --name.",
                    err=True,
                )
            return str(submission["id"])
    if "visibility" not in fields and (unseen := _unseen_twin(api, own, fields["name"], crcs)):
        going_on = f"To go on with it, give --add-to {unseen['id']}. " * (not unseen["withdrawn"])
        raise Refusal(
            f"Your {noun(unseen)} {shown(unseen['name'])} is "
            f"{unseen['visibility']}, and these files would start a public twin of it. "
            f"{going_on}For a new one, give --visibility."
        )
    for submission in earlier:
        _stop_if_grown_without_reading(submission, fields, crcs)
    if earlier:
        last = min(earlier, key=lambda each: each["status"] in UNSCORED)
        _mind_changed_files(last, crcs)
        taken = {run["cell"] for run in last["runs"] if not is_open(run)}
        instead = f" With --add-to {last['id']}, files fill the last one's open cells."
        has_room = not taken.issuperset(crcs)
        click.echo(f"This starts another submission of this name.{instead * has_room}", err=True)
        if last["status"] == "scored":
            tell_that_it_stays(last)
    if crcs and (check := next((each for each in found if each["check_only"]), None)):
        what = "another check" if fields["check_only"] else "a submission"
        click.echo(
            f"This starts {what} apart from your check of this name, with its details but not its "
            f"answers. To go on with that instead, give --add-to {check['id']}",
            err=True,
        )
    return None


def scored_beside(api: Api, check: Json) -> Json | None:
    """Its team's last submission of the same name that has scores."""
    others = [x for x in _named(_own(api, check), check) if x["team"] == check["team"]]
    return next((x for x in others if "scored" in x["counts"]), None)


def tell_that_it_stays(earlier: Json) -> None:
    click.echo(
        f"The last one of this name stays, unless you withdraw it at {earlier['url']}", err=True
    )


def details_of_check(api: Api, fields: Json) -> Json:
    """What the sender's last check of this name says of the system, and the command does not."""
    found = next((x for x in _named(_own(api, fields), fields) if x["check_only"]), None)
    check = api.call("GET", f"submissions/{found['id']}/") if found else {}
    kept = {name: check[name] for name in DESCRIBING if check.get(name) and not fields.get(name)}
    return kept | {"declarations": check.get("declarations", {}) | fields["declarations"]}


def in_full(api: Api, fields: Json) -> list[Json]:
    """The sender's checks and submissions of this name, with their runs, the latest first."""
    return [api.call("GET", f"submissions/{x['id']}/") for x in _named(_own(api, fields), fields)]


def given_reading(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if name in ("as", "threshold")}


def reads_alike(run: Json, fields: Json) -> bool:
    return (run["as"], run["threshold"]) == (fields.get("as", ""), fields.get("threshold"))


def is_sent_again(run: Json, crcs: Crcs) -> bool:
    return run["crc32"] in crcs.get(run["cell"], ())


def holds_any(runs: list[Json], crcs: Crcs) -> bool:
    """In whichever cell."""
    return any(run["crc32"] in each for run in runs for each in crcs.values())


def is_open(run: Json) -> bool:
    return run["status"] in UNSCORED and not run["outdated"]


def _own(api: Api, fields: Json) -> list[Json]:
    query = {"benchmark": fields["benchmark"], "page_size": 1000}
    return list(api.call("GET", "submissions/", params=query)["results"])


def _named(own: list[Json], fields: Json) -> list[Json]:
    name = fields["name"].strip().casefold()
    return [each for each in own if each["name"].casefold() == name and not each["withdrawn"]]


def _unseen_twin(api: Api, own: list[Json], name: str, crcs: Crcs) -> Json | None:
    """One that is not public and has much this name, or is anonymous and has one of the files."""
    unseen = [each for each in own if each["visibility"] != "public"]
    for each in unseen:
        if _letters(each["name"]) == _letters(name):
            return each
    for each in unseen:
        if each["visibility"] == "anonymous":
            runs = api.call("GET", f"submissions/{each['id']}/")["runs"]
            if holds_any(runs, crcs):
                return each
    return None


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold())) or name


def _goes_on(submission: Json, fields: Json, crcs: Crcs) -> bool:
    """Whether these only mend it, or mend all of it, or it holds some and has room for the rest."""
    runs = [run for run in submission["runs"] if run["cell"] in crcs]
    if runs and len(runs) in (len(crcs), len(submission["runs"])) and all(map(is_open, runs)):
        return True
    alike = [run for run in runs if reads_alike(run, fields)]
    # Where some files have no reading, the others' is an answer, which a command may give or not.
    if given_reading(fields):
        read_alike = alike + [run for run in runs if alike and reads_alike(run, {})]
    else:  # Without their threshold, probabilities could only ask again
        read_alike = runs if alike or not any(run["as"] for run in runs) else []
    same = [run for run in read_alike if is_sent_again(run, crcs)]
    return bool(same) and all(is_open(run) for run in runs if run not in same)


def _stop_if_grown_without_reading(submission: Json, fields: Json, crcs: Crcs) -> None:
    """The new files may be the rest of it, or all may be meant for another reading."""
    same = [run for run in submission["runs"] if is_sent_again(run, crcs)]
    has_new = crcs.keys() - {run["cell"] for run in submission["runs"]}
    if same and has_new and all(run["as"] for run in same) and not given_reading(fields):
        raise Refusal(
            f"Your submission of this name reads {shown(same[0]['path'], 200)} with --as "
            f"{same[0]['as']}, which this command leaves out. To add the other files to it, give "
            f"--add-to {submission['id']}. To have them all read anew, give another --name."
        )


def _mind_changed_files(submission: Json, crcs: Crcs) -> None:
    """Name the scored ones that keep it from going on. Beside mended ones, that may be a slip."""
    runs = [run for run in submission["runs"] if run["cell"] in crcs]
    differing = [run for run in runs if not is_sent_again(run, crcs)]
    changed = [run["path"] for run in differing if not is_open(run)]
    keeps_some = any(is_sent_again(run, crcs) and not is_open(run) for run in runs)
    if not (changed and keeps_some):
        return
    fact = f"A scored run never changes, and you now send other contents for {listing(changed)}."
    if any(map(is_open, differing)):
        raise Refusal(
            f"Nothing was sent. {fact} To keep the scored runs and fill the open cells, give "
            f"--add-to {submission['id']}. To have all scored anew, which costs a submission, give "
            f"another --name, or first withdraw that one at {submission['url']}"
        )
    click.echo(fact, err=True)


def _has_another_reading(submission: Json, fields: Json) -> bool:
    alike = [reads_alike(run, fields) for run in submission["runs"] if run["status"] == "scored"]
    return not all(alike) and (bool(given_reading(fields)) or not any(alike))
