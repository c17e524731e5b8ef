"""Predicted labels, or probabilities with a declared threshold."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from scoring.arrays import Floats
from scoring.classification import pairs
from scoring.classification.deciding import decide
from scoring.classification.labels import CLASS, LABEL, VAGUE, Classes, is_label, says_score
from scoring.classification.rivals import (
    Rivals,
    answer_otherwise,
    are_confidences,
    are_truth_and_guess,
    probability_columns,
)
from scoring.classification.sides import (
    named_pair,
    positive_last,
    refuse_if_negative,
)
from scoring.errors import Refusal, shown
from scoring.files import columns, reader
from scoring.files.cells import Cell, number_fault, parse_number, parse_numbers, text_of
from scoring.files.matching import Rows
from scoring.files.source import Source
from scoring.files.tables import Table
from scoring.items import (
    Reader,
    doubts,
    minding_ids,
    passed_over,
    read_items,
    value_columns,
    write_items,
)
from scoring.kinds import Options, Predictions

if TYPE_CHECKING:
    from scoring.gold import Gold

_FEWEST_ROWS = 10


def read_file(gold: Gold, source: Source, options: Options) -> Predictions:
    expect = Classes(gold.task).expect(reader.room_for(gold.items))
    return read_table(gold, reader.read_table(source, expect), options)


def read_table(gold: Gold, table: Table, options: Options) -> Predictions:
    classes = Classes(gold.task)
    if beside_labels := pairs.read_beside_classes(gold, table, classes, options.threshold):
        return decide(*beside_labels, classes, options.threshold)
    with minding_ids(table, gold.labels):
        found = _find_columns(gold, table, classes, options)
    score = _labels_own_score(table) if set(found) <= set(table.matching(LABEL)) else None
    has_threshold = options.threshold is not None
    if score is not None and (has_threshold or _names_one_class(table, found[0], score)):
        values, rows = _read_pipeline(gold, table, classes, found[0], score, options)
    elif len(found) == 2 or columns.mostly(pairs.is_pair, table.sampled(found[0])):
        values, rows = pairs.read(gold, table, found, options.threshold)
    else:
        values, rows = _read_column(gold, table, classes, found[0], options)
    labels = [i for i in _named_as_in_gold(table, classes) if i not in found]
    if labels and not set(found) & {*_named_as_in_gold(table, classes), *_named(table, classes)}:
        rows.warnings.append(
            f"The threshold was applied to {table.titles(found)}, and {table.titles(labels)} was "
            "passed over. To have the labels scored, name their column “prediction”."
        )
    unused = [i for i in table.matching(says_score) if i not in found]
    if has_threshold and unused and is_label(values).all():
        rows.warnings.append(
            f"The threshold was not used: {table.titles(found)} holds labels, and "
            f"{table.titles(unused)} was passed over. To have that scored, remove the labels."
        )
    return decide(values, rows, classes, options.threshold)


def _read_column(
    gold: Gold, table: Table, classes: Classes, column: int, options: Options
) -> tuple[Floats, Rows]:
    has_threshold = options.threshold is not None
    are_scores = has_threshold and not _are_labels(table, classes, column)
    if are_scores:
        refuse_if_negative(table, classes, column)
    readers = [Reader(column, parse_numbers if are_scores else classes.numbers, _fault(classes))]
    if column not in _named_as_in_gold(table, classes):
        [values], rows = read_items(table, gold.labels, readers)
        return values, rows
    rivals = Rivals(table, classes, column, _named(table, classes))
    [values], rows = read_items(table, gold.labels, readers, rivals.watch)
    rows.warnings += doubts(
        table, column, partial(answer_otherwise, classes), partial(are_truth_and_guess, classes)
    )
    rows.warnings += passed_over(table, column, rivals.unexplained(may_ask=not has_threshold))
    return values, rows


def _named_as_in_gold(table: Table, classes: Classes) -> list[int]:
    return table.matching(LABEL | CLASS | VAGUE | classes.columns)


def _named(table: Table, classes: Classes) -> list[int]:
    """The columns whose names say that a model made them."""
    scores = table.matching(lambda name: columns.says_prediction(name) or says_score(name))
    return sorted({*scores, *named_pair(table, classes)})


def _are_labels(table: Table, classes: Classes, column: int) -> bool:
    return all(map(classes.is_label, table.sampled(column)))


def _find_columns(gold: Gold, table: Table, classes: Classes, options: Options) -> list[int]:
    """One column, or those of the negative and the positive class."""
    predicted = table.matching(columns.says_prediction)
    hard = [i for i in predicted if not says_score(table.names[i])]
    pair = named_pair(table, classes)
    if hard and set(hard) != set(pair):
        return [table.only(hard)]
    soft = pair or predicted or table.matching(says_score)
    labels = _named_as_in_gold(table, classes)
    if not soft and options.threshold is not None and labels:
        soft = probability_columns(table) if _are_labels(table, classes, labels[0]) else []
    # Beside probabilities, a `label` column may well be a copy of the truth.
    is_pipeline = len(soft) == 1 and soft[0] == _labels_own_score(table)
    if not (predicted or (soft and options.threshold is not None and not is_pipeline)):
        label = table.find(LABEL | CLASS, () if pair else classes.columns, VAGUE)
        if label is not None and not (pair and label in pair):
            return [label]
    if len(soft) == 1 and not predicted:
        _refuse_if_confidences(table, classes, soft[0])
    found = soft or value_columns(table, gold.labels.ids, lambda x: _is_value(x, classes))
    # A column of other whole numbers, such as documents, is no rival.
    found = [i for i in found if not _has_other_integers(table.sampled(i), classes)] or found
    if pair:
        return found
    if len(found) == 2 and _are_two_classes(table, found):
        return positive_last(table, classes, found)
    return [table.only(found)]


def _labels_own_score(table: Table) -> int | None:
    """The column that may say how sure the label beside it is, as a pipeline's does."""
    sure = [i for i in table.matching({"confidence", "conf"}) if _are_confidences(table, i)]
    score = table.find({"score"})
    return next(iter(sure), None) if score is None else score


