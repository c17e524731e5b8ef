"""From labels, or from probabilities and a declared threshold, to a class for each item."""

import numpy as np

from scoring.arrays import Array, Floats
from scoring.classification.labels import Classes, is_label
from scoring.errors import Refusal
from scoring.files.matching import Rows
from scoring.kinds import Predictions


def decide(values: Floats, rows: Rows, classes: Classes, threshold: float | None) -> Predictions:
    fractions = np.flatnonzero(values != np.floor(values))
    signature = cause = ""
    if not len(fractions):
        _check_two_classes(values, rows, classes)
        positive = values == 1
    elif threshold is None:
        first = fractions[np.argmin(rows.sources[fractions])]
        usual = "0 for logits, as these may be" if values.min() < 0 else "0.5"
        raise Refusal(
            f"{rows.at(rows.sources[first])}: {values[first]:g} is a probability or a score, not a "
            f"label. Declare the threshold from which an item is positive, such as {usual}.",
            question="threshold",
        )
    else:
        _check_threshold(values, rows, threshold)
        positive, signature = values >= threshold, f"threshold:{threshold!r}"
        cause = f" at the threshold {threshold:g}"
    if len(positive) > 1 and positive.min() == positive.max():
        side = "positive" if positive[0] else "negative"
        rows.warnings.append(f"The predictions are constant: every item is {side}{cause}.")
    return Predictions({"positive": positive}, tuple(rows.warnings), signature)


def _check_threshold(values: Floats, rows: Rows, threshold: float) -> None:
    if values.min() < 0 or values.max() > 1:
        rows.warnings.append(
            f"The values run from {values.min():g} to {values.max():g}, so they are not "
            f"probabilities. The threshold {threshold:g} was applied to them as they are."
            + " For logits, 0 is what 0.5 is for probabilities."
            * bool(values.min() < 0 and threshold)
        )
    elif not 0 <= threshold <= 1:
        raise Refusal(
            f"{rows.origin.name}: every value lies from 0 to 1, and the threshold {threshold:g} "
            "does not. Declare one in that range, such as 0.5.",
            question="threshold",
        )


def _check_two_classes(values: Floats, rows: Rows, classes: Classes) -> None:
    # Of 0 and -1, the rarer is a third class.
    third = min((values == -1), (values == 0), key=np.count_nonzero)
    wrong: Array = np.flatnonzero(~is_label(values) | third)
    found = dict(zip(rows.sources[wrong].tolist(), values[wrong].tolist(), strict=True))
    rows.blame(
        np.sort(rows.sources[wrong]),
        lambda row: f"{found[row]:g} is not one of two classes. Use {classes.spellings}.",
    )
    rows.problems.refuse_if_any()
