"""Signs that rows without ids have left the test set's order. None looks at a label."""

from collections.abc import Collection

import numpy as np

from scoring.arrays import Array, Floats, joined
from scoring.errors import Refusal
from scoring.files import columns
from scoring.files.cells import text_of
from scoring.files.ids import Ids
from scoring.files.matching import Rows
from scoring.files.tables import Block, Table
from scoring.kinds import Labels

_FEWEST_ROWS = 20


class Witnesses:
    """The columns of a prediction file that may name each row's document, or its id."""

    def __init__(self, table: Table, gold: Labels, values: Collection[int]) -> None:
        self.table, self.gold = table, gold
        ids, role = columns.find_ids(table, gold.ids, values)
        found = table.matching(columns.DOCUMENT)
        if ids is None and 0 not in table.matching(columns.TEXT):
            found.append(0)
        self.documents = [i for i in found if i not in values][:1]
        lacks_ids = gold.has_ids and (ids is None or role == "index")
        self.may_be_ids = _like_ids(table, gold.ids, ids, values) if lacks_ids else []
        self.keys: dict[int, list[Array]] = {i: [] for i in (*self.documents, *self.may_be_ids)}

    def watch(self, block: Block) -> None:
        for column, keys in self.keys.items():
            keys.append(Ids.of(block.column(column)).loose_keys)

    def refuse_if_moved(self, rows: Rows) -> None:
        for column in self.may_be_ids:
            if len(self._moved(column, self.gold.ids.loose_keys, rows)):
                raise Refusal(
                    f"{rows.origin.name}: {self.table.titles([column])} holds the test set's ids, "
                    "in another order. Name it “id” to match by it, or remove it to match by "
                    "position."
                )
        for column in self.documents:
            if len(moved := self._moved(column, self.gold.cluster_keys, rows)):
                raise Refusal(
                    f"{rows.at(moved.min())}: {self.table.titles([column])} is not what the test "
                    "set has in this row, so the rows seem sorted or shuffled. "
                    + _advice(self.gold)
                )

    def _moved(self, column: int, due: Array, rows: Rows) -> Array:
        """The rows that are out of place, if the column is `due` in another order."""
        given = joined(self.keys[column], np.uint64)[rows.sources]
        moved: Array = rows.sources[given != due]
        return moved if len(moved) and np.array_equal(np.sort(given), np.sort(due)) else moved[:0]


def _like_ids(table: Table, gold: Ids, index: int | None, values: Collection[int]) -> list[int]:
    """Such as `sentence_index`. Only all its rows tell ids from places within a document."""
    unlike = table.matching(lambda name: not name or "rank" in name or name in columns.DOCUMENT)
    free = (i for i in table.filled() if i not in (index, *values, *unlike))
    found = [i for i in free if columns.are_among(gold, table.sampled(i))]
    if index is None:
        return found
    # The index may hold the ids, beside a count of the rows.
    return [
        i for i in found if not any(columns.counts_rows(table.sampled(i), start=n) for n in (0, 1))
    ]


def warn_if_sorted(gold: Labels, rows: Rows, values: Floats) -> None:
    has_ids = gold.has_ids and rows.ids is not None and rows.role != "index"
    # One or two rare labels may stand at an end by chance.
    if has_ids or len(values) < _FEWEST_ROWS or values[2] == values[-3]:
        return
    if (values[1:] >= values[:-1]).all() or (values[1:] <= values[:-1]).all():
        rows.warnings.append(
            f"The predictions in {rows.origin.name} are sorted, and were matched by position. "
            f"That is right only if the test set is in that order. {_advice(gold)}"
        )


def may_start_with_header(table: Table, column: int, rows: Rows) -> bool:
    """pandas numbers the columns that have no name, and writes its values with a point."""
    if table.header is not None or rows.ids is not None:
        return False
    first, others = table.sample[0], table.sampled(column)[1:]
    is_numbered = list(map(text_of, first)) == list(map(str, range(len(first))))
    is_unlike = len(others) >= _FEWEST_ROWS and not any(text_of(x).isdigit() for x in others)
    return is_numbered and is_unlike


def warn_of_header(rows: Rows) -> None:
    """With one row lost, the count fits and all are shifted."""
    rows.warnings.append(
        f"{rows.at(0)}: this “0” is written unlike the other values, and was scored as the "
        "first. If it is the header that pandas writes, a prediction is missing, and the "
        "others were matched to the wrong items."
    )


def _advice(gold: Labels) -> str:
    ids = ", or give each its id from the input, in a column “id”" * gold.has_ids
    return f"Keep the rows in the input's order{ids}."
