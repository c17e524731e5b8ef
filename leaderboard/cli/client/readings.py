"""Decides which files of an existing submission `--as` or `--threshold` is meant for."""

from leaderboard.cli.client.files import LocalFile
from leaderboard.cli.client.results import Json
from leaderboard.cli.client.sending import Sender


class Reading:
    """As an answer, it goes only to files that ask: it would invert a mended file of scores."""

    def __init__(self, values: Json, sender: Sender, files: list[LocalFile]) -> None:
        self.values, self.api = values, sender.api
        self.option = f"--{next(iter(values))}"
        self.route = f"submissions/{sender.submission}/"
        self.checksums = sender.checksums_by_cell(files)
        submission = self.api.call("GET", self.route)
        runs = self._own_runs(submission)
        is_asked, has_it = any(map(self._asks, runs)), [self._has_it(run) for run in runs]
        may_correct = submission["check_only"] and not is_asked and not any(has_it)
        self.corrects = may_correct and any(map(self._has_another, runs))
        # A repeated command means what it meant, though nothing asks any more.
        was_answer = any(has_it) and not all(has_it)
        self.is_answer = is_asked or self.corrects or was_answer
        self.is_news = not all(has_it)
        # Where it could mean several things for files that were valid, the sender must see which.
        rereads = any(run["status"] == "valid" and not self._has_it(run) for run in runs)
        self.needs_a_look = (
            submission["check_only"]
            and not is_asked
            and (any(map(self._has_another, runs)) or (rereads and not self.is_answer))
        )

    def answer(self) -> None:
        """For the files that it is meant for, where the site has them as they are now."""
        cells = [
            run["cell"]
            for run in self._own_runs(self.api.call("GET", self.route))
            if self._asks(run) or (self.corrects and self._has_another(run))
            if run["checksum"] == self.checksums[run["cell"]]
        ]
        if cells:
            self.api.call("POST", f"{self.route}answer/", json=self.values | {"cells": cells})

    def _own_runs(self, submission: Json) -> list[Json]:
        return [run for run in submission["runs"] if run["cell"] in self.checksums]

    def _asks(self, run: Json) -> bool:
        return run["question"] in self.values and not self._has_it(run)

    def _has_it(self, run: Json) -> bool:
        return all(run[name] == value for name, value in self.values.items())

    def _has_another(self, run: Json) -> bool:
        return any(run[name] not in ("", None, value) for name, value in self.values.items())
