"""Other columns of values beside the one that is read, which may then be a copy of the truth."""

from collections.abc import Sequence

import numpy as np

from scoring.files import columns
from scoring.files.cells import Cell, parse_numbers
from scoring.files.tables import Table
from scoring.items import follows
from scoring.ranking import names
from scoring.ranking.contents import holds_clicks, holds_fractions
from scoring.ranking.glances import sampled_lists
from scoring.ranking.layouts import Layout


def refuse_if_rivalled(table: Table, layout: Layout) -> None:
    """Scores yield to a `prediction` that ranks otherwise, and clicks to any such column."""
    column = layout.values
    if column is None or layout.shape == "spread" or not table.header or layout.said != "scores":
        return
    likely = [i for i in table.matching(columns.PREDICTION) if holds_fractions(table, i)]
    if holds_clicks(table, column):
        taken = [layout.id, layout.news, layout.indexes]
        taken += table.matching(columns.KNOWN | names.LABELS | names.USER)
        free = (i for i in table.filled() if i not in taken)
        likely = [i for i in free if not columns.says_feature(table.header[i])]
    own = sampled_lists(table, layout, column)
    table.only([column, *(i for i in likely if _disagree(own, sampled_lists(table, layout, i)))])


def _disagree(own: list[Sequence[Cell]], other: list[Sequence[Cell]]) -> bool:
    pairs = [(parse_numbers(a), parse_numbers(b)) for a, b in zip(own, other, strict=True)]
    pairs = [(a, b) for a, b in pairs if len(a) == len(b) > 1 and np.isfinite([a, b]).all()]
    agree = (all(follows(a, sign * b) for a, b in pairs) for sign in (1, -1))
    return len(pairs) > len(own) / 2 and not any(agree)
