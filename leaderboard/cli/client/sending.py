"""Sends files in small requests, so that a dropped connection loses one of them at most."""

import io
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

import click

from leaderboard.cli.client import namesakes
from leaderboard.cli.client.advice import how_to_choose
from leaderboard.cli.client.api import Api, ApiRefusal
from leaderboard.cli.client.files import LocalFile, with_more_folders
from leaderboard.cli.client.results import noun
from leaderboard.cli.progress import progress_bar
from scoring.errors import Refusal, counted
from scoring.files.clutter import is_by_product, is_passed_over, saved_anew
from scoring.files.limits import MB, size_text

BATCH_BYTES = 8 * MB
BATCH_FILES = 25
MOST_STRAYS_SENT = 100
DETAILS = ("name", *namesakes.DESCRIBING, "deterministic", "visibility")
Batch = list[LocalFile]


@dataclass
class Sender:
    api: Api
    fields: dict[str, Any]
    submission: str | None = None  # Its id, once there is one
    errors: list[str] = field(default_factory=list)  # About files that the site has no record of
    is_recorded: bool = False  # Whether the submission's `errors` are about these files
    repeats: int = 0  # Files that were not sent, since the site has them
    cells: set[str] = field(default_factory=set)  # Those that these files are for

    def send(self, files: list[LocalFile]) -> None:
        batches = self._batches(files)
        try:
            self._send_all(batches)
        except ApiRefusal as refusal:
            self.errors += refusal.problems
        except KeyboardInterrupt:
            raise Refusal("Interrupted. The same command goes on where this one stopped.") from None
        if self.submission is None:
            faults = [error for error in self.errors if not is_passed_over(error)] or self.errors
            raise Refusal(*dict.fromkeys(faults), *how_to_choose(faults))
        self.api.call("POST", f"submissions/{self.submission}/finish/")

    def update_details(self, *, renames: bool) -> None:
        """Those that were given replace its own. A name that only found it renames nothing."""
        given = [name for name in DETAILS if self.fields.get(name) and (renames or name != "name")]
        if details := {name: self.fields[name] for name in given}:
            self.api.call("PATCH", f"submissions/{self.submission}/", json=details)

    def not_taken(self, submission: dict[str, Any]) -> list[str]:
        """Why some of these files became no run. An earlier upload's reasons are left out."""
        recorded = submission["errors"] if self.is_recorded else []
        return list(dict.fromkeys([*recorded, *self.errors]))

    def left_out(self, check: dict[str, Any], files: list[LocalFile]) -> list[dict[str, Any]]:
        """Its valid runs that have gone from the folder or the files that are sent again."""
        cells = self.crcs_by_cell(files)
        folders = {path.split("/")[0] for file in files for path in file.run_paths if "/" in path}
        is_repeat = self.repeats and len(files) > 1
        others = [x for x in check["runs"] if x["status"] == "valid" and x["cell"] not in cells]
        return [run for run in others if is_repeat or run["path"].split("/")[0] in folders]

    def _batches(self, files: list[LocalFile]) -> list[Batch]:
        files, plan = self._plan(files) if self.submission else self._resume(files)
        self.cells = {each["cell"] for each in plan["files"] if each["cell"]}
        groups = [_without_mended(group, plan["rejected"]) for group in _by_cell(files, plan)]
        arrived = {(each["path"], each["checksum"]) for each in plan["arrived"]}
        due = [g for g in groups if len(g) > 1 or (g[0].path, g[0].checksum) not in arrived]
        self.repeats = len(groups) - len(due)
        if self.repeats:
            click.echo(f"{counted(self.repeats, 'file')} had arrived already.", err=True)
        batches = _in_batches(due)
        travelling = {path for group in due for file in group for path in file.run_paths}
        strays = [e["path"] for e in plan["files"] if not e["cell"] and e["path"] not in travelling]
        if batches:  # A file that has no cell travels as a path, so that the submission names it
            batches[0] += [LocalFile(None, path) for path in strays[:MOST_STRAYS_SENT]]
        else:
            self.errors += [error for each in plan["files"] for error in each["errors"]]
        return batches

    def _resume(self, files: list[LocalFile]) -> tuple[list[LocalFile], Any]:
        """Take up what this command repeats, by its request key or else by its name, and plan."""
        planned = self._plan(files) if self.started(files) else None
        if planned:
            self.submission = planned[1]["submission"]
        else:
            self.submission = namesakes.repeated(self.api, self.fields, self.crcs_by_cell(files))
        if self.submission:
            what = noun(self.fields)
            click.echo(
                f"This goes on with your {what} of this name: no new entry is made.", err=True
            )
            self.update_details(renames=False)
        else:
            self.fields = self.fields | namesakes.details_of_check(self.api, self.fields)
        return planned or self._plan(files)

    def started(self, files: list[LocalFile]) -> str | None:
        """The submission that has this command's request key."""
        with suppress(ApiRefusal):  # Such as a spent quota, which going on may not need
            return cast(str | None, self._plan(files)[1]["submission"])
        return None

    def crcs_by_cell(self, files: list[LocalFile]) -> namesakes.Crcs:
        """Until there is a submission, planned as a new check: it meets no quota or deadline."""
        fields = {name: value for name, value in self.fields.items() if name != "request_key"}
        planner = self if self.submission else Sender(self.api, fields | {"check_only": True})
        files, plan = planner._plan(files)
        crcs = {p: crc for x in files for p, crc in zip(x.run_paths, x.crc32s, strict=True)}
        found: namesakes.Crcs = {each["cell"]: set() for each in plan["files"] if each["cell"]}
        for each in plan["files"]:
            if each["cell"] and each["path"] in crcs:
                found[each["cell"]].add(crcs[each["path"]])
        return found

    def _plan(self, files: list[LocalFile]) -> tuple[list[LocalFile], Any]:
        if len({file.path for file in files}) < len(files):
            raise Refusal("Two of the files have the same path. Give the folder that holds both.")
        plan = self._ask(files)
        if not any(each["cell"] for each in plan["files"]):
            longer = [with_more_folders(file) for file in files]
            other = self._ask(longer)
            if any(each["cell"] for each in other["files"]):
                return longer, other
        return files, plan

    def _ask(self, files: list[LocalFile]) -> Any:
        # A command that is only repeated must not undo an answer that was corrected since.
        known = (
            {"submission": self.submission} if self.submission else {"as": "", "threshold": None}
        )
        question = self.fields | known | {"paths": [p for file in files for p in file.run_paths]}
        return self.api.call("POST", "submissions/plan/", json=question)

    def _send_all(self, batches: list[Batch]) -> None:
        files = [file for batch in batches for file in batch if file.source]
        total, sent = _size(files), 0
        if files:
            click.echo(f"Sending {counted(len(files), 'file')}, {size_text(total)}.", err=True)
        with progress_bar("Sending") as advance:

            def count(size: int) -> None:
                nonlocal sent
                sent += size
                advance(min(sent / max(total, 1), 1))

            for batch in batches:
                self._send(batch, count, more=len(batches) > 1)

    def _send(self, batch: Batch, count: Callable[[int], None], *, more: bool) -> None:
        route = f"submissions/{self.submission}/runs/" if self.submission else "submissions/"
        data = _as_form(self.fields) | {"more": more, "path": [file.path for file in batch]}
        with ExitStack() as stack:
            contents = [
                stack.enter_context(_Counted(file.source, count)) if file.source else b""
                for file in batch
            ]
            try:
                files = [("file", ("file", each)) for each in contents]
                self.submission = self.api.call("POST", route, data=data, files=files)["id"]
                self.is_recorded = True
            except ApiRefusal as refusal:
                if refusal.status not in (400, 413):
                    raise
                self.errors += refusal.problems


