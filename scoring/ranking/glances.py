"""What the lists in a table's first rows look like."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from scoring.files import columns
from scoring.files.cells import Cell, parse_numbers, split_list, text_of
from scoring.files.tables import Table
from scoring.ranking.layouts import Layout

_FEWEST_PAIRS = 8  # Fewer could be in order by chance


def sampled_lists(table: Table, layout: Layout, column: int) -> list[Sequence[Cell]]:
    """The column's members for each impression."""
    if layout.shape == "list":
        return [split_list(cell) for cell in table.sampled(column)]
    groups: dict[str, list[Cell]] = defaultdict(list)
    if layout.id is not None:
        for key, cell in zip(table.sampled(layout.id), table.sampled(column), strict=True):
            groups[text_of(key)].append(cell)
    return list(groups.values())


def _steps(lists: list[Sequence[Cell]]) -> tuple[int, int]:
    """How often a value is below the one before it, and how often above."""
    numbers = list(map(parse_numbers, lists))
    falls = sum(int((each[1:] < each[:-1]).sum()) for each in numbers)
    return falls, sum(int((each[1:] > each[:-1]).sum()) for each in numbers)


def are_sorted(lists: list[Sequence[Cell]]) -> bool:
    rarer, commoner = sorted(_steps(lists))
    return rarer == 0 and commoner >= _FEWEST_PAIRS


def always_rise(lists: list[Sequence[Cell]]) -> bool:
    return are_sorted(lists) and _steps(lists)[0] == 0


def in_places(places: list[Sequence[Cell]], values: list[Sequence[Cell]]) -> list[Sequence[Cell]]:
    pairs = (pair for pair in zip(places, values, strict=True) if len(pair[0]) == len(pair[1]))
    return [[own[at] for at in np.argsort(parse_numbers(to))] for to, own in pairs]


def are_shuffled_indexes(lists: list[Sequence[Cell]], layout: Layout) -> bool:
    """Each list counts its candidates, and not every one in order."""
    if layout.shape == "single":  # The sample may end within an impression
        lists = lists[:-1]
    return _steps(lists)[0] > 0 and columns.mostly(_counts, lists)


def _counts(cells: Sequence[Cell]) -> bool:
    numbers = np.sort(parse_numbers(cells))
    return any(np.array_equal(numbers, np.arange(len(numbers)) + base) for base in (0, 1))
