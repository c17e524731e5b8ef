"""The gold of a similarity task."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from scoring.errors import counted
from scoring.files import columns
from scoring.files.reader import read_table
from scoring.files.source import Source
from scoring.items import Reader, follows_position, read_gold_items, value_columns
from scoring.kinds import Labels
from scoring.similarity.scores import LABEL, MEASURE, SCORE, expect, is_score, parse_scores
from scoring.task import Task

if TYPE_CHECKING:
    from scoring.gold import Gold


def read_gold(task: Task, source: Source) -> Labels:
    table = read_table(source, expect())
    table.clear_name = "score"
    column = table.find({"score"}, SCORE | MEASURE, columns.TRUTH, LABEL)
    if column is None:
        column = table.only(value_columns(table, None, is_score))
    fault = (
        f"the score in {table.titles([column])} is empty, or is not a finite number. "
        "Give every pair its score."
    )
    return read_gold_items(table, Reader(column, parse_scores, lambda _: fault), by_document=False)


def describe(gold: Gold) -> dict[str, str]:
    scores = gold.labels.values
    return {
        "Score range": f"{scores.min():g} to {scores.max():g}",
        "Declared range": "{:g} to {:g}".format(*gold.task.range),
        "Mean score": f"{scores.mean():.4g}",
        "Distinct scores": f"{len(np.unique(scores)):,}",
    }


def flaws(gold: Gold) -> Iterator[str]:
    scores, (low, high) = gold.labels.values, gold.task.range
    if scores.min() == scores.max():
        yield "The scores are constant, so Kendall's tau is undefined for every system."
    if outside := int(np.count_nonzero((scores < low) | (scores > high))):
        yield (
            f"The test set has {counted(outside, 'score')} outside the declared range, {low:g} to "
            f"{high:g}. Import it with its lowest and highest possible score (on the "
            "command line, --range LOW HIGH), so that participants know the scale."
        )
    if follows_position(scores):
        yield (
            "The scores follow the rows' position in the file, which gives them away. "
            "Shuffle the rows, and number them afterwards."
        )
