"""Predicted similarity scores."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from scoring.arrays import Floats
from scoring.errors import Refusal
from scoring.files import columns, reader
from scoring.files.cells import Cell, number_fault, parse_number
from scoring.files.source import Source
from scoring.files.tables import Table
from scoring.items import (
    Reader,
    differs,
    doubts,
    estimates,
    minding_ids,
    read_items,
    value_columns,
    write_items,
)
from scoring.kinds import Options, Predictions
from scoring.similarity.scores import LABEL, LARGEST, MEASURE, SCORE, expect, is_score, parse_scores

if TYPE_CHECKING:
    from scoring.gold import Gold

# A cosine a little below 0 is usual. Further out than this part of the range is another scale.
_LEEWAY = 0.25
_MODELS_OWN = ("model", "system", "cos")  # No copy of the truth has a name that starts so


def read_file(gold: Gold, source: Source, options: Options) -> Predictions:
    return read_table(gold, reader.read_table(source, expect(reader.room_for(gold.items))), options)


def read_table(gold: Gold, table: Table, options: Options) -> Predictions:
    with minding_ids(table, gold.labels):
        column = table.find(columns.says_prediction, SCORE | MEASURE)
        if column is None:
            column = table.only(_other_columns(gold, table))
    if column in table.matching(columns.says_distance):
        raise Refusal(
            f"{table.origin.name}: the column {table.titles([column])} is named as distances are, "
            "but the highest score must be the most alike. Convert them, as with 1 - distance, "
            "and name the column “similarity”. If they are similarities already, only rename it."
        )
    own = table.matching(lambda name: name not in MEASURE and name.startswith(_MODELS_OWN))
    doubted = [] if column in own else doubts(table, column, _score_otherwise, _are_truth_and_guess)
    [scores], rows = read_items(table, gold.labels, [Reader(column, parse_scores, _fault)])
    warnings = (*rows.warnings, *doubted, *_warnings(scores, *gold.task.range))
    # Single precision is printed with just the digits that it needs. Adding 0 turns -0.0 into 0.0.
    with np.errstate(over="ignore"):
        essence = {"scores": scores.astype(np.float32) + 0}
    return Predictions({"scores": scores}, warnings, essence=essence)


def _other_columns(gold: Gold, table: Table) -> list[int]:
    """A `label` column counts only where no other could be meant, since it may be the truth."""
    found = value_columns(table, gold.labels.ids, is_score)
    if len(found) == gold.items > 2:
        raise Refusal(
            f"{table.origin.name} has {gold.items:,} values a row. Give each pair a row of its "
            "own: transpose the table or, of a matrix of all against all, save its diagonal."
        )
    scored = table.matching(lambda name: "score" in name or "sim" in name)
    labelled = table.matching(LABEL)
    if any(i in scored for i in found):
        return [i for i in found if i in scored]
    is_alone = all(i in labelled or _is_whole(table, i) for i in found)
    return labelled if labelled and is_alone else found


def _score_otherwise(scored: Sequence[Cell], cells: Sequence[Cell]) -> bool:
    own, other = parse_scores(scored), parse_scores(cells)
    if not differs(own, other):
        return False
    known = np.isfinite(own + other)
    if (other[known] % 1).any():
        return True
    # Whole numbers are ids or counts, unless they go with the scores without following from them.
    own, other = own[known], other[known]
    if columns.looks_like_ids(cells) or len(set(own)) < 2 or len(set(other)) < 2:
        return False
    follows = (np.diff(other[np.lexsort((-other, own))]) >= 0).all()
    return bool(not follows and np.corrcoef(own, other)[0, 1] > 3 / len(own) ** 0.5)


def _are_truth_and_guess(scored: Sequence[Cell], cells: Sequence[Cell]) -> bool:
    """People's ratings take fewer different values than a model's scores do."""
    own, other = parse_scores(scored), parse_scores(cells)
    return len(np.unique(own)) < 0.6 * len(np.unique(other)) and estimates(own, other)


def _is_whole(table: Table, column: int) -> bool:
    return bool((parse_scores(table.sampled(column)) % 1 == 0).all())


def _fault(cell: Cell) -> str:
    if LARGEST < abs(parse_number(cell) or 0) < math.inf:
        return f"{parse_number(cell):g} is too large to be a similarity. Rescale the scores."
    return number_fault(cell)


def _warnings(scores: Floats, low: float, high: float) -> Iterator[str]:
    least, most, leeway = scores.min(), scores.max(), _LEEWAY * (high - low)
    if least == most:
        yield "The predictions are constant, so Kendall's tau is undefined and they rank last."
    is_outside = least < low - leeway or most > high + leeway
    are_cosines = low >= 0 and high >= 3 and -1 <= least < most <= 1
    if is_outside or are_cosines:
        where = "far outside" if is_outside else "a small part of"
        yield (
            f"The scores run from {least:g} to {most:g}, {where} the range of {low:g} to "
            f"{high:g}. Kendall's tau does not depend on the scale, but MAE suffers: rescale them."
        )


def write(gold: Gold, predictions: Predictions) -> Iterator[str]:
    return write_items(gold.labels, predictions.arrays["scores"])


def sample(gold: Gold, random: np.random.Generator) -> Predictions:
    return Predictions({"scores": random.uniform(*gold.task.range, gold.items).round(6)})
