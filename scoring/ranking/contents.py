"""What a column of a ranking table holds, judged by its first cells."""

import re

import numpy as np

from scoring.arrays import Floats
from scoring.files import columns
from scoring.files.cells import Cell, parse_number, parse_numbers, split_list, text_of
from scoring.files.ids import Ids
from scoring.files.tables import Table
from scoring.ranking.impressions import Impressions


def has_decimal_commas(table: Table, listed: list[int]) -> bool:
    return all(
        columns.mostly(lambda x: parse_number(x) is not None, table.sampled(i)) for i in listed
    )


def is_list(cell: Cell) -> bool:
    if not isinstance(cell, str):
        return isinstance(cell, list | dict)
    members = split_list(cell)
    is_spaced_time = bool(re.match(r"\s*\d+[/-]\d+[/-]\d", cell))
    return cell.lstrip().startswith("[") or (len(members) > 1 and not is_spaced_time)


def is_whole(cell: Cell) -> bool:
    return (parse_number(cell) or 0.0).is_integer()


def starts_with_number(cell: Cell) -> bool:
    return any(parse_number(member) is not None for member in split_list(cell)[:1])


def holds_news(table: Table, column: int, impressions: Impressions) -> bool:
    return columns.mostly(lambda cell: _is_news(cell, impressions), table.sampled(column)[:20])


def _is_news(cell: Cell, impressions: Impressions) -> bool:
    """Whether a cell names articles: as a list, as a mapping to values, or as pairs."""
    first = next(iter(split_list(cell)), None)
    if isinstance(first, dict) or (isinstance(first, list) and len(first) == 2):
        return True
    text = text_of(first).partition(":")[0]
    if parse_number(text) is not None or not text:
        return False
    return bool(re.match(r"N\d", text)) or impressions.articles.find(Ids.of([text]))[0] >= 0


def holds_clicks(table: Table, column: int) -> bool:
    return set(_numbers(table, column).tolist()) == {0, 1}


def holds_fractions(table: Table, column: int) -> bool:
    numbers = _numbers(table, column)
    return bool((numbers > np.floor(numbers)).any())


def _numbers(table: Table, column: int) -> Floats:
    cells = table.sampled(column)
    are_lists = any(parse_number(cell) is None for cell in cells)
    return parse_numbers([x for cell in cells for x in split_list(cell)] if are_lists else cells)