def _are_confidences(table: Table, column: int) -> bool:
    return are_confidences(parse_numbers(table.sampled(column)))


def _refuse_if_confidences(table: Table, classes: Classes, column: int) -> None:
    labels = table.matching(LABEL | CLASS)
    if not labels or len(table.sample) < _FEWEST_ROWS or not _are_confidences(table, column):
        return
    if len(set(classes.labels(table.sampled(labels[0])).tolist())) > 1:
        raise Refusal(
            f"{table.origin.name}: {table.titles([column])} is never below 0.5, so it may say how "
            f"sure {table.titles(labels[:1])} is. If so, name it “confidence”. If it is the "
            "probability of the positive class, remove the labels."
        )


def _has_other_integers(cells: Sequence[Cell], classes: Classes) -> bool:
    numbers = classes.numbers(cells)
    return bool((numbers == np.floor(numbers)).all() and np.mean(is_label(numbers)) < 0.9)


def _are_two_classes(table: Table, pair: Sequence[int]) -> bool:
    first, second = (parse_numbers(table.sampled(column)) for column in pair)
    is_first_fixed = not first.any() and (second < 0).any()  # As one logit is made into two
    are_fractions = all((x > np.floor(x)).any() for x in (first, second)[int(is_first_fixed) :])
    with np.errstate(all="ignore"):
        sum_to_one = np.mean(np.abs(first + second - 1) < 0.02) > 0.9
    return bool(sum_to_one or (are_fractions and table.header is None))


def _is_value(cell: Cell, classes: Classes) -> bool:
    return parse_number(cell) is not None or classes.is_label(cell) or pairs.is_pair(cell)


def _names_one_class(table: Table, column: int, score: int) -> bool:
    """A pipeline that was asked for one label's score says nothing by that label."""
    labels = set(map(text_of, table.sampled(column)))
    scores = parse_numbers(table.sampled(score))
    return len(labels) == 1 and parse_number(labels.pop()) is None and bool((scores < 0.5).any())


def _read_pipeline(
    gold: Gold, table: Table, classes: Classes, label: int, score: int, options: Options
) -> tuple[Floats, Rows]:
    readers = [
        Reader(label, classes.labels, _fault(classes)),
        Reader(score, parse_numbers, number_fault),
    ]
    (labels, scores), rows = read_items(table, gold.labels, readers)
    are_numbers = all(parse_number(cell) is not None for cell in table.sampled(label))
    if are_numbers and (scores < 0.5).any():
        rows.warnings.append(
            f"The threshold was applied to the {table.titles([score])} column as the probability "
            "of the positive class, and the “label” column was passed over."
        )
        return scores, rows
    if options.threshold is None and len(np.unique(labels)) > 1:
        return labels, rows
    return np.where(labels == 1, scores, 1 - scores), rows


def _fault(classes: Classes) -> Callable[[Cell], str]:
    def fault(cell: Cell) -> str:
        if text_of(cell).endswith("%"):
            return (
                f"“{shown(text_of(cell))}” is not a label. Write a probability as a number from 0 "
                "to 1, and declare a threshold."
            )
        if parse_number(cell) is None and text_of(cell) not in ("", "..."):
            return f"“{shown(text_of(cell))}” is not a label. Use {classes.spellings}."
        return number_fault(cell)

    return fault


def write(gold: Gold, predictions: Predictions) -> Iterator[str]:
    positive, task = predictions.arrays["positive"], gold.task
    if Classes(task).numbers(["0", "1"]).tolist() == [0, 1]:
        return write_items(gold.labels, positive.astype(int))
    return write_items(gold.labels, np.where(positive, "true", "false"))  # Classes 1 and 2, say.


def sample(gold: Gold, random: np.random.Generator) -> Predictions:
    return Predictions({"positive": random.random(gold.items) < 0.5})
