"""Two probabilities or logits an item: in two columns, or as a list in one."""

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
    gold: Gold,
    table: Table,
    found: Sequence[int],
    threshold: float | None,
    order: Reader | None = None,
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
        both = _softmax(values[0], values[1], rows, threshold)
    return np.where(values[2] == 0, *both) if order else both[1], rows


def _softmax(first: Floats, second: Floats, rows: Rows, threshold: float | None) -> list[Floats]:
    """Of logits or log-probabilities. A model's have fractions, and some are negative."""
    found = f"{rows.origin.name} has two values a row that are not probabilities"
    learned = (first, second) if first.any() else (second,)  # The first may be fixed at 0
    if min(first.min(), second.min()) >= 0 or any((x % 1 == 0).all() for x in learned):
        raise Refusal(f"{found}, since some lie outside 0 to 1. Write those, or the labels.")
    if threshold is None or not 0 < threshold < 1:
        raise Refusal(
            f"{found}. If they are logits, declare the threshold for their softmax, between 0 and "
            "1, such as 0.5, with which the larger one wins.",
            question="threshold",
        )
    rows.warnings.append(
        "The two values of each row were read as logits, and the threshold was applied to their "
        "softmax."
    )
    lean = np.tanh(second / 2 - first / 2)  # Unlike exp, it cannot overflow
    return [(1 - lean) / 2, (1 + lean) / 2]


def read_beside_classes(
    gold: Gold, table: Table, classes: Classes, threshold: float | None
) -> tuple[Floats, Rows] | None:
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
    return read(gold, table, scored[:1], threshold, order)


def _are_two_names(cell: Cell) -> bool:
    members = split_list(cell) if "," in str(cell) else []
    return len(members) == 2 and all(parse_number(each) is None for each in members)


def _place_of_positive(cell: Cell, classes: Classes) -> float | None:
    sides = [classes.number(member) for member in split_list(cell)]
    return sides.index(1) if sides in ([0, 1], [1, 0]) else None
