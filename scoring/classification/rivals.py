"""Answers or fractions beside a column of labels, which may then be a copy of the truth."""

from collections.abc import Sequence

import numpy as np

from scoring.arrays import Floats, joined
from scoring.classification.labels import Classes, is_label
from scoring.errors import Refusal
from scoring.files import columns
from scoring.files.cells import Cell, parse_number, parse_numbers, split_list, text_of
from scoring.files.tables import Block, Table
from scoring.items import differs, estimates


def are_confidences(values: Floats) -> bool:
    """Whether they could say how sure a label is, which of two classes is at least half."""
    return bool(((values >= 0.5) & (values <= 1)).all())


def answer_otherwise(classes: Classes, own: Sequence[Cell], cells: Sequence[Cell]) -> bool:
    """Whether cells hold other labels, bare or in a model's words, as in “Answer: yes”."""
    labels, numbers, texts = classes.labels(own), classes.numbers(cells), list(map(text_of, cells))
    if not is_label(numbers[np.isfinite(numbers)]).all():  # Counts or measures
        return False
    if not columns.mostly(classes.is_named_in, texts):
        return False
    is_mixed = 1 < len(set(texts)) < len(set(zip(texts, labels.tolist(), strict=True)))
    return is_mixed or differs(labels, numbers)


def are_truth_and_guess(classes: Classes, own: Sequence[Cell], cells: Sequence[Cell]) -> bool:
    return estimates(classes.labels(own), classes.labels(cells))


def probability_columns(table: Table) -> list[int]:
    return [i for i in _fraction_columns(table) if _are_chances(_numbers(table.sampled(i)))]


class Rivals:
    """Watches every row, since the first ones of an imbalanced set may be of one class."""

    def __init__(self, table: Table, classes: Classes, label: int, named: Sequence[int]) -> None:
        self.table, self.classes, self.label, self.named = table, classes, label, named
        self.labels: list[Floats] = []
        self.parts: dict[int, list[Floats]] = {
            i: [] for i in _fraction_columns(table) if i != label
        }

    def watch(self, block: Block) -> None:
        if self.parts:
            self.labels.append(self.classes.labels(block.column(self.label)))
        for column, part in self.parts.items():
            part.append(_numbers(block.column(column)))

    def unexplained(self, *, may_ask: bool) -> list[int]:
        """The rivals, unless one accounts for the labels. Likely probabilities raise a question."""
        labels = joined(self.labels, np.float64)
        found = {i: joined(part, np.float64) for i, part in self.parts.items()}
        if any(self._explains(i, values, labels) for i, values in found.items()):
            return []
        likely = [i for i in found if i in self.named or self._may_guess(i, found[i], labels)]
        sure = [i for i in likely if self._takes_threshold(i, found[i])]
        if sure and may_ask:
            usual = "0.5" if _are_chances(found[sure[0]]) else "0 for logits"
            raise Refusal(
                f"{self.table.origin.name}: the column {self.table.titles([self.label])} does not "
                f"follow from {self.table.titles(sure)}, so it may be a copy of the truth. To have "
                f"the probabilities scored, declare a threshold, such as {usual}. To "
                "have the labels scored, name their column “prediction”.",
                question="threshold",
            )
        return list(found)

    def _may_guess(self, column: int, values: Floats, labels: Floats) -> bool:
        title = (self.table.header or [])[column]
        return not columns.says_feature(title) and estimates(labels, values)

    def _explains(self, column: int, values: Floats, labels: Floats) -> bool:
        known = np.isfinite(values)
        if column in self.named and are_confidences(values[known]):
            return True
        positive, negative = values[known & (labels == 1)], values[known & (labels <= 0)]
        if not (len(positive) and len(negative)):
            return column in self.named
        return bool(positive.min() >= negative.max() or positive.max() <= negative.min())

    def _takes_threshold(self, column: int, values: Floats) -> bool:
        name, first = self.table.names[column], self.table.sampled(self.label)[0]
        if name == "score" and parse_number(first) is None:
            return False  # A pipeline's score belongs to its label.
        is_pair = parse_number(self.table.sampled(column)[0]) is None
        return _are_chances(values) or ("logit" in name and not is_pair and len(self.named) == 1)


def _fraction_columns(table: Table) -> list[int]:
    known = table.matching(columns.KNOWN)
    numbers = {i: _numbers(table.sampled(i)) for i in table.filled() if i not in known}
    return [i for i, x in numbers.items() if np.isfinite(x).mean() > 0.5 and _has_fraction(x)]


def _has_fraction(values: Floats) -> bool:
    return bool((values > np.floor(values)).any())


def _are_chances(values: Floats) -> bool:
    return bool(np.nanmin(values) >= 0 and np.nanmax(values) <= 1)


def _numbers(cells: Sequence[Cell]) -> Floats:
    """A cell's number, or how far the second of a pair leads, on the scale of a probability."""
    values = parse_numbers(cells)
    for row in np.flatnonzero(np.isnan(values)).tolist():
        if len(pair := parse_numbers(split_list(cells[row]))) == 2:
            values[row] = (1 + pair[1] - pair[0]) / 2
    return values
