"""Lines to cells: finds the separator, and honours quotes and bracketed lists."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

from scoring.errors import Refusal
from scoring.files.cells import WRAPPER
from scoring.files.headers import known_names
from scoring.files.source import Source
from scoring.files.tables import SAMPLE_ROWS, Block, Expect, Grid, NumberedRow, Row, in_blocks
from scoring.files.text import too_long

# In order of preference. A line feed stands for a table of one column.
_SEPARATORS = "\t;,| "
_LIST_START = rf"(?:{WRAPPER}|\(-?[\d.]+, |\[ *(?:[-+.\d\[\]]|\(?'\w+'|\"?[\w.]+\"?[,(]))"
_LIST_CELL = re.compile(rf"(?:^|[\t;,| ]){_LIST_START}")
# Such as 17[3,1,2]. A title such as "Run [3]" has no digit in its first word.
_ID_AND_LIST = re.compile(
    rf"\s*+(?!{WRAPPER})(?=\S*\d)(?P<id>[\w.-]{{1,200}}?)[:=]?\xa0?(?P<separator>[\t;,| ]*+)"
    rf"(?={_LIST_START})"
)
# An id, or a number with a decimal comma, and then a space.
_SPACED = re.compile(r"\s*(?:[^\s,\d]*+\d[^\s,]*+ +[^\s,]|-?\d+,\d+ +-?\d+,\d)")
_QUOTED_LIST = re.compile(rf'"(?={_LIST_START})[^"\t]*+"')
_WRAP = re.compile(r"(?<!\n)\n++ ")
_BRACKET = re.compile(r"[\[\]()]")
_DECIMAL = re.compile(r"\s*([-+−]?\d+)(,\d+([eE][-+]?\d+)?)?\s*")
# A spreadsheet may export every one of its million rows.
_SPARE_BLANK_LINES = 1_100_000


@dataclass(frozen=True)
class Dialect:
    separator: str
    # Whether unquoted cells hold lists, within which the separator does not count.
    lists: bool = False
    width: int = 0


def find_dialect(head: str, source: Source, expect: Expect) -> Dialect:
    # The lines over which a quoted list is wrapped would pass for rows with spaces between cells.
    head = _QUOTED_LIST.sub(lambda cell: _WRAP.sub(" ", cell[0]), head)
    lines = [line for line in head.split("\n", 5000)[:5000] if line.strip()][:SAMPLE_ROWS]
    starts = [line for line in lines if not line[0].isspace()] or lines
    bare = sum(_has_bare_list(line) or _lacks_separator(line, expect) for line in starts)
    lists = bare > len(starts) / 3
    text = "\n".join(lines) + "\n"
    best, best_merit = Dialect("\n", lists), (False, True, True)
    for separator in filter(text.__contains__, _by_preference(lines)):
        dialect = Dialect(separator, lists)
        rows: list[NumberedRow] = []
        with suppress(Refusal):  # The sample may end inside a quoted cell.
            rows.extend(islice(_Splitter([(1, text)], dialect, source).rows(), SAMPLE_ROWS))
        widths = [
            2 if len(row) == 1 and _lacks_separator(row[0], expect) else len(row)
            for _, row in rows[min(len(rows) // 3, 30) :]
        ]
        split = sum(width > 1 for width in widths) / max(len(widths), 1)
        named = any(known_names(row, expect) for _, row in rows[:30] if len(row) > 1)
        merit = (split > 0.5, named, split > 0.9)
        if merit > best_merit and (named or not _is_decimal(separator, lines)):
            width = Counter(widths).most_common(1)[0][0]
            best, best_merit = Dialect(separator, lists, width), merit
    return best


def _has_bare_list(line: str) -> bool:
    found = _LIST_CELL.search(line)
    return found is not None and line.count('"', 0, found.start() + 1) % 2 == 0


def _lacks_separator(line: str, expect: Expect) -> bool:
    found = _ID_AND_LIST.match(line) if expect.id_and_list else None
    return found is not None and not found["separator"]


def part_ids_from_lists(block: Block) -> Block:
    """Make two cells of each row that has its id and its list in one."""

    def parted(row: Row) -> Row:
        found = len(row) == 1 and isinstance(row[0], str) and _ID_AND_LIST.match(row[0])
        return [found["id"], row[0][found.end() :]] if found else row

    # A grid holds no lists.
    return block if isinstance(block, Grid) else Block(block.lines, list(map(parted, block.rows())))


def _by_preference(lines: list[str]) -> str:
    """In `17 0,5` and `17 3,1,2` the space separates, though there are commas."""
    spaced = sum(bool(_SPACED.match(line)) for line in lines)
    return "\t;| ," if spaced > len(lines) / 2 else _SEPARATORS


def _is_decimal(separator: str, lines: list[str]) -> bool:
    """Whether `0,25` is one number. It is not if what stands before the comma could be ids."""
    distinct = {line.strip() for line in lines if not re.search(r"[^\W\deE]", line)}
    found = [_DECIMAL.fullmatch(line) for line in distinct]
    if separator != "," or len(distinct) == 0 or not all(found) or distinct == {"0,1", "1,0"}:
        return False
    wholes = [match[1] for match in found if match]
    if len(wholes) == 1:
        return len(lines) > 2
    return len(set(wholes)) <= 0.7 * len(wholes) or any(whole[0] in "-−" for whole in wholes)


def split_lines(
    runs: Iterable[tuple[int, str]], dialect: Dialect, source: Source
) -> Iterator[Block]:
    """Blocks of the rows that are not blank, from runs of whole lines."""
    return _Splitter(runs, dialect, source).blocks()


class _Splitter:
    def __init__(self, runs: Iterable[tuple[int, str]], dialect: Dialect, source: Source) -> None:
        self.runs, self.dialect, self.source = iter(runs), dialect, source
        self.waiting: deque[tuple[int, str]] = deque()
        self.spare_blanks = _SPARE_BLANK_LINES
        self.blank = re.compile(rf'[\s\x00\x1a"{re.escape(dialect.separator)}]*+$|\s*```')
        self.boundary = re.compile(
            r'"[^"]*+(?:""[^"]*+)*+"|[\[(]|' + re.escape(dialect.separator).replace(" ", "s+")
        )
        csv.field_size_limit(max(csv.field_size_limit(), min(source.limits.row_bytes, 2**31 - 1)))

    def blocks(self) -> Iterator[Block]:
        for line, text in self.runs:
            if text.isspace():
                self._pass_blanks(text.count("\n"))
            elif grid := self._grid(line, text):
                yield grid
            else:
                self._queue(line, text)
                yield from in_blocks(self._waiting_rows())

    def rows(self) -> Iterator[NumberedRow]:
        while self._refill():
            yield from self._waiting_rows()

    def _grid(self, line: int, text: str) -> Grid | None:
        """Split a run of plain, even rows all at once."""
        separator, width = self.dialect.separator, self.dialect.width
        if self.dialect.lists or '"' in text or "`" in text:
            return None
        count = text.count("\n")
        if separator == "\n":
            columns = [text.split("\n")[:-1]]
        else:
            cells = text.replace("\n", f"{separator}\n{separator}").split(separator)[:-1]
            if len(cells) != count * (width + 1) or cells[width :: width + 1].count("\n") != count:
                return None
            columns = [cells[index :: width + 1] for index in range(width)]
        must_be_filled = columns if separator == " " else columns[:1]
        if not all(all(map(str.strip, column)) for column in must_be_filled):
            return None
        return Grid(range(line, line + count), columns)

    def _queue(self, line: int, text: str) -> None:
        self.waiting.extend(enumerate(text.split("\n")[:-1], line))

    def _refill(self) -> bool:
        if not self.waiting and (run := next(self.runs, None)):
            self._queue(*run)
        return bool(self.waiting)

    def _waiting_rows(self) -> Iterator[NumberedRow]:
        while self.waiting:
            line, text = self.waiting.popleft()
            if not self.blank.match(text) or text.count('"') % 2 or text == '""':
                self.spare_blanks += 10
                yield line, self._split(line, text)
            else:
                self._pass_blanks(1)

    def _pass_blanks(self, count: int) -> None:
        self.spare_blanks -= count
        if self.spare_blanks < 0:
            raise Refusal(f"{self.source.name} has too many empty lines. Remove them.")

    def _split(self, line: int, text: str) -> list[str]:
        separator = self.dialect.separator
        if self.dialect.lists and ("[" in text or "(" in text):
            text = self._unwrap(line, text)
            if separator != "\t":  # No list holds a tab, but text may hold a stray bracket.
                return self._split_around_lists(text)
        if '"' in text:
            return self._split_quoted(line, text)
        return text.split() if separator == " " else text.split(separator)

    def _unwrap(self, line: int, text: str) -> str:
        """Join the indented lines over which NumPy and PyTorch print a long list."""
        parts, size, depth = [text], len(text), _depth(text)
        while depth > 0 and self._refill() and self.waiting[0][1][:1] in (" ", "]", ""):
            parts.append(self.waiting.popleft()[1])
            size, depth = size + len(parts[-1]) + 1, depth + _depth(parts[-1])
            if size > self.source.limits.row_bytes:
                raise too_long(f"{self.source.name}, line {line}", self.source)
        return " ".join(parts)

    def _split_around_lists(self, text: str) -> list[str]:
        text = text.strip() if self.dialect.separator == " " else text
        cells, start, position = [], 0, 0
        while found := self.boundary.search(text, position):
            position = found.end()
            if found.group() in ("[", "("):
                position = _list_end(text, position)
            elif found.group()[0] != '"':
                cells.append(text[start : found.start()])
                start = position
        return [_unquoted(cell) for cell in (*cells, text[start:])]

    def _split_quoted(self, line: int, text: str) -> list[str]:
        separator = self.dialect.separator
        if separator == "\n":
            return [_unquoted(self._unwrap(line, text) if text.count('"') % 2 else text)]
        text = text.strip() if separator == " " else text
        taken: list[tuple[int, str]] = []
        lines = chain([text + "\n"], self._continuation(taken, len(text)))
        with suppress(csv.Error):
            cells = next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
            if not self._are_rows([text, *(more for _, more in taken)], cells):
                return cells
        # The quote marks are not CSV's, but part of the text.
        self.waiting.extendleft(reversed(taken))
        if separator == "\t":
            return text.split(separator)
        if text.count('"') % 2:
            raise Refusal(
                f"{self.source.name}, line {line}: a quote is never closed, or its row is too "
                "long. Close it, or check whether the file was cut off."
            )
        return self._split_around_lists(text)

    def _are_rows(self, lines: list[str], cells: list[str]) -> bool:
        """Whether stray quote marks have joined what are whole rows or cells of their own."""
        separator, width = self.dialect.separator, self.dialect.width
        whole = width > 1 and all(line.count(separator) + 1 == width for line in lines)
        return whole and separator == "\t" and (len(lines) > 1 or len(cells) != width)

    def _continuation(self, taken: list[tuple[int, str]], size: int) -> Iterator[str]:
        while size <= self.source.limits.row_bytes and self._refill():
            taken.append(self.waiting.popleft())
            size += len(taken[-1][1]) + 1
            yield taken[-1][1] + "\n"


def _depth(text: str) -> int:
    return text.count("[") + text.count("(") - text.count("]") - text.count(")")


def _list_end(text: str, position: int) -> int:
    depth = 1
    for bracket in _BRACKET.finditer(text, position):
        depth += 1 if bracket.group() in "[(" else -1
        if not depth:
            return bracket.end()
    return len(text)


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    return cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell
