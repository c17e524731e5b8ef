"""A table of cells, which is what every format is read into."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from scoring.arrays import Array
from scoring.errors import Origin, Problems, Refusal, listing
from scoring.files.cells import Cell, text_of

Row = Sequence[Cell]
NumberedRow = tuple[int, Row]
# A column is known by any of some plain names, or by a test of its plain name.
Names = Collection[str] | Callable[[str], bool]
SAMPLE_ROWS = 200
_BLOCK_CELLS = 20_000


def plain(name: Cell) -> str:
    """A column's name without case, spaces or punctuation: `News ID` and `news_id` are `newsid`."""
    return re.sub(r"[\W_]+", "", text_of(name).casefold())


@dataclass(frozen=True)
class Expect:
    """What a reader knows in advance, which helps to tell a header from data."""

    # Plain names of columns.
    names: Collection[str] = ()
    # Plain words that are values, such as the names of classes.
    words: Collection[str] = ()
    # A file with more rows is refused before they are all in memory.
    most_rows: int | None = None
    # Whether a file of one line holds a column rather than a row.
    one_line: bool = False
    # Whether a row may be an id and a list, with nothing between them.
    id_and_list: bool = False


class Block:
    """Some consecutive rows, with their line numbers."""

    def __init__(self, lines: Sequence[int], rows: Sequence[Row]) -> None:
        self.lines, self._rows = lines, rows

    def line_array(self) -> Array:
        lines = self.lines
        return np.arange(lines.start, lines.stop) if isinstance(lines, range) else np.array(lines)

    def rows(self) -> Sequence[Row]:
        return self._rows

    def column(self, index: int) -> Sequence[Cell]:
        return [row[index] if index < len(row) else "" for row in self._rows]

    def widest(self) -> int:
        return max(map(len, self._rows), default=0)


class Grid(Block):
    """A block that is stored by column, which is much quicker where rows are short."""

    def __init__(self, lines: Sequence[int], columns: Sequence[Sequence[Cell]]) -> None:
        self.lines, self._columns = lines, columns

    def rows(self) -> Sequence[Row]:
        return list(zip(*self._columns, strict=True))

    def column(self, index: int) -> Sequence[Cell]:
        return self._columns[index] if index < len(self._columns) else [""] * len(self.lines)

    def widest(self) -> int:
        return len(self._columns)


def in_blocks(rows: Iterable[NumberedRow]) -> Iterator[Block]:
    lines: list[int] = []
    held: list[Row] = []
    size = 0
    for line, row in rows:
        lines.append(line)
        held.append(row)
        size += len(row) + _weight(row[-1] if row else None)
        if size > _BLOCK_CELLS:
            yield Block(lines, held)
            lines, held, size = [], [], 0
    if held:
        yield Block(lines, held)


def _weight(cell: Cell) -> int:
    return len(cell) if isinstance(cell, list | dict) else 1


def numbered(blocks: Iterable[Block]) -> Iterator[NumberedRow]:
    for block in blocks:
        yield from zip(block.lines, block.rows(), strict=True)


@dataclass
class Table:
    """The data rows of a file. `blocks` and `rows` stream them, once."""

    origin: Origin
    header: list[str] | None
    # The first rows, from which to judge the columns.
    sample: list[Row]
    blocks: Iterator[Block]
    problems: Problems = field(default_factory=Problems)
    clear_name: str = "prediction"  # For the column of values, where several could be it

    @property
    def names(self) -> list[str]:
        return [plain(name) for name in self.header or ()]

    @property
    def width(self) -> int:
        """The number of columns, without empty ones at the end."""
        if self.header is not None:
            return len(self.header)
        widths = [filled_width(row) for row in self.sample]
        return max(sorted(set(widths), reverse=True), key=widths.count)

    def sampled(self, column: int) -> list[Cell]:
        return [row[column] if column < len(row) else "" for row in self.sample]

    def filled(self) -> list[int]:
        """The columns that have any value in the sample."""
        return [i for i in range(self.width) if any(map(text_of, self.sampled(i)))]

    def matching(self, names: Names) -> list[int]:
        test = names if callable(names) else {plain(name) for name in names}.__contains__
        return [index for index, name in enumerate(self.names) if test(name)]

    def find(self, *choices: Names) -> int | None:
        """The column known by the first of `choices` that any is. Two such columns are refused."""
        for names in choices:
            if found := self.matching(names):
                return self.only(found)
        return None

    def only(self, columns: Sequence[int]) -> int:
        if len(columns) > 1:
            advice = (
                f"give the right one a name that says what it holds, as “{self.clear_name}” does"
            )
            if set(columns) & set(self.matching({self.clear_name})):
                advice = "give the others names that do not sound like it"
            if self.header is None and len(columns) > 2:
                advice = "if the rows are batches, write one value a line"
            elif self.header is None:
                advice = f"save it with a header that calls the right one “{self.clear_name}”"
            raise Refusal(
                f"{self.origin.name} has several columns that are equally likely to be the one to "
                f"read: {self.titles(columns)}. Keep one, or {advice}."
            )
        return columns[0]

    def require(self, *choices: Collection[str]) -> int:
        """As `find`, but a table without such a column is refused."""
        column = self.find(*choices)
        if column is None:
            raise Refusal(
                f"{self.origin.name} has no column named {listing(islice(choices[0], 1))}. "
                "Add a header row that names it."
            )
        return column

    def titles(self, columns: Iterable[int]) -> str:
        header = dict(enumerate(self.header or ()))  # Rows may be wider than it
        return listing(header.get(i) or f"column {i + 1}" for i in columns)

    def even_blocks(self) -> Iterator[Block]:
        """The blocks. A row with a cell beyond the last column is noted in `problems`."""
        width = self.width
        for block in self.blocks:
            if block.widest() > width:
                for line, row in numbered([block]):
                    if (found := filled_width(row)) > width:
                        self.problems.add(
                            f"{self.origin.at(line)}: the row has {found} cells where the table "
                            f"has {width}. Put quotes around a cell that holds the separator, "
                            "or delete the line if it is no data."
                        )
            yield block

    def rows(self, *columns: int) -> Iterator[tuple[int, tuple[str, ...]]]:
        """Each row's line number, and the text of the given columns. A missing cell is empty."""
        for block in self.even_blocks():
            self.problems.refuse_if_any()
            texts = (map(text_of, block.column(index)) for index in columns)
            yield from zip(block.lines, zip(*texts, strict=True), strict=True)


def filled_width(row: Row) -> int:
    width = len(row)
    while width and (row[width - 1] is None or _is_blank(row[width - 1])):
        width -= 1
    return width


def _is_blank(cell: Cell) -> bool:
    return isinstance(cell, str) and not cell.strip()
