"""Keeps a file that joins a submission from being read, unnoticed, unlike those before it.

An order looks just like ranks, so forgetting to declare it again would give a wrong score for good.
Carrying the declaration over would too, where the mend was to write ranks.
"""

from collections.abc import Collection

from leaderboard.models import Run


def expected(replaced: Run | None, earlier: Collection[Run]) -> str:
    """What was declared for the file in its cell; for an empty cell, for all the others."""
    if replaced:
        return replaced.read_as or replaced.expected_as
    declared = {run.read_as or run.expected_as for run in earlier}
    return declared.pop() if len(declared) == 1 else ""


def doubt(run: Run, found: str) -> str:
    """The question for a run whose values alone say that they are `found`; empty if none."""
    if run.read_as or not run.expected_as or found in ("", run.expected_as):
        return ""
    return (
        f"{run.path} looks like {found}, but an earlier file of this submission was declared as "
        f"“{run.expected_as}”. Say which holds for this one."
    )
