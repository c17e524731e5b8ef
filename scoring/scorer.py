"""Scoring in two steps: check a file without the labels, then measure it against them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import get_args

from scoring.arrays import Floats
from scoring.errors import Refusal
from scoring.files.cells import parse_number
from scoring.files.limits import DEFAULT_LIMITS, Limits
from scoring.files.source import open_source
from scoring.gold import Gold
from scoring.kinds import Options, Predictions, ReadAs, kind_named

__all__ = ["SCORER_VERSION", "Predictions", "ReadAs", "Result", "evaluate", "read_predictions"]

# Raise it whenever a file that scored before would now score differently.
SCORER_VERSION = 1


@dataclass(frozen=True)
class Result:
    """The metrics of one prediction file, at full precision. An undefined one is None."""

    metrics: dict[str, float | None]
    items: int
    # About the file; they never depend on the labels.
    warnings: tuple[str, ...]
    # About the result; they do.
    hints: tuple[str, ...]
    signature: str
    # Each of the benchmark's own metrics with each group of clusters left out.
    leave_out: dict[str, Floats] = field(repr=False, compare=False)


def checked_options(read_as: ReadAs | None, threshold: float | None) -> Options:
    if read_as not in (None, *get_args(ReadAs)):
        raise Refusal(f"Values are read as ranks, scores or order, not as “{read_as}”.")
    number = parse_number(threshold)
    if threshold is not None and (number is None or not math.isfinite(number)):
        raise Refusal(f"The threshold must be a finite number, such as 0.5, not {threshold}.")
    return Options(read_as, number)


def read_predictions(
    gold: Gold,
    path: str | Path,
    *,
    member: str | None = None,
    name: str | None = None,
    read_as: ReadAs | None = None,
    threshold: float | None = None,
    limits: Limits = DEFAULT_LIMITS,
    progress: Callable[[float], None] | None = None,
) -> Predictions:
    """The whole check of a file, or of one member of a zip. It never looks at a label."""
    options = checked_options(read_as, threshold)
    with open_source(path, member=member, name=name, limits=limits, progress=progress) as source:
        read = kind_named(gold.task.kind).read_file(gold, source, options)
    return warned_of_unused(gold, options, read)


def warned_of_unused(gold: Gold, options: Options, read: Predictions) -> Predictions:
    given = {
        "as": options.read_as and f"The reading as {options.read_as}",
        "threshold": options.threshold is not None and "The threshold",
    }
    kind = gold.task.kind
    unused = [what for name, what in given.items() if what and name != kind_named(kind).option]
    warnings = (f"{what} was not used: a {kind} task takes none." for what in unused)
    return replace(read, warnings=(*read.warnings, *warnings))


def evaluate(
    gold: Gold, predictions: Predictions, *, private: bool = False, intervals: bool = True
) -> Result:
    """Score the public share (everything, where there is no private one) or the private share."""
    if private and len(gold.shares) == 1:
        raise ValueError("this test set has no private share")
    share = gold.shares[private]
    intervals = intervals and len(share.sizes) > 1
    measures = kind_named(gold.task.kind).measure(gold, predictions, share, intervals)
    signature = [f"scorer:{SCORER_VERSION}", f"gold:{share.checksum[:12]}", predictions.options]
    if len(gold.shares) > 1:
        signature.append("share:private" if private else "share:public")
    return Result(
        metrics=measures.metrics,
        items=len(share.groups),
        warnings=predictions.warnings,
        hints=measures.hints,
        signature="|".join(filter(None, signature)),
        leave_out=measures.leave_out,
    )
