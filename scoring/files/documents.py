"""Reads a JSON document, or JSON Lines, a row at a time."""

from collections import deque
from collections.abc import Iterator
from itertools import chain, count, islice

from scoring.errors import Origin
from scoring.files.cells import Cell
from scoring.files.records import MOST_COLUMNS, Records, as_rows, may_name_column, object_rows
from scoring.files.scanner import Scanner
from scoring.files.source import Source
from scoring.files.tables import Expect, NumberedRow
from scoring.files.text import too_long

Parsed = tuple[Origin, list[str] | None, Iterator[NumberedRow]]


def read_document(pieces: Iterator[str], source: Source, expect: Expect) -> Parsed:
    """Where the rows are, their header if the layout gives one, and the rows."""
    scanner = Scanner(pieces, source)
    scanner.peek()
    first_line, start = scanner.line, scanner.offset
    openers = [scanner.opener()]
    while len(openers) < 3 and len(openers[-1]) > 1:  # Such as tensor([…]).
        openers.append(scanner.opener())
    members = _members(scanner, openers, expect)
    # The first value is the whole document, unless it is short and another follows.
    held = []
    for member in members:
        held.append(member)
        if scanner.offset - start > source.limits.row_bytes:
            break
    else:
        if _goes_on(scanner):
            first = scanner.as_object(held) if openers[-1] == "{" else [v for _, v in held]
            records = chain([(first_line, first)], _lines(scanner))
            return Origin(source.name), *as_rows(records, expect)
    whole = chain(held, members, _nothing_more(scanner))
    origin = Origin(source.name, "record")
    if openers[-1] == "{":
        return origin, *object_rows(whole, source.name, expect)
    return origin, *as_rows(enumerate((value for _, value in whole), 1), expect)


def _members(scanner: Scanner, openers: list[str], expect: Expect) -> Iterator[tuple[Cell, Cell]]:
    *wrappers, opener = openers
    if not opener or len(opener) > 1:
        raise scanner.broken("a list is expected")
    numbers = count()

    def read(key: Cell) -> Cell:
        is_column = next(numbers) < MOST_COLUMNS and may_name_column(key, expect)
        return _column(scanner, expect) if is_column else scanner.row(1)

    yield from scanner.members(opener, 1, read if opener == "{" else None)
    for wrapper in wrappers:
        scanner.skip(",")
        deque(scanner.members(wrapper, 1), 0)  # Such as dtype=float32.


def _column(scanner: Scanner, expect: Expect) -> Cell:
    """A value that may be longer than a row, since it holds one member for each."""
    if scanner.peek() not in ("[", "{"):
        return scanner.row(1)
    if found := scanner.quick(1):
        return found[0]
    opener = scanner.opener()
    most = None if expect.most_rows is None else expect.most_rows + 1
    pairs = list(islice(scanner.members(opener, 2), most))
    if len(pairs) == most:
        raise too_long(scanner.place, scanner.source)
    return scanner.as_object(pairs) if opener == "{" else [value for _, value in pairs]


def _goes_on(scanner: Scanner) -> bool:
    scanner.skip(",")
    return bool(scanner.peek())


def _lines(scanner: Scanner) -> Records:
    while _goes_on(scanner):
        yield scanner.line, scanner.row(0)


def _nothing_more(scanner: Scanner) -> Iterator[tuple[Cell, Cell]]:
    if _goes_on(scanner):
        raise too_long(f"{scanner.source.name}, line 1", scanner.source)
    yield from ()