class _Counted(io.FileIO):
    def __init__(self, source: Path, count: Callable[[int], None]) -> None:
        super().__init__(source)
        self.count = count

    def read(self, size: int | None = -1) -> bytes:
        data = super().read(size)
        self.count(len(data))
        return data


def _as_form(fields: dict[str, Any]) -> dict[str, Any]:
    declared = {f"declarations.{k}": v for k, v in fields.get("declarations", {}).items()}
    return {name: value for name, value in fields.items() if name != "declarations"} | declared


def _by_cell(files: list[LocalFile], plan: Any) -> list[Batch]:
    """The files that want the same cell, together."""
    cell_of = {each["path"]: each["cell"] for each in plan["files"]}
    groups: dict[str, Batch] = defaultdict(list)
    for file in files:
        if cell := next(filter(None, map(cell_of.get, file.run_paths)), None):
            groups[cell].append(file)
        elif file.members is None and not is_by_product(file.path):
            groups[file.path].append(file)
    return list(groups.values())


def _without_mended(group: Batch, rejected: dict[str, int]) -> Batch:
    """The site would pass over a rejected file beside its mended copy, so it need not travel."""
    unchanged = [each.path for each in group if [rejected.get(each.path)] == list(each.crc32s)]
    old = saved_anew([each.path for each in group], unchanged)
    for path in old:
        click.echo(f"{path} was rejected, and is passed over for its mended copy.", err=True)
    return [each for each in group if each.path not in old]


def _in_batches(groups: list[Batch]) -> list[Batch]:
    batches: list[Batch] = []
    for group in groups:
        if batches and len(batches[-1]) < BATCH_FILES and _size(batches[-1] + group) <= BATCH_BYTES:
            batches[-1] += group
        else:
            batches.append([*group])
    return batches


def _size(files: Batch) -> int:
    return sum(file.size for file in files)
