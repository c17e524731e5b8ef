"""The gold of a classification task."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from scoring.classification.labels import CLASS, LABEL, VAGUE, Classes
from scoring.errors import Refusal
from scoring.files import columns
from scoring.files.reader import read_table
from scoring.files.source import Source
from scoring.items import Reader, follows_position, read_gold_items, value_columns
from scoring.kinds import Labels
from scoring.task import Task

if TYPE_CHECKING:
    from scoring.gold import Gold

_OWN_NAMES = " Or name the classes in the definition's [task], as positive and negative."


def read_gold(task: Task, source: Source) -> Labels:
    classes = Classes(task)
    table = read_table(source, classes.expect())
    table.clear_name = "label"
    column = table.find(LABEL, columns.TRUTH, CLASS | classes.columns, VAGUE, {"score"})
    if column is None:
        found = value_columns(table, None, classes.is_label)
        # Without a header, a column of the first two documents looks like labels too.
        is_last = table.header is None and found[-1] == table.width - 1
        column = found[-1] if is_last else table.only(found)
    fault = (
        f"the label in {table.titles([column])} is empty, or is not one of two classes. "
        f"Use {classes.spellings}."
    ) + ("" if task.positive or task.negative else _OWN_NAMES)
    reader = Reader(column, classes.labels, lambda _: fault)
    labels = read_gold_items(table, reader, by_document=True)
    if (labels.values == 0).any() and (labels.values == -1).any():
        raise Refusal(f"{source.name} mixes two spellings of a class. Use {classes.spellings}.")
    return replace(labels, values=labels.values == 1)


def describe(gold: Gold) -> dict[str, str]:
    positive = int(gold.labels.values.sum())
    counts = {"Positive": positive, "Negative": gold.items - positive}
    return {name: f"{count:,} ({count / gold.items:.1%})" for name, count in counts.items()}


def flaws(gold: Gold) -> Iterator[str]:
    share = gold.labels.values.mean()
    if share in (0, 1):
        yield "Every item is of one class, so the test set cannot tell systems apart."
    if 0.45 <= share <= 0.55:
        yield (
            f"{share:.1%} of the items are positive. That is fine if it is their natural share. "
            "If the classes were artificially balanced, it overstates precision and F1."
        )
    if follows_position(gold.labels.values):
        yield (
            "The labels follow the rows' position in the file, which gives them away. "
            "Shuffle the rows, and number them afterwards."
        )
