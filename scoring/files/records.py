"""JSON's usual layouts, as rows: an array, records, id → value, or named columns."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat

from scoring.errors import Refusal, listing
from scoring.files.cells import Cell, parse_number
from scoring.files.columns import counts_rows, looks_like_ids
from scoring.files.tables import SAMPLE_ROWS, Expect, NumberedRow, Row, plain

Records = Iterator[tuple[int, Cell]]
# An object with more keys than this maps ids to values.
MOST_COLUMNS = 64
_WRAPPERS = {"data", "results", "items", "records", "rows", "outputs", "values"}
_ID = re.compile(r".+(?:[_ -](?i:ids?)|I[Dd]s?)")  # Such as sentence_id, but not "valid"
_SIDE = re.compile(r"(prob|logit)s?[01]")


def may_name_column(key: Cell, expect: Expect) -> bool:
    return _names_column(key, expect) or _hints_at_column(key)


def _names_column(key: Cell, expect: Expect) -> bool:
    name = plain(key)
    return name in _WRAPPERS or name in expect.names or name.removesuffix("s") in expect.names


def _hints_at_column(key: Cell) -> bool:
    return bool(_ID.fullmatch(str(key)) or _SIDE.fullmatch(plain(key)))


def object_rows(
    pairs: Iterator[tuple[Cell, Cell]], name: str, expect: Expect
) -> tuple[list[str] | None, Iterator[NumberedRow]]:
    """The rows of one object: named columns, a wrapped list, a lone record, or id → value."""
    first = list(islice(pairs, MOST_COLUMNS + 1))
    named = {key: value for key, value in first if _names_column(key, expect)}
    named = named or {k: v for k, v in first if _hints_at_column(k) and _index_of(v)}
    if len(first) > MOST_COLUMNS or not named:
        return _keyed_rows(chain(first, pairs), "prediction", expect)
    whole = dict(first)
    if isinstance(whole.get("columns"), list) and isinstance(whole.get("data"), list):
        # pandas' "split" layout.
        rows = (row if isinstance(row, list) else [row] for row in whole["data"])
        return _indexed(whole.get("index"), whole["columns"], rows)
    columns = {key: value for key, value in named.items() if isinstance(value, list | dict)}
    has_id = any(plain(key).endswith("id") for key in named.keys() - columns.keys())
    if has_id or not columns:
        return as_rows(iter([(1, whole)]), expect)
    title, column = next(iter(columns.items()))
    # Whatever has the same rows is a column too, under any name: it may hold the ids.
    index = _index_of(column)
    others = {k: v for k, v in whole.items() if k not in columns and _index_of(v) == index}
    if len(columns) == 1 and column and isinstance(next(iter(_cells(column))), dict):
        records = _with_cells(column, others, expect)
        if isinstance(column, list):
            return as_rows(enumerate(records, 1), expect)
        return _keyed_rows(zip(column, records, strict=True), title, expect)
    if len(columns) > 1 or others:
        lone_results = {"prediction": column} if [*columns] == ["results"] else {}
        return _column_rows((lone_results or columns) | others, name)
    if isinstance(column, dict):
        return _keyed_rows(iter(column.items()), title, expect)
    return [title], ((number, [value]) for number, value in enumerate(column, 1))


def _cells(column: Cell) -> Iterable[Cell]:
    return column.values() if isinstance(column, dict) else iter(column)


def _index_of(column: Cell) -> list[Cell] | int | None:
    """An object's keys, or a list's length."""
    if isinstance(column, dict):
        return list(column)
    return len(column) if isinstance(column, list) else None


def _with_cells(records: Cell, columns: dict[Cell, Cell], expect: Expect) -> Iterator[Cell]:
    """Each record with its cells of the other columns."""
    for record, *cells in zip(*map(_cells, (records, *columns.values())), strict=True):
        is_record = _is_record(record, expect)
        yield record | dict(zip(columns, cells, strict=True)) if is_record else record


def _column_rows(columns: dict[Cell, Cell], name: str) -> tuple[list[str], Iterator[NumberedRow]]:
    indexes = list(map(_index_of, columns.values()))
    if any(index != indexes[0] for index in indexes):
        raise Refusal(
            f"{name}: the columns {listing(columns)} do not have the same rows. "
            "Give each one value for every item."
        )
    return _indexed(indexes[0], columns, zip(*map(_cells, columns.values()), strict=True))


def _indexed(
    index: Cell, titles: Iterable[Cell], rows: Iterable[Row]
) -> tuple[list[str], Iterator[NumberedRow]]:
    """An index may hold the ids. As in CSV, its column has no name."""
    header = list(map(str, titles))
    if isinstance(index, list):
        keys = chain(index, repeat(None))
        header, rows = ["", *header], ([next(keys), *row] for row in rows)
    return header, enumerate(rows, 1)


def _keyed_rows(
    pairs: Iterator[tuple[Cell, Cell]], title: str, expect: Expect
) -> tuple[list[str] | None, Iterator[NumberedRow]]:
    first = list(islice(pairs, SAMPLE_ROWS))
    id_title = "index" if _only_count_records(first) else "id"

    def record(key: Cell, value: Cell) -> dict[Cell, Cell]:
        value = _best_label(value)
        if _is_record(value, expect):
            return value if any(plain(k) == id_title for k in value) else {id_title: key, **value}
        return {id_title: key, title: value}

    return as_rows(enumerate((record(*pair) for pair in chain(first, pairs)), 1), expect)


def _is_record(value: Cell, expect: Expect) -> bool:
    """Unlike a map of articles to scores, its keys name columns."""
    names = map(plain, islice(value, 20) if isinstance(value, dict) else ())
    return any(name in expect.names or _SIDE.fullmatch(name) for name in names)


def _only_count_records(pairs: list[tuple[Cell, Cell]]) -> bool:
    """In pandas' "index" layout the keys count the rows, and each record has its own id."""
    records = [value for _, value in pairs if isinstance(value, dict)]
    if not records or not counts_rows([key for key, _ in pairs]):
        return False
    return any(looks_like_ids([x.get(key) for x in records]) for key in islice(records[0], 20))


