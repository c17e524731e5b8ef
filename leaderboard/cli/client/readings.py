"""Decides which files of an existing submission `--as` or `--threshold` is meant for."""

from enum import Enum

from leaderboard.cli.client.advice import on_scales
from leaderboard.cli.client.files import LocalFile
from leaderboard.cli.client.namesakes import is_sent_again
from leaderboard.cli.client.results import Json
from leaderboard.cli.client.sending import Sender
from scoring.errors import Refusal


class Reach(Enum):
    """Its value ends the sentence "It goes to the files that"."""

    ASKING = "ask for it"  # And no others: it would invert a mended file of scores
    CORRECTED = "had another answer"
    UNSCORED = "are not scored yet"


class Reading:
    def __init__(self, values: Json, sender: Sender, files: list[LocalFile]) -> None:
        self.values, self.api = values, sender.api
        self.option = f"--{next(iter(values))}"
        self.route = f"submissions/{sender.submission}/"
        self.crcs = sender.crcs_by_cell(files)
        submission = self.api.call("GET", self.route)
        self._is_check: bool = submission["check_only"]
        self._earlier = self._own_runs(submission)  # Before anything is sent or answered

    @property
    def reach(self) -> Reach:
        if any(map(self._asks, self._earlier)):
            return Reach.ASKING
        if any(map(self._has_it, self._earlier)):
            # A repeated command means what it meant, though nothing asks any more.
            return Reach.ASKING if self.is_news else Reach.UNSCORED
        if self._is_check and any(map(self._has_another, self._earlier)):
            return Reach.CORRECTED
        return Reach.UNSCORED

    @property
    def is_news(self) -> bool:
        return not all(map(self._has_it, self._earlier))

    @property
    def needs_a_look(self) -> bool:
        """Whether it could mean several things for checked files, so the sender must see which."""
        if not self._is_check or any(map(self._asks, self._earlier)):
            return False
        rereads = self.reach is Reach.UNSCORED and any(
            run["status"] == "valid" and not self._has_it(run) for run in self._earlier
        )
        return rereads or any(map(self._has_another, self._earlier))

    def answer(self) -> None:
        """For the files that it reaches, where the site has them as they are now."""
        corrects = self.reach is Reach.CORRECTED
        runs = [
            run
            for run in self._own_runs(self.api.call("GET", self.route))
            if self._asks(run) or (corrects and self._has_another(run))
            if is_sent_again(run, self.crcs)
        ]
        if "threshold" in self.values and (scales := on_scales(runs)):
            raise Refusal(scales)
        if cells := [run["cell"] for run in runs]:
            self.api.call("POST", f"{self.route}answer/", json=self.values | {"cells": cells})

    def _own_runs(self, submission: Json) -> list[Json]:
        return [run for run in submission["runs"] if run["cell"] in self.crcs]

    def _asks(self, run: Json) -> bool:
        return run["question"] in self.values and not self._has_it(run)

    def _has_it(self, run: Json) -> bool:
        return all(run[name] == value for name, value in self.values.items())

    def _has_another(self, run: Json) -> bool:
        return any(run[name] not in ("", None, value) for name, value in self.values.items())
