"""What the task kinds with one value for each item share: reading and writing their tables."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from scoring.arrays import Array, Floats, joined, mix
from scoring.errors import Refusal, counted
from scoring.files import columns
from scoring.files.cells import Cell, text_of
from scoring.files.ids import Ids
from scoring.files.matching import Rows, choose, locate, unknown_ids
from scoring.files.mistakes import refuse_if_news, refuse_if_ranking
from scoring.files.reordering import (
    Witnesses,
    may_start_with_header,
    warn_if_sorted,
    warn_of_header,
)
from scoring.files.repeats import distinct_rows
from scoring.files.tables import Block, Table
from scoring.kinds import Labels


@dataclass(frozen=True)
class Reader:
    """Reads one column as numbers, with NaN for each bad cell."""

    column: int
    parse: Callable[[Sequence[Cell]], Floats]
    fault: Callable[[Cell], str]


def value_columns(table: Table, gold: Ids | None, is_value: Callable[[Cell], object]) -> list[int]:
    """The columns that could hold the values, in a table that names none as such."""
    refuse_if_news(table, gold="a table with a label or a score for each item")
    refuse_if_ranking(table)
    named = table.matching(columns.KNOWN)
    filled = [i for i in table.filled() if i not in named]
    found = [i for i in filled if columns.mostly(is_value, table.sampled(i))]
    if len(found) > 1:
        ids, _ = columns.find_ids(table, gold, ())
        found = [i for i in found if i != ids]
        counters = columns.row_numbers(table)
        found = [i for i in found if i not in counters] or found
    if found or (filled and table.header is None and table.width < 3):
        return found or filled[-1:]
    raise Refusal(
        f"{table.origin.name} has no column of {'predictions' if gold else 'labels or scores'}. "
        f"Name it “{'prediction' if gold else 'label” or “score'}” in a header row."
    )


@contextmanager
def minding_ids(table: Table, gold: Labels) -> Iterator[None]:
    """Around the choice of columns. Mending them is no help to a file that is for other items."""
    try:
        yield
    except Refusal as refusal:
        named = table.matching(columns.ID | columns.ITEM_ID)
        cells = table.sampled(named[0]) if gold.has_ids and len(named) == 1 else []
        if not cells or columns.counts_rows(cells) or columns.are_among(gold.ids, cells):
            raise
        raise Refusal(
            *refusal.problems, unknown_ids(gold.ids, table.origin, "its first ids are")
        ) from None


def doubts(
    table: Table,
    column: int,
    disagree: Callable[[Sequence[Cell], Sequence[Cell]], bool],
    are_truth_and_guess: Callable[[Sequence[Cell], Sequence[Cell]], bool],
) -> list[str]:
    """A column that is not named as a model's may be the truth, left beside the predictions.

    Of the others that disagree with it, one of a like name or like values is refused, and any
    other is warned of.
    """
    if table.header is None or columns.says_prediction(table.names[column]):
        return []
    own, known = table.sampled(column), table.matching(columns.KNOWN)
    others = [i for i in table.filled() if i not in known and i != column]
    rivals = [i for i in others if disagree(own, table.sampled(i))]
    alike = [
        i
        for i in rivals
        if table.names[column] in table.names[i]
        or (
            not columns.says_feature(table.header[i]) and are_truth_and_guess(own, table.sampled(i))
        )
    ]
    table.only([column, *alike])
    return passed_over(table, column, rivals)


def differs(own: Floats, other: Floats) -> bool:
    """Whether a column varies and has other values. A model may leave some cells unreadable."""
    known = np.isfinite(other)
    return bool(known.mean() > 0.5 and np.ptp(other[known]) > 0 and (other != own)[known].any())


def estimates(own: Floats, other: Floats) -> bool:
    """Whether two columns agree as truth and prediction do: well beyond chance, and not wholly."""
    known = np.isfinite(own) & np.isfinite(other)
    own, other = own[known], other[known]
    if known.mean() <= 0.5 or follows(own, other):
        return False
    with np.errstate(all="ignore"):  # A constant column has no correlation
        return bool(np.corrcoef(own, other)[0, 1] > max(0.3, 3 / len(own) ** 0.5))


def follows(own: Floats, other: Floats) -> bool:
    """Whether they rise together. Either may be rounded or cut at a threshold, so ties are fine."""
    in_turn = other[np.lexsort((other, own))]
    return bool((in_turn[1:] >= in_turn[:-1]).all())


def passed_over(table: Table, column: int, rivals: Sequence[int]) -> list[str]:
    if not rivals:
        return []
    return [
        f"The column {table.titles([column])} was scored, and not {table.titles(rivals)}. If it "
        "is a copy of the truth, remove it, or name the right column “prediction”."
    ]


def read_items(
    table: Table,
    gold: Labels,
    readers: Sequence[Reader],
    visit: Callable[[Block], None] = lambda _: None,
) -> tuple[list[Floats], Rows]:
    """The values of each reader's column, in the gold's order."""
    witnesses = Witnesses(table, gold, [reader.column for reader in readers])
    values, rows = _read(table, gold.ids, readers, visit, witnesses.watch)
    if may_start_with_header(table, readers[0].column, rows):
        if len(rows.lines) == len(gold.ids) + 1 and table.width == len(readers):
            values, rows.lines = [column[1:] for column in values], rows.lines[1:]
            return _matched(gold, values, rows), rows
        warn_of_header(rows)
    values = _matched(gold, values, rows)
    witnesses.refuse_if_moved(rows)
    return values, rows


def _matched(gold: Labels, values: list[Floats], rows: Rows) -> list[Floats]:
    sources = choose(gold, rows, locate(gold, rows), _differ(values))
    values = [column[sources] for column in values]
    warn_if_sorted(gold, rows, values[0])
    return values


def read_gold_items(table: Table, reader: Reader, *, by_document: bool) -> Labels:
    document = _find_documents(table, reader.column) if by_document else None
    texts = [i for i in table.matching(columns.TEXT) if i in table.filled()]
    documents: list[Ids] = []
    contents: list[Array] = []

    def keep_more(block: Block) -> None:
        if document is not None:
            documents.append(Ids.of(block.column(document)))
        if texts:
            cells = zip(*(map(text_of, block.column(i)) for i in texts), strict=True)
            contents.append(np.fromiter(map(hash, cells), np.int64).view(np.uint64))

    values, rows = _read(table, None, [reader], keep_more)
    ids = rows.ids or Ids.numbers(np.arange(len(rows.lines)))
    clusters = _cluster_keys(Ids.join(documents), rows)
    kept = distinct_rows(rows, _differ(values))
    if reader.column in table.matching(columns.says_prediction):
        rows.warnings.append(
            "The labels come from a column that is named as predictions are. "
            "Is this a system's output, rather than the gold?"
        )
    elif predicted := table.matching(columns.says_prediction):
        rows.warnings.append(
            f"It has predictions too, in {table.titles(predicted)}. Is this a system's output, "
            "rather than the gold?"
        )
    if contents:
        keys = mix(joined(contents, np.uint64)) ^ (0 if clusters is None else clusters)
        if copies := np.count_nonzero(np.diff(np.sort(keys[kept])) == 0):
            rows.warnings.append(
                f"{counted(copies, 'duplicate row')}: the text repeats an earlier row's"
                f"{' in the same document' * (clusters is not None)}. Copies weigh more than other "
                "items. If they were made to balance the classes, take them out of the test set."
            )
    return Labels(
        ids=ids if len(kept) == len(ids) else ids.take(kept),
        has_ids=rows.ids is not None,
        cluster_keys=(ids.loose_keys if clusters is None else clusters)[kept],
        counted=np.ones(len(kept), bool),
        values=values[0][kept],
        notes=tuple(rows.warnings),
    )


def write_items(gold: Labels, values: Array) -> Iterator[str]:
    text = io.StringIO()
    table = {"id": gold.ids.texts()} if gold.has_ids else {}
    table["prediction"] = values.tolist()
    csv.writer(text, lineterminator="\n").writerows([table, *zip(*table.values(), strict=True)])
    yield text.getvalue()


def follows_position(values: Array) -> bool:
    """Whether values rise or fall along the file, far beyond chance."""
    if len(values) < 20 or values.min() == values.max():
        return False
    correlation = np.corrcoef(np.arange(len(values)), values)[0, 1]
    return bool(abs(correlation) > max(0.2, 3 / len(values) ** 0.5))


def _find_documents(table: Table, labels: int) -> int | None:
    if table.header is None and table.width > 2 and labels != 1:  # Id, document, …, label.
        cells = list(map(text_of, table.sampled(1)))
        repeats = sum(a == b and " " not in a for a, b in pairwise(cells))
        return 1 if repeats > len(cells) / 3 else None
    return table.find(columns.DOCUMENT)


def _read(
    table: Table, gold: Ids | None, readers: Sequence[Reader], *visits: Callable[[Block], None]
) -> tuple[list[Floats], Rows]:
    id_column, role = columns.find_ids(table, gold, [reader.column for reader in readers])
    lines, ids = [], []
    parts: list[list[Floats]] = [[] for _ in readers]
    for block in table.even_blocks():
        lines.append(block.line_array())
        if id_column is not None:
            ids.append(Ids.of(block.column(id_column)))
        here = Rows(table.origin, lines[-1], ids[-1] if ids else None, problems=table.problems)
        for reader, part in zip(readers, parts, strict=True):
            part.append(_parsed(block.column(reader.column), reader, here))
        for visit in visits:
            visit(block)
    all_ids = Ids.join(ids) if ids else None
    rows = Rows(table.origin, joined(lines, np.int64), all_ids, role, table.problems)
    return [joined(part, np.float64) for part in parts], rows


def _parsed(cells: Sequence[Cell], reader: Reader, rows: Rows) -> Floats:
    values = reader.parse(cells)
    rows.blame(np.flatnonzero(~np.isfinite(values)), lambda row: reader.fault(cells[row]))
    return values


def _differ(values: Sequence[Floats]) -> Callable[[Array, Array], Array]:
    return lambda first, second: np.any([v[first] != v[second] for v in values], axis=0)


def _cluster_keys(documents: Ids, rows: Rows) -> Array | None:
    empty = documents.empty()
    if len(empty) == len(documents):
        return None
    rows.blame(empty, lambda _: "the document is empty. Name every row's document.")
    return documents.loose_keys
