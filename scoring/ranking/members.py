"""What one cell lists: values, news ids, or both in pairs."""

import re
from collections.abc import Sequence

from scoring.files.cells import Cell, split_list, text_of
from scoring.files.tables import plain
from scoring.ranking import names

_LABELLED = re.compile(r"N\d+-[01]")
_PRINTED_PAIRS = re.compile(r"""\s*\[?[(\[]['"][^'"]+['"], *[^'"\s]""")


def members_of(cell: Cell) -> list[Cell]:
    """Those of a list, where printed pairs such as `[('N9', 2.3), ('N4', 0.1)]` stay pairs."""
    members = split_list(cell)
    if not isinstance(cell, str) or not _PRINTED_PAIRS.match(cell) or len(members) % 2:
        return members
    return [members[at : at + 2] for at in range(0, len(members), 2)]


def news_and_values(members: Sequence[Cell]) -> tuple[Sequence[Cell], Sequence[Cell]]:
    """Articles with their scores. Those that come without are best first: ranks are counted."""
    first = members[0] if members else None
    if isinstance(first, dict) and len(members) == 1 and not _keys(first)[0]:
        return list(first), list(first.values())
    if isinstance(first, dict):
        news_key, score_key = _keys(first)
        records = [member if isinstance(member, dict) else {} for member in members]
        news = [record.get(news_key) for record in records]
        return news, [record.get(score_key) for record in records]
    if isinstance(first, list):
        pairs = [x if isinstance(x, list) and len(x) == 2 else [x, None] for x in members]
        return [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    if ":" in text_of(first):
        parts = [text_of(member).rpartition(":") for member in members]
        return [part[0] for part in parts], [part[2] for part in parts]
    return members, range(1, len(members) + 1)


def without_labels(news: Sequence[Cell]) -> Sequence[Cell]:
    """The ids of candidates that were copied from a behaviors file, as `N4-0` is."""
    if news and _LABELLED.fullmatch(text_of(news[0])):
        return [text_of(each).rpartition("-")[0] or each for each in news]
    return news


def unknown_keys(members: Sequence[Cell]) -> list[str]:
    """Those of a list of records, if they do not tell the article and its value."""
    first = members[0] if len(members) > 1 else None
    return list(map(text_of, first)) if isinstance(first, dict) and not all(_keys(first)) else []


def _keys(record: dict[Cell, Cell]) -> tuple[Cell, Cell]:
    """The article's key and its value's."""
    score = next((key for key in record if names.says_score(plain(key))), None)
    return _key(record, names.NEWS | {"id"}), score or _key(record, {"rank"})


def _key(record: dict[Cell, Cell], wanted: set[str]) -> Cell:
    return next((key for key in record if plain(key) in wanted), None)


def is_plain(members: Sequence[Cell]) -> bool:
    """Whether articles come without values."""
    return isinstance(news_and_values(members)[1], range)
