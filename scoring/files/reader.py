"""Reads any supported file as a table, row by row and in bounded memory.

    with open_table(path, names=["document", "doc_id", "sentence", "text"]) as table:
        document = table.require(["document", "doc_id"])
        sentence = table.require(["sentence"], ["text"])  # "sentence" wins over "text".
        label = table.find(["label"])  # None if there is no such column.
        for line, (document_id, text) in table.rows(document, sentence):
            if not text:
                raise Refusal(f"{table.origin.at(line)}: the sentence is empty.")

Names match in any case and spelling. A table without a header has `header` None, and its columns
are given by number: `table.rows(0, 3)`. Rows stream once; open the file again for another pass.
`scoring.files.cells.parse_number` reads a number, and `scoring.classification.labels.Classes` a
label.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path

from scoring.errors import Origin, Refusal
from scoring.files import mistakes
from scoring.files.cells import WRAPPER, split_list, text_of
from scoring.files.delimited import find_dialect, part_ids_from_lists, split_lines
from scoring.files.headers import find_header, is_value, rejoined
from scoring.files.limits import DEFAULT_LIMITS, Limits
from scoring.files.source import Source, open_source
from scoring.files.tables import (
    SAMPLE_ROWS,
    Block,
    Expect,
    Grid,
    Row,
    Table,
    filled_width,
    in_blocks,
    numbered,
    plain,
)
from scoring.files.text import read_text, too_long, whole_lines

_DOCUMENT = re.compile(rf"(?:\s+|(?://|#|```)[^\n]*)*+(?:[\[{{]|(?:{WRAPPER})+\s*\[|\([^\n]*,)")
# A row of a table whose first cell is a list, or a title that starts with a bracket.
_ROW = re.compile(r"\s*\[[^\n]*\][\t;, ]*+\w[^\n\[\]{}()]*\n")
_TITLE_ABOVE_JSON = re.compile(r"""(?:[^\n\t;\[\]{}]*+\n){1,5}(?=\[?\{["'])""")
_SAMPLE_SIZE = 64 * 1024


@contextmanager
def open_table(
    path: str | Path,
    *,
    names: Iterable[str] = (),
    member: str | None = None,
    name: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
    progress: Callable[[float], None] | None = None,
) -> Iterator[Table]:
    """Open a table. `names` are column names by which its header can be told from a title.

    In a tab-separated file, quote marks are text wherever they make no sense as CSV quoting.
    """
    with open_source(path, member=member, name=name, limits=limits, progress=progress) as source:
        yield read_table(source, Expect(names=set(map(plain, names))))


def read_table(source: Source, expect: Expect) -> Table:
    # Readers are imported as they are needed, which keeps the command quick to start.
    by_row = Origin(source.name, "row")
    if source.is_workbook:
        from scoring.files.workbooks import read_workbook

        return assemble(by_row, None, in_blocks(read_workbook(source, expect)), expect)
    if source.head().startswith(b"\x93NUMPY"):
        from scoring.files.npy import read_npy

        return assemble(by_row, None, read_npy(source), expect)
    mistakes.refuse_if_mistaken(source.head(), source.name)
    pieces = read_text(source)
    head = _take(pieces, max(source.limits.row_bytes, _SAMPLE_SIZE))
    if title := _TITLE_ABOVE_JSON.match(head):
        head = "\n" * title[0].count("\n") + head[title.end() :]  # Lines keep their numbers
    pieces = chain([head], pieces)
    if _DOCUMENT.match(head) and not _ROW.match(head):
        from scoring.files.documents import read_document

        origin, header, rows = read_document(pieces, source, expect)
        return assemble(origin, header, in_blocks(rows), expect)
    is_one_line = len(head) > source.limits.row_bytes and "\n" not in (head.strip() or "\n")
    if expect.one_line and is_one_line:
        return assemble(Origin(source.name, "value"), None, _one_line(pieces, source), expect)
    runs = whole_lines(pieces, source)
    first = list(islice(runs, 1))
    dialect = find_dialect(first[0][1] if first else "", source, expect)
    blocks = split_lines(chain(*map(_halved, first), runs), dialect, source)
    table = assemble(Origin(source.name), None, blocks, expect)
    widest = max(map(len, table.sample))
    if dialect.separator == " " and table.header and len(table.header) > widest:
        table.header = rejoined(table.header, widest, expect)
    return table


def _take(pieces: Iterator[str], size: int) -> str:
    head = ""
    while len(head) <= size and (piece := next(pieces, None)) is not None:
        head += piece
    return head


def _halved(run: tuple[int, str]) -> list[tuple[int, str]]:
    """Cut off the top of a file, so that a title or header there slows down few rows."""
    line, text = run
    cut = text.find("\n", 4096) + 1
    runs = [(line, text[:cut]), (line + text.count("\n", 0, cut), text[cut:])]
    return [(line, text) for line, text in runs if text]


def _one_line(pieces: Iterator[str], source: Source) -> Iterator[Block]:
    """The values of a file that is one very long line."""
    head = next(pieces).lstrip()
    separator = next((s for s in ("\t", ";", ", ", " ") if s in head[:200]), ",").strip() or None
    rest, count, ended, idle = "", 1, False, 0
    for piece in chain([head], pieces, ["\n"]):
        line, newline, after = ("", "", piece) if ended else piece.partition("\n")
        text, ended = rest + line, ended or bool(newline)
        values = text.split(separator)
        is_open = values and not ended and (separator or not text[-1].isspace())
        rest = values.pop() if is_open else ""
        idle = len(rest) if values else idle + len(piece)
        if after.strip() or idle > source.limits.row_bytes:
            raise too_long(f"{source.name}, line 1", source)
        if ended and values and not values[-1].strip():
            values.pop()
        if values:
            yield Grid(range(count, count + len(values)), [values])
            count += len(values)


def assemble(
    origin: Origin, header: list[str] | None, blocks: Iterator[Block], expect: Expect
) -> Table:
    """Make a table of rows, finding the header among them unless it is given."""
    if expect.id_and_list and header is None:
        blocks = map(part_ids_from_lists, blocks)
    first: list[Block] = []
    while sum(len(b.lines) for b in first) < SAMPLE_ROWS and len(first) < 8:
        if (block := next(blocks, None)) is None:
            break
        first.append(block)
    top = list(islice(numbered(first), SAMPLE_ROWS))
    rows, start = [row for _, row in top], 0
    if header is None and any(map(filled_width, rows)):
        header, start = find_header(rows, expect)
    if start == len(rows) or (header is None and not any(map(filled_width, rows))):
        raise mistakes.empty(origin.name)
    body = _without_top(chain(first, blocks), start)
    if (
        expect.one_line
        and len(rows) == start + 1
        and (column := _as_column(rows[-1], header, expect))
    ):
        rows, start = column, 0
        origin, body = Origin(origin.name, "value"), in_blocks(enumerate(rows, 1))
    elif header and start:
        body = _without_repeats(body, rows[start - 1])
    sample = [row for row in rows[start:][:SAMPLE_ROWS] if not start or row != rows[start - 1]]
    if not sample:
        raise mistakes.empty(origin.name)
    return Table(origin, header, sample, _capped(body, origin, expect))


def _as_column(row: Row, header: list[str] | None, expect: Expect) -> list[Row]:
    """The rows that a table's only row stands for, if it is a run of values."""
    cells = row[: filled_width(row)]
    if len(cells) == 1 and text_of(cells[0]).startswith("["):
        cells = split_list(cells[0])
    values = sum(is_value(cell, expect) for cell in cells[:20])
    is_column = len(header or "") < 2 and values > max(1, len(cells[:20]) / 2)
    return [[cell] for cell in cells] if is_column else []


def _without_top(blocks: Iterable[Block], count: int) -> Iterator[Block]:
    for block in blocks:
        if not count:
            yield block
        elif count < len(block.lines):
            yield Block(block.lines[count:], block.rows()[count:])
        count = max(count - len(block.lines), 0)


def _without_repeats(blocks: Iterable[Block], header: Row) -> Iterator[Block]:
    """Files that were joined end to end repeat their header."""
    texts, last = list(map(text_of, header)), filled_width(header) - 1
    for block in blocks:
        if header[last] in block.column(last):
            kept = ((n, row) for n, row in numbered([block]) if list(map(text_of, row)) != texts)
            yield from in_blocks(kept)
        else:
            yield block


def _capped(blocks: Iterable[Block], origin: Origin, expect: Expect) -> Iterator[Block]:
    count = 0
    for block in blocks:
        count += len(block.lines)
        if expect.most_rows is not None and count > expect.most_rows:
            raise too_many_rows(origin.name, expect.most_rows)
        yield block


def too_many_rows(name: str, most: int) -> Refusal:
    return Refusal(
        f"{name} is too long for this test set: it has over {most:,} values, far more than are "
        "expected. Perhaps it is for another split, or another benchmark."
    )


def room_for(count: int) -> int:
    """The most values worth reading where `count` are due: enough to say what else a file is."""
    return 2 * count + 100_000
