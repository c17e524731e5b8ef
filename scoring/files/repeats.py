"""Checks the ids of a gold file."""

from collections.abc import Callable

import numpy as np

from scoring.arrays import Array
from scoring.errors import counted
from scoring.files.matching import EMPTY_ID, Rows

# A spreadsheet's last row, which would pass for an item.
_SUMMARIES = {"total", "totals", "grand total", "sum", "mean", "average", 'סה"כ', "סה״כ", "ממוצע"}


def distinct_rows(rows: Rows, differ: Callable[[Array, Array], Array]) -> Array:
    """The first row with each id. Refuses if anything is amiss, and warns of harmless repeats."""
    kept = np.arange(len(rows.lines))
    if rows.ids is not None:
        rows.blame(rows.ids.empty(), lambda _: EMPTY_ID)
        if rows.ids.text(kept[-1]).casefold().rstrip(":") in _SUMMARIES:
            rows.blame(kept[-1:], lambda _: "this is a summary of the rows above. Remove it.")
        _, first, which = np.unique(rows.ids.keys, return_index=True, return_inverse=True)
        repeats, kept = np.flatnonzero(first[which] != kept), np.sort(first)
        if len(repeats):
            rows.blame(
                repeats[differ(first[which[repeats]], repeats)],
                lambda row: (
                    f"the id is repeated, and conflicts with {rows.origin.unit} "
                    f"{rows.lines[first[which[row]]]}. Give every item an id of its own."
                ),
            )
            rows.warnings.append(
                f"{counted(len(repeats), 'duplicate row')} with the same id and labels as an "
                f"earlier one counted once. The first is at {rows.at(repeats[0])}."
            )
    rows.problems.refuse_if_any()
    return kept