def as_rows(records: Records, expect: Expect) -> tuple[list[str] | None, Iterator[NumberedRow]]:
    """Objects become rows under a header of their keys; lists and scalars, rows without one."""
    records = ((line, _best_label(record)) for line, record in records)
    first = list(islice(records, 1))
    if not first or not isinstance(first[0][1], dict):
        cells = ((n, x if isinstance(x, list) else [x]) for n, x in chain(first, records))
        return None, cells
    # A pipeline's record may stand under a key of its own, beside an id.
    inner = [key for key, value in first[0][1].items() if _is_pipeline(_best_label(value))]
    if len(inner) == 1:
        return as_rows(((n, _lifted(x, inner[0])) for n, x in chain(first, records)), expect)
    first += islice(records, SAMPLE_ROWS // 10)
    keys = list(dict.fromkeys(k for _, x in first if isinstance(x, dict) for k in x))
    if len(keys) > 1 and not any(plain(key) in expect.names for key in keys):
        if all(isinstance(x, dict) and len(x) == 1 for _, x in first):  # One {id: value} a line.
            return ["id", "prediction"], _pairs(chain(first, records))
        if any(isinstance(x, dict) and len(x) < len(keys) for _, x in first):
            return ["prediction"], ((line, [x]) for line, x in chain(first, records))
    rows = (
        (line, [record.get(key) for key in keys] if isinstance(record, dict) else [None])
        for line, record in chain(first, records)
    )
    return list(map(str, keys)), rows


def _pairs(records: Iterable[tuple[int, Cell]]) -> Iterator[NumberedRow]:
    for line, record in records:
        for pair in record.items() if isinstance(record, dict) else [(None, record)]:
            yield line, pair


def _is_pipeline(record: Cell) -> bool:
    return isinstance(record, dict) and record.keys() == {"label", "score"}


def _lifted(record: Cell, key: Cell) -> Cell:
    inner: Cell = _best_label(record.get(key)) if isinstance(record, dict) else None
    if not _is_pipeline(inner):
        return None
    return {k: value for k, value in record.items() if k != key} | inner


def _best_label(record: Cell) -> Cell:
    """A Transformers pipeline may list a record for each label. The likeliest says it all."""
    if not (isinstance(record, list) and 0 < len(record) <= 2 and isinstance(record[0], dict)):
        return record
    if not all(map(_is_pipeline, record)):
        return record
    scores = [parse_number(x["score"]) for x in record]
    if any(score is None or score != score for score in scores):
        return {"label": record[0]["label"], "score": None}
    return max(record, key=lambda x: parse_number(x["score"]) or 0.0)
