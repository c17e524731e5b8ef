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
        raise Refusal(
            f"{rows.at(rows.sources[first])}: {values[first]:g} is a probability or a score, not a "
            f"label. Declare the threshold from which an item is positive{_advice(values)}.",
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


def _advice(values: Floats) -> str:
    """The end of a sentence, with a usual threshold that suits the range of these values."""
    low, high = values.min(), values.max()
    if low >= 0 and high <= 1:
        return ", such as 0.5"
    usual = ""
    if high <= 0:
        usual = ", such as -0.693 for log-probabilities"
    elif low < 0:
        usual = ", such as 0 for logits"
    elif 50 < high <= 100:
        usual = ", such as 50 for percentages"
    return f"{usual}. The values run from {low:g} to {high:g}"


def _check_threshold(values: Floats, rows: Rows, threshold: float) -> None:
    if values.min() < 0 or values.max() > 1:
        rows.warnings.append(
            f"The values run from {values.min():g} to {values.max():g}, so they are not "
            f"probabilities. The threshold {threshold:g} was applied to them as they are."
            + " For logits, 0 is what 0.5 is for probabilities."
            * bool(values.min() < 0 < values.max() and threshold)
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
