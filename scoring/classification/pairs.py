"""Two probabilities an item: in two columns, or as a list in one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from scoring.arrays import Floats
from scoring.classification.labels import LABEL, Classes, says_score
from scoring.errors import Refusal, shown
from scoring.files import columns
from scoring.files.cells import Cell, number_fault, parse_number, parse_numbers, split_list
from scoring.files.matching import Rows
from scoring.files.tables import Table
from scoring.items import Reader, read_items

if TYPE_CHECKING:
    from scoring.gold import Gold


def is_pair(cell: Cell) -> bool:
    members = split_list(cell) if parse_number(cell) is None else []
    return len(members) == 2 and parse_number(members[0]) is not None


def read(
    gold: Gold, table: Table, found: Sequence[int], order: Reader | None = None
) -> tuple[Floats, Rows]:
    """The second is the positive class's, unless `order` gives its place in each row."""

    def member(index: int) -> Reader:
        def parse(cells: Sequence[Cell]) -> Floats:
            return parse_numbers(
                [x[index] if len(x) == 2 else None for x in map(split_list, cells)]
            )

        return Reader(found[0], parse, lambda x: f"“{shown(x)}” is not two probabilities.")

    readers = [Reader(column, parse_numbers, number_fault) for column in found]
    readers = readers if found[1:] else [member(0), member(1)]
    values, rows = read_items(table, gold.labels, [*readers, order] if order else readers)
    both = values[:2]
    if np.min(both) < 0 or np.max(both) > 1:
        raise Refusal(
            f"{table.origin.name} has two values a row that are not probabilities, since some lie "
            "outside 0 to 1. If they are logits, apply softmax and declare a threshold, or write "
            "the labels."
        )
    return np.where(values[2] == 0, *both) if order else both[1], rows


def read_beside_classes(gold: Gold, table: Table, classes: Classes) -> tuple[Floats, Rows] | None:
    """If a list of labels says whose each of the two is, as a zero-shot pipeline's does."""
    named = table.matching(LABEL | {"classes"})
    listed = [i for i in named if columns.mostly(_are_two_names, table.sampled(i))]
    scored = [i for i in table.matching(says_score) if columns.mostly(is_pair, table.sampled(i))]
    if not (listed and scored):
        return None
    order = Reader(
        listed[0],
        lambda cells: parse_numbers([_place_of_positive(cell, classes) for cell in cells]),
        lambda cell: f"“{shown(cell)}” are not the two classes. Use {classes.spellings}.",
    )
    return read(gold, table, scored[:1], order)


def _are_two_names(cell: Cell) -> bool:
    members = split_list(cell) if "," in str(cell) else []
    return len(members) == 2 and all(parse_number(each) is None for each in members)


def _place_of_positive(cell: Cell, classes: Classes) -> float | None:
    sides = [classes.number(member) for member in split_list(cell)]
    return sides.index(1) if sides in ([0, 1], [1, 0]) else None
