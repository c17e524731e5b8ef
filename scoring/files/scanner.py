"""Streams values out of JSON, and out of what Python, NumPy and PyTorch print in its place."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import repeat

from scoring.errors import Refusal, shown
from scoring.files.cells import WRAPPER, Cell, text_of
from scoring.files.source import Source
from scoring.files.text import too_long

_SPACE = re.compile(r"(?:\s+|(?://|#|```)[^\n]*)*+")
_OPENER = re.compile(rf"[\[{{(]|{WRAPPER}")
_WRAPPER = re.compile(WRAPPER)
_STRING = re.compile(r""""(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'""")
_WORD = re.compile(r"""\w+=(?:<[^<>]*>|\([^()]*\)|'[^']*'|[\w.]+)|[^\s,:\[\]{}()"']+""")
_CLOSERS = {"[": "]", "{": "}", "(": ")"}
# json's own parser is tried first, until it has failed this often: a failure is slow.
_PATIENCE = 50
_RUN = 32 * 1024


class Scanner:
    """Holds little more than one row of the text at a time."""

    def __init__(self, pieces: Iterator[str], source: Source) -> None:
        self.pieces, self.source = pieces, source
        self.text, self.position, self.dropped = "", 0, 0
        self._line, self._counted_to = 1, 0
        self._patience, self._no_run_before = _PATIENCE, 0
        self._decoder = json.JSONDecoder(object_pairs_hook=self.as_object)

    @property
    def offset(self) -> int:
        return self.dropped + self.position

    @property
    def line(self) -> int:
        self._line += self.text.count("\n", self._counted_to, self.position)
        self._counted_to = self.position
        return self._line

    @property
    def place(self) -> str:
        return f"{self.source.name}, line {self.line}"

    def peek(self) -> str:
        """The next character that matters, or nothing at the end."""
        start, longest = self.offset, self.source.limits.row_bytes
        while True:
            self._fill()
            character = self.text[self.position : self.position + 1]
            if not (character.isspace() or character in "/#`"):
                return character
            space = _SPACE.match(self.text, self.position)
            if space is None or space.end() == self.position:
                return character
            self.position = space.end()
            if self.offset - start > longest:
                raise too_long(self.place, self.source)

    def skip(self, character: str) -> bool:
        found = self.peek() == character
        self.position += found
        return found

    def opener(self) -> str:
        """Step into a list, an object or a wrapper such as `tensor(`, if one comes next."""
        self.peek()
        found = _OPENER.match(self.text, self.position)
        self.position = found.end() if found else self.position
        return found.group() if found else ""

    def members(
        self, opener: str, depth: int, read: Callable[[Cell], Cell] | None = None
    ) -> Iterator[tuple[Cell, Cell]]:
        """The key, if any, and the value of each member of what `opener` began.

        Each value is a row, unless `read` is given to read it from its key.
        """
        while not self.skip(_CLOSERS[opener[-1]]):
            if opener == "[" and (values := self._run(depth)):
                yield from zip(repeat(None), values)
                continue
            key = self._key(depth) if opener == "{" else None
            if opener == "{" and not self.skip(":"):
                raise self.broken("a colon is missing")
            yield key, read(key) if read else self.row(depth)
            self.skip(",")

    def row(self, depth: int) -> Cell:
        """The next value, which must fit in one row. `depth` counts the brackets around it."""
        self.peek()
        if found := self.quick(depth):
            return found[0]
        stop, opener = self.offset + self.source.limits.row_bytes, self.opener()
        if not opener:
            return self._scalar()
        self._check_depth([[]], depth)
        pairs = []
        for pair in self.members(opener, depth + 1):
            pairs.append(pair)
            if self.offset > stop:
                raise too_long(self.place, self.source)
        if opener == "{":
            return self.as_object(pairs)
        values = [value for _, value in pairs]
        return values[0] if len(opener) > 1 and values else values

    def quick(self, depth: int) -> tuple[Cell] | None:
        """The next value, if it is standard JSON and fits in one row."""
        start, limits = self.position, self.source.limits
        if not self._patience:
            return None
        try:
            value, end = self._decoder.raw_decode(self.text, start)
        except Refusal:
            raise
        except (ValueError, RecursionError):
            self._patience -= 1
            return None
        if end - start > limits.row_bytes:
            return None
        if isinstance(value, list | dict):
            brackets = self.text.count("[", start, end) + self.text.count("{", start, end)
            if depth + brackets > limits.json_depth:
                self._check_depth([value], depth)
        elif self.text[end : end + 1] not in ",]} \n\t":  # Such as 007, or 1.
            return None
        self.position = end
        return (value,)

    def as_object(self, pairs: list[tuple[Cell, Cell]]) -> dict[Cell, Cell]:
        found = dict(pairs)
        if len(found) < len(pairs):
            for key, value in pairs:
                if found[key] != value:
                    raise Refusal(
                        f"{self.place}: the key “{shown(key)}” is repeated with another value. "
                        "Keep one."
                    )
        return found

    def broken(self, fault: str) -> Refusal:
        is_last = not self.peek() or ("quote" in fault and "\n" not in self.text[self.position :])
        fault = fault if not is_last else "it ends too early. Perhaps the file was cut off"
        return Refusal(f"{self.place}: this is not valid JSON: {fault}. Write the file again.")

    def _run(self, depth: int) -> list[Cell]:
        """Many members of an array at once. A cut that is not between two makes invalid JSON."""
        if self.offset < self._no_run_before or not self._patience:
            return []
        window = self.text[self.position : self.position + min(self.source.limits.row_bytes, _RUN)]
        closer = _CLOSERS.get(window[:1], "")
        cut = window.rfind(closer + ",") + len(closer)
        try:
            values: list[Cell] = self._decoder.decode(f"[{window[: max(cut, 0)]}]")
        except (ValueError, RecursionError):
            values = []
        if not values:
            self._no_run_before = self.offset + len(window)
            return []
        if "[" in window or "{" in window:
            self._check_depth(values, depth)
        self.position += cut + 1
        return values

    def _key(self, depth: int) -> Cell:
        """A key may be wrapped: NumPy prints one as `np.int64(17)`."""
        self.peek()
        is_wrapped = _WRAPPER.match(self.text, self.position)
        return text_of(self.row(depth)) if is_wrapped else self._scalar()

    def _scalar(self) -> Cell:
        first = self.peek()
        found = (_STRING if first in "\"'" else _WORD).match(self.text, self.position)
        end = found.end() if found else self.text.find("\n", self.position) % (len(self.text) + 1)
        if end - self.position > self.source.limits.row_bytes and (found or first in "\"'"):
            raise too_long(self.place, self.source)
        if not found:
            raise self.broken("a quote is not closed" if first in "\"'" else f"“{first}” is stray")
        self.position, word = end, found.group()
        if first == '"':
            with suppress(ValueError):
                return json.loads(word, strict=False)
        if first in "\"'":
            return word[1:-1]
        return None if word in ("null", "None") else word

    def _check_depth(self, level: list[Cell], depth: int) -> None:
        while level := [value for value in level if isinstance(value, list | dict)]:
            depth += 1
            if depth > self.source.limits.json_depth:
                raise Refusal(
                    f"{self.place}: the JSON is nested too deeply, over the limit of "
                    f"{self.source.limits.json_depth} levels. Write a flat list of records."
                )
            level = [
                x for held in level for x in (held.values() if isinstance(held, dict) else held)
            ]

    def _fill(self) -> None:
        """Have more than a row's worth of text ahead, if the file has that much."""
        longest = self.source.limits.row_bytes
        if len(self.text) - self.position > longest or (piece := next(self.pieces, None)) is None:
            return
        self._line, self._counted_to = self.line, 0
        parts = [self.text[self.position :], piece]
        while (
            sum(map(len, parts)) <= 2 * longest and (piece := next(self.pieces, None)) is not None
        ):
            parts.append(piece)
        self.text, self.dropped, self.position = "".join(parts), self.offset, 0
