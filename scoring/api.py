"""The public functions that take predictions from a file or from memory."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from scoring.errors import Refusal
from scoring.files.limits import DEFAULT_LIMITS, Limits
from scoring.files.memory import refuse_if_index_is_shuffled, table_of
from scoring.files.tables import Table, numbered
from scoring.files.writer import write_lines
from scoring.gold import Gold
from scoring.kinds import Predictions, ReadAs, kind_named
from scoring.scorer import Result, checked_options, evaluate, read_predictions, warned_of_unused

Values = Iterable[Any] | Mapping[Any, Any]


def score(
    gold: Gold,
    predictions: str | os.PathLike[str] | Values,
    *,
    ids: Iterable[Any] | None = None,
    read_as: ReadAs | None = None,
    threshold: float | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> Result:
    """Score a prediction file, or values in memory. Raises Refusal if they do not fit the gold.

    Values are lists, arrays or tensors, with one entry for each item: in the gold's order, in the
    order of `ids`, or in a mapping from id to entry.
    """
    if not isinstance(gold, Gold):
        raise TypeError("gold is what load_gold returns")
    if isinstance(predictions, str | os.PathLike):
        if ids is not None:
            raise TypeError("ids go with values in memory; a file holds its own")
        path = Path(predictions)
        read = read_predictions(gold, path, read_as=read_as, threshold=threshold, limits=limits)
    else:
        read = _from_memory(gold, predictions, ids, read_as, threshold)
    return evaluate(gold, read)


def write_predictions(
    gold: Gold | None,
    path: str | os.PathLike[str],
    predictions: Values,
    *,
    ids: Iterable[Any] | None = None,
    read_as: ReadAs | None = None,
    threshold: float | None = None,
) -> None:
    """Check values as `score` does, and write them as a clean file that needs no options.

    Without a gold, as where the labels are held out, they are written as they are, in JSON Lines.
    """
    if gold is not None:
        write_file(gold, Path(path), _from_memory(gold, predictions, ids, read_as, threshold))
    elif checked_options(read_as, threshold).read_as == "order" or threshold is not None:
        raise TypeError("without a gold, declare an order or a threshold when you submit the file")
    else:
        if ids is None:
            refuse_if_index_is_shuffled(predictions, None)
        lines = list(_json_lines(table_of(predictions, ids), read_as or "prediction"))
        write_lines(Path(path), lines)


def _json_lines(table: Table, key: str) -> Iterator[str]:
    keys = [key if name == "prediction" else name for name in table.header or ()]
    for number, row in numbered(table.blocks):
        record = dict(zip(keys, row, strict=True))
        try:
            yield json.dumps(record, allow_nan=False, default=lambda x: x.tolist()) + "\n"
        except (ValueError, AttributeError):
            raise Refusal(
                f"{table.origin.at(number)}: a value is NaN, infinite or no number. Correct it."
            ) from None


def write_file(gold: Gold, path: Path, predictions: Predictions) -> None:
    write_lines(path, kind_named(gold.task.kind).write(gold, predictions))


def _from_memory(
    gold: Gold,
    values: Values,
    ids: Iterable[Any] | None,
    read_as: ReadAs | None,
    threshold: float | None,
) -> Predictions:
    options = checked_options(read_as, threshold)
    if ids is None:
        refuse_if_index_is_shuffled(values, gold.labels.ids)
    read = kind_named(gold.task.kind).read_table(gold, table_of(values, ids), options)
    return warned_of_unused(gold, options, read)
