"""Values in memory as a table, so that they get the very checks that a file does."""

from collections.abc import ItemsView, Iterable, Iterator, Mapping
from io import IOBase
from typing import Any

from scoring.errors import Origin, Refusal
from scoring.files.cells import Cell
from scoring.files.ids import Ids
from scoring.files.reader import assemble
from scoring.files.records import as_rows
from scoring.files.tables import Expect, Table, in_blocks

_ORIGIN = Origin("The input", "entry")


def table_of(values: Iterable[Any] | Mapping[Any, Any], ids: Iterable[Any] | None) -> Table:
    if isinstance(values, IOBase):
        raise Refusal("An open file is not read. Give its path, or the values themselves.")
    if isinstance(values, Iterator):
        values = list(values)
    if ids is None and _are_id_pairs(values):
        ids, values = [pair[0] for pair in values], [pair[1] for pair in values]
    if isinstance(values, Mapping):
        if ids is not None:
            raise TypeError("a mapping holds its own ids")
        ids, values = values.keys(), values.values()
    if ids is None and _is_indexed_by_id(values):
        values = _with_index(values)
    records = _records(values)
    if ids is not None:
        keys = _listed(ids)
        if len(keys) != len(records):
            raise Refusal(f"There are {len(keys):,} ids for {len(records):,} predictions.")
        records = [{**record, "id": key} for key, record in zip(keys, records, strict=True)]
    expect = Expect(names={"id", "prediction", "label", "score", "scores"})
    header, rows = as_rows(enumerate(records, 1), expect)
    return assemble(_ORIGIN, header, in_blocks(rows), expect)


def refuse_if_index_is_shuffled(values: Any, gold_ids: Ids | None) -> None:
    """Bare numbers that are ids or row numbers in another order leave open what to match by."""
    index: Any = getattr(values, "index", None)
    is_lone = len(getattr(values, "columns", ())) < 2  # Or a column may hold the ids
    if not (hasattr(index, "names") and is_lone) or _is_indexed_by_id(values):
        return
    numbers = _listed(index)
    if gold_ids is not None:
        places = gold_ids.find(Ids.of(numbers)).tolist()
        if places == list(range(len(gold_ids))):
            return
        if _is_shuffled(places):
            raise Refusal(
                "The index has no name, and holds the test set's ids in another order. To match "
                "by it, give ids=values.index. To match by position, give the values as an array."
            )
    if _is_shuffled(numbers):
        raise Refusal(
            "The index has no name, and shows that the rows were reordered. Give their ids, or "
            "undo that with sort_index(). To match by position, give the values as an array."
        )


def _are_id_pairs(values: Any) -> bool:
    """As `zip(ids, values)` gives. Two bare numbers could be two probabilities, and are none."""
    if not isinstance(values, list):
        return isinstance(values, ItemsView)
    if not values or not all(isinstance(pair, tuple) and len(pair) == 2 for pair in values):
        return False
    key, value = map(_builtin, values[0])
    is_named = isinstance(key, str) and not isinstance(value, str)
    return is_named or (isinstance(value, list) and not isinstance(key, list))


def _is_shuffled(numbers: list[Any]) -> bool:
    in_order = list(range(len(numbers)))
    return numbers != in_order and set(numbers) == set(in_order)


def _is_indexed_by_id(values: Any) -> bool:
    """Whether pandas' index has a name or holds text. Bare numbers are left over from a filter."""
    index: Any = getattr(values, "index", None)
    return hasattr(index, "names") and (any(index.names) or all(isinstance(x, str) for x in index))


def _with_index(values: Any) -> Any:
    frame = values if hasattr(values, "columns") else values.to_frame("prediction")
    return frame.reset_index(drop=any(name in frame.columns for name in frame.index.names))


def _records(values: Any) -> list[dict[str, Cell]]:
    if hasattr(values, "columns"):  # Iterating over a data frame gives only its header.
        rows = values.to_dict("records")
        return [{key: _builtin(cell) for key, cell in row.items()} for row in rows]
    return [_as_record(value) for value in _listed(values)]


def _as_record(value: Cell) -> dict[str, Cell]:
    keys = "".join(map(str, value)).lower() if isinstance(value, dict) else ""
    is_record = any(word in keys for word in ("label", "score", "pred", "rank"))
    return value if is_record else {"prediction": value}


def _listed(values: Iterable[Any]) -> list[Cell]:
    return [_builtin(value) for value in (values.tolist() if hasattr(values, "tolist") else values)]


def _builtin(value: Any) -> Cell:
    """Arrays and tensors as lists, without importing the libraries that they come from."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(value) if isinstance(value, tuple | range) else value
