"""What a poor result says about the way its file was read."""

import numpy as np

from scoring.arrays import Array, Floats
from scoring.kinds import Labels, Predictions
from scoring.ranking.impressions import Impressions, clicks_of

_JUDGED = 1 << 14  # Impressions: enough to tell, and few enough to cost little
_FEWEST_CLICKS = 30
_AT_CHANCE = "The result is not clearly above chance. If the system is that weak, nothing is wrong."
_BELOW_CHANCE = "The result is clearly below chance."
_ORDER_FOR_RANKS = (
    "A classic cause is writing argsort (candidate indexes, best first) where each candidate's "
    "rank is due: if so, declare the file as an order."
)
_RANKS_FOR_ORDER = "One cause is a file that holds each candidate's rank, and not argsort's result."
_INVERTED = {
    "scores": "They may be inverted, like distances: if the lowest is best, declare them as ranks.",
    "ranks": "They may be inverted: if the highest is best, declare them as scores.",
    "order": "It may be inverted: the best candidate must come first, as in argsort(-scores).",
}
_BEST_FIRST = (
    "The result is not clearly above chance. News ids are always read as best first: see that "
    "they are sorted so, and are not the candidates as they were given."
)
_NEW_SUBMISSION = (
    "On a site, another reading needs a new submission: check it first, to give each file its own, "
    "and withdraw this one."
)


def hints(labels: Labels, predictions: Predictions, chosen: Array, aucs: Floats) -> tuple[str, ...]:
    """`aucs` are those of the chosen impressions, and no other's labels play a part."""
    if predictions.has_no_values:
        return (_BEST_FIRST,) * _is_at_chance(aucs)
    reading = predictions.read_as
    used, other, cause = (
        ("an order", "ranks", _RANKS_FOR_ORDER)
        if reading == "order"
        else (reading, "an order", _ORDER_FOR_RANKS)
    )
    if _is_at_chance(aucs):
        is_below = _is_below_chance(aucs)
        is_likelier = reading == "scores" or is_below
        causes = [_INVERTED[reading], cause] if is_likelier else [cause, _INVERTED[reading]]
        level = _BELOW_CHANCE if is_below else _AT_CHANCE
        return (f"{level} The values were read as {used}. {' '.join(causes)} {_NEW_SUBMISSION}",)
    is_permutation = predictions.arrays.keys() == {"place"}
    if is_permutation and _inverse_is_better(labels, predictions.arrays["place"], chosen):
        return (
            f"The values were read as {used}, and would score clearly better as {other}. "
            f"{cause} {_NEW_SUBMISSION}",
        )
    return ()


def _is_at_chance(aucs: Floats) -> bool:
    # A valid file in a random order falls above one half as often as below it.
    return len(aucs) > 0 and bool(aucs.mean() <= 0.5 + 2.5 * aucs.std() / len(aucs) ** 0.5)


def _is_below_chance(aucs: Floats) -> bool:
    return not _is_at_chance(1 - aucs)


def _inverse_is_better(labels: Labels, places: Array, chosen: Array) -> bool:
    """A short list is often its own inverse, so the wrong reading may stand clear of chance."""
    offsets = Impressions(labels).offsets[: _JUDGED + 1]
    lengths, (clicks, rows) = np.diff(offsets), clicks_of(labels)
    judged = np.flatnonzero(chosen[rows[: rows.searchsorted(_JUDGED)]])
    if len(judged) < _FEWEST_CLICKS:
        return False
    clicks, rows = clicks[judged], rows[judged]
    holders = np.empty(offsets[-1], np.int32)  # Of each place, in candidates from the very first
    slots = np.repeat(offsets[:-1] - 1, lengths) + places[: len(holders)]
    holders[slots] = np.arange(len(holders), dtype=np.int32)
    gains = (places[clicks] - (holders[clicks] - offsets[rows] + 1)) / lengths[rows]
    return bool(gains.mean() > 4 * gains.std() / len(gains) ** 0.5)
