"""Codes a gold candidate such as `N12-1` as twice the index of its article, plus its label."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count

import numpy as np

from scoring.arrays import Array
from scoring.files.cells import Cell, parse_number, split_list, text_of

BAD = -1
_WORD = 8  # Bytes of an article's id that fit one integer
_MASKS = np.array([256**size - 1 for size in range(_WORD + 1)], "<u8")


class Codes(dict[Cell, int]):
    """Without `has_news` a candidate is a bare label."""

    def __init__(self, has_news: bool) -> None:
        self.has_news = has_news
        self.articles: dict[str, int] = defaultdict(count().__next__)  # A new one is numbered

    def __missing__(self, token: Cell) -> int:
        article, _, label = text_of(token).rpartition("-") if self.has_news else ("", "", token)
        number = parse_number(label)
        if number not in (0, 1) or self.has_news != bool(article):
            return BAD
        self[token] = 2 * self.articles[article] + (number == 1)
        return self[token]

    def of(self, cells: Sequence[Cell]) -> tuple[Array, Array]:
        """The number of candidates in each cell, and all their codes."""
        if self.has_news and (plain := self._of_minds_own_form(cells)):
            return plain
        lists = list(map(self._split, cells))
        return np.fromiter(map(len, lists), np.int64), self._of_lists(lists)

    def _split(self, cell: Cell) -> list[Cell]:
        if self.has_news and isinstance(cell, str) and "," not in cell and "[" not in cell:
            return cell.split() or [None]
        return split_list(cell) if cell != "" else [None]

    def _of_lists(self, lists: Sequence[Sequence[Cell]]) -> Array:
        try:
            return np.fromiter(map(self.__getitem__, chain.from_iterable(lists)), np.int32)
        except TypeError:  # A list within the list.
            return self._of_lists([list(map(text_of, members)) for members in lists])

    def _of_minds_own_form(self, cells: Sequence[Cell]) -> tuple[Array, Array] | None:
        """By array operations, which is quicker than a string for each candidate."""
        text = "\n".join(cell if isinstance(cell, str) else "" for cell in cells) + "\n"
        if not text.isascii() or "," in text or "[" in text:
            return None
        data = np.frombuffer(text.encode() + b"~" * _WORD, np.uint8)
        ends = np.flatnonzero(data <= ord(" "))
        starts = np.concatenate([[0], ends[:-1] + 1])
        sizes, labels = ends - starts - len("-1"), data[ends - 1] - ord("0")
        last = np.flatnonzero(data[ends] != ord(" "))
        fits = (sizes > 0) & (sizes <= _WORD) & (labels <= 1) & (data[ends - 2] == ord("-"))
        if len(last) != len(cells) or not fits.all():
            return None
        words: Array = np.ndarray(len(text), "<u8", data, strides=(1,))
        articles, which = np.unique(words[starts] & _MASKS[sizes], return_inverse=True)
        names = map(bytes.decode, articles.view(f"S{_WORD}").tolist())
        indexes = np.fromiter(map(self.articles.__getitem__, names), np.int32)
        return np.diff(last, prepend=-1), 2 * indexes[which] + labels
