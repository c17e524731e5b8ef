"""Other columns of values beside the one that is read, which may then be a copy of the truth."""

from collections.abc import Sequence

import numpy as np

from scoring.files import columns
from scoring.files.cells import Cell, parse_numbers
from scoring.files.tables import Table
from scoring.items import follows, passed_over
from scoring.ranking import names
from scoring.ranking.contents import holds_clicks
from scoring.ranking.glances import sampled_lists
from scoring.ranking.layouts import Layout


def doubts(table: Table, layout: Layout) -> list[str]:
    """A warning, where another column orders the candidates otherwise. Beside clicks, a refusal."""
    column = layout.values
    if column is None or layout.shape == "spread" or not table.header:
        return []
    if columns.says_models_own(table.names[column]):
        return []
    own = sampled_lists(table, layout, column)
    taken = [layout.id, layout.news, layout.indexes, column]
    taken += table.matching(columns.KNOWN | names.LABELS | names.USER)
    # Other whole numbers are counts or positions, unless a name or the clicks make them likely.
    named = table.matching(columns.says_prediction)
    if are_clicks := holds_clicks(table, column):
        named += table.matching(names.says_rank)
    rivals = [
        i
        for i in table.filled()
        if i not in taken and _disagree(own, sampled_lists(table, layout, i), is_named=i in named)
    ]
    if are_clicks:
        table.only([column, *rivals])
    return passed_over(table, column, rivals)


def _disagree(own: list[Sequence[Cell]], other: list[Sequence[Cell]], *, is_named: bool) -> bool:
    pairs = [(parse_numbers(a), parse_numbers(b)) for a, b in zip(own, other, strict=True)]
    pairs = [(a, b) for a, b in pairs if len(a) == len(b) > 1 and np.isfinite([a, b]).all()]
    if len(pairs) <= len(own) / 2 or not (is_named or any((b % 1).any() for _, b in pairs)):
        return False
    return not any(all(follows(a, sign * b) for a, b in pairs) for sign in (1, -1))
