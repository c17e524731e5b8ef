"""Finds where the data starts: below a title, notes and a header, or at the very top."""

import re
from collections import Counter
from collections.abc import Sequence

from scoring.files.cells import OPENS_LIST, Cell, parse_number, text_of
from scoring.files.columns import looks_like_ids
from scoring.files.tables import Expect, Row, filled_width, plain

_MOST_ROWS_ABOVE = 30
_VALUE = "value"
_LETTERED_ID = re.compile(r"[^\W\d]\S*\d")


def find_header(rows: Sequence[Row], expect: Expect) -> tuple[list[str] | None, int]:
    """The header, if there is one, and the index of the first row of data."""
    if expect.id_and_list and _numbers_the_columns(rows[0], rows[1:21]):
        return list(map(text_of, rows[0])), 1
    body = rows[len(rows) // 2 :][-20:]
    shapes = _steady_shapes(body, expect)
    width = Counter(map(filled_width, body)).most_common(1)[0][0]
    named = _named_row(rows, shapes, width, expect)
    if named is not None:
        return _as_header(rows[named], rows[named + 1 :]), named + 1
    start = 0
    while start < min(len(rows) - 1, _MOST_ROWS_ABOVE) and shapes:
        is_like_data = any(_agreement(rows[start], shapes, expect))
        if is_like_data and not _is_header_of_values(rows[start], body, expect):
            break
        start += 1
    if start and filled_width(rows[start - 1]) == width:
        return _as_header(rows[start - 1], rows[start:]), start
    return None, start


def known_names(row: Row, expect: Expect) -> int:
    """How many cells of a row name a known column; none if it holds numbers, as data does."""
    if not all(isinstance(cell, str | int | None) for cell in row[:100]):
        return 0
    texts = [text_of(cell) for cell in row[:100]]
    numbers = [text for text in texts if parse_number(text) is not None]
    if not _are_column_numbers(numbers) and not (numbers == ["1", "0"] and expect.words):
        return 0
    return sum(len(text) < 60 and plain(text) in expect.names for text in texts)


def is_value(cell: Cell, expect: Expect) -> bool:
    return _shape(cell, expect) == _VALUE


def _named_row(
    rows: Sequence[Row], shapes: dict[int, str], width: int, expect: Expect
) -> int | None:
    best, most = None, 1
    for index, row in enumerate(rows[:_MOST_ROWS_ABOVE]):
        count = known_names(row, expect)
        is_title = filled_width(row) == 1 < width and not (width == 2 and _count(rows[index + 1 :]))
        if count >= most and not is_title:
            best, most = index, count
            continue
        # A note such as "Rows, 30" may look like data, and yet stand above the header.
        is_note = (
            best is None and width > 1 and not re.search(r"\d", text_of(row[0] if row else ""))
        )
        if shapes and all(_agreement(row, shapes, expect)) and not is_note:
            break
    return best


def _as_header(row: Row, below: Sequence[Row]) -> list[str]:
    header = [text_of(cell) for cell in row[: filled_width(row)]]
    if header[0] == "#" and below and len(header) > len(below[0]):  # As numpy.savetxt writes it.
        return header[1:]
    # R, and pandas when it prints, give the column of row numbers no heading.
    if _count(below) and header[0] and _is_shifted(header, below):
        return [""] * all(filled_width(row) == len(header) + 1 for row in below) + header
    return header


def _is_shifted(header: list[str], rows: Sequence[Row]) -> bool:
    """Whether the numbers that count the rows may be other than the ids which the header names."""
    first, second, *_ = (*map(plain, header), "")
    if "id" not in first or _ids_come_second(rows):
        return True
    # An impression's id repeats where each candidate has a row. Then its digits tell, or the next
    # column does.
    has_digits = any(text_of(cell).isdecimal() for cell in rows[0][1:2])
    if first.startswith("imp") and len(header) > 2 and has_digits:
        return True
    thirds = [text_of(row[2]) for row in rows if len(row) > 2]
    return "id" in second and all(_LETTERED_ID.fullmatch(cell) for cell in thirds)


def _ids_come_second(rows: Sequence[Row]) -> bool:
    seconds = [text_of(row[1]) for row in rows if len(row) > 1]
    return len(set(seconds)) == len(rows) and looks_like_ids(seconds)


def _are_column_numbers(texts: list[str]) -> bool:
    """pandas numbers the columns that have no name."""
    start = int(len(texts) > 2 and texts[0] == "1")  # Its first, which held the ids, was renamed
    return texts == list(map(str, range(start, start + len(texts))))


def _numbers_the_columns(row: Row, below: Sequence[Row]) -> bool:
    """Above whole numbers, `0,1,2,3` may as well be an id and its ranks."""
    texts = list(map(text_of, row))
    is_numbered = len(texts) > 2 and texts[0] == "0" and _are_column_numbers(texts)
    has_fractions = (any(re.search(r"\d[.,]\d", text_of(cell)) for cell in each) for each in below)
    return is_numbered and bool(below) and all(has_fractions)


def rejoined(words: list[str], width: int, expect: Expect) -> list[str] | None:
    """The header of a space-separated table whose names have spaces in them, if it can be told."""
    names = words[:1]
    for word in words[1:]:
        if plain(names[-1] + word) in expect.names:
            names[-1] += f" {word}"
        else:
            names.append(word)
    return names if len(names) <= width else None


def _count(rows: Sequence[Row]) -> bool:
    return [text_of(row[0]) for row in rows[:3] if row] in (["0", "1", "2"], ["1", "2", "3"])


def _is_header_of_values(row: Row, body: Sequence[Row], expect: Expect) -> bool:
    """pandas numbers its columns, and those of probabilities may be named by their classes."""
    texts = [text_of(cell) for cell in row[:4]]
    classes, in_body = (sum(plain(cell) in expect.words for cell in x[:4]) for x in (row, body[-1]))
    is_numbered = texts[:2] == ["", "0"] and _are_column_numbers(texts[1:])
    return is_numbered or (classes == 2 and not in_body)


def _steady_shapes(body: Sequence[Row], expect: Expect) -> dict[int, str]:
    """The shape of each column that has the same one in most rows."""
    shapes = {}
    for column in range(min(max(map(len, body)), 20)):
        found = Counter(_shape(row[column], expect) for row in body if column < len(row))
        shape, count = found.most_common(1)[0]
        if shape and count > len(body) / 2:
            shapes[column] = shape
    return shapes


def _agreement(row: Row, shapes: dict[int, str], expect: Expect) -> list[bool]:
    return [i < len(row) and _shape(row[i], expect) == shape for i, shape in shapes.items()]


def _shape(cell: Cell, expect: Expect) -> str:
    """What a cell looks like: a value, a list, an id of some pattern, or nothing special."""
    if parse_number(cell) is not None:
        return _VALUE
    text = text_of(cell)
    if isinstance(cell, list | dict) or OPENS_LIST.match(text):
        return "list"
    if len(text) < 60 and plain(text) in expect.words:
        return _VALUE
    numbered = re.match(r"[^\s\d]{0,20}\d", text)
    return numbered.group()[:-1] + "0" if numbered else ""
