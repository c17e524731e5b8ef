"""The spellings of the two classes, and of the columns that hold them."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from scoring.arrays import Array, Floats
from scoring.files import columns
from scoring.files.cells import Cell, parse_number, text_of, unwrapped
from scoring.files.tables import Expect, plain
from scoring.task import Task

_POSITIVE = ("true", "yes", "כן", "label1", "positive", "pos", "t", "y", "nptrue")
_NEGATIVE = ("false", "no", "לא", "label0", "negative", "neg", "f", "n", "npfalse")
_NEGATIONS = ("not", "nota", "non")
LABEL = {"label", "labels", "תווית"}
CLASS = {"class", "target", "tag"}
VAGUE = {"y", "answer", "result", "value"}
SCORE = {"score", "scores", "confidence", "probability", "probabilities", "prob", "probs", "proba"}
SCORE |= {"logit", "logits"}


class Classes:
    """Reads a cell as 1 for the positive class, and as 0 or -1 for the negative one."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.words = dict.fromkeys(_POSITIVE, 1.0) | dict.fromkeys(_NEGATIVE, 0.0)
        self.words |= {no + plain(name): 0.0 for name in task.positive for no in _NEGATIONS}
        self.words |= {_word(name): 1.0 for name in task.positive}
        self.words |= {_word(name): 0.0 for name in task.negative}
        # A column may be called after the positive class.
        self.columns = {is_ + plain(name) for name in task.positive for is_ in ("", "is")}

    def expect(self, most_rows: int | None = None) -> Expect:
        names = (
            columns.KNOWN
            | columns.PREDICTION
            | LABEL
            | CLASS
            | VAGUE
            | SCORE
            | {"predictedlabel", "predlabel"}
        )
        return Expect(names - self.words.keys(), self.words, most_rows, one_line=True)

    def number(self, cell: Cell) -> float:
        """The number in a cell or the one that its class stands for; NaN for anything else."""
        word = _word(unwrapped(cell))
        number = self.words[word] if word in self.words else parse_number(cell)
        return math.nan if number is None else number

    def numbers(self, cells: Sequence[Cell]) -> Floats:
        with suppress(TypeError):  # A list cannot be a key.
            known = {cell: self.number(cell) for cell in set(cells)}
            return np.fromiter(map(known.__getitem__, cells), np.float64, len(cells))
        return np.array([self.number(cell) for cell in cells])

    def labels(self, cells: Sequence[Cell]) -> Floats:
        numbers = self.numbers(cells)
        return np.where(is_label(numbers), numbers, np.nan)

    def is_label(self, cell: Cell) -> bool:
        return self.number(cell) in (-1, 0, 1)

    def is_named_in(self, text: str) -> bool:
        words = re.findall(r"[^\W_]+", text)
        named = (self.is_label(word) for word in words if len(word) > 1 or word.isdigit())
        return self.is_label(text) or any(named)

    @property
    def spellings(self) -> str:
        named = self.task.negative and self.task.positive
        names = f", or {self.task.negative[0]} and {self.task.positive[0]}" if named else ""
        return f"0 and 1, false and true, no and yes{names}"


def says_score(name: str) -> bool:
    return bool(re.search("prob|score|conf|logit", name)) and name not in columns.TRUTH


def is_label(numbers: Array) -> Array:
    found: Array = (numbers == 0) | (np.abs(numbers) == 1)
    return found


def _word(cell: Cell) -> str:
    text = text_of(cell)
    return plain(text) if re.search(r"[^\W\d]", text) and "/" not in text else text
