"""Ranks, scores or an order? It is decided for the whole file: a wrong guess inverts the result."""

import re

import numpy as np

from scoring.arrays import Array, distinct, owners
from scoring.errors import Refusal, counted, shown
from scoring.files.matching import Rows
from scoring.kinds import Predictions, ReadAs
from scoring.ranking.impressions import Impressions
from scoring.ranking.places import as_places, count_tied, extremes, find_places

_TOLERATED_TIES = 0.05
_BATCH = 1 << 16
_JUDGED, _FEWEST_FALLS = 2000, 50
_QUESTION = (
    "Say whether the values are ranks (lowest is best), scores (highest is best) or an order "
    "(candidate indexes, best first, as argsort(-scores) gives)."
)


def interpret(
    values: Array, impressions: Impressions, rows: Rows, meaning: ReadAs | None
) -> Predictions:
    """Predictions from the value of each candidate. Without a `meaning`, the values decide."""
    if meaning in (None, "ranks") and (places := as_places(values, impressions)) is not None:
        return Predictions({"place": places}, tuple(rows.warnings), "as:ranks")
    if meaning is None:
        meaning, doubt = evident_meaning(values, impressions)
        if meaning is None:
            _refuse_if_news_numbers(values, impressions, rows)
            raise Refusal(
                f"{rows.at(rows.sources[doubt[0]])}: {doubt[1]} {_QUESTION}", question="as"
            )
    else:
        rows.warnings += _contradiction(values, impressions, meaning)
    if meaning == "scores":
        scores = values.astype(np.float64, copy=False)
        arrays = find_places(scores, impressions, descending=True)
    elif meaning == "order":
        arrays = _from_order(values, impressions, rows)
    else:
        arrays = find_places(values, impressions, descending=False)
    tied, count = count_tied(arrays, impressions), np.count_nonzero(impressions.lengths)
    if tied > (_TOLERATED_TIES * count if meaning == "scores" else 0):
        rows.warnings.append(
            f"The {meaning} have ties in {tied:,} of {counted(count, 'impression')}. AUC gives "
            "a tie no credit, and the other metrics keep tied candidates in the test set's order."
        )
    if meaning == "scores" and _always_fall(scores, impressions):
        rows.warnings.append(
            "In every impression the scores fall from the first candidate to the last. They were "
            "read in the test set's order: if you sorted them, give their news ids beside them."
        )
    # The places alone outlast a printing with fewer digits, and give every main metric.
    kept = arrays | {"scores": scores} if meaning == "scores" else arrays
    return Predictions(kept, tuple(rows.warnings), f"as:{meaning}", essence=arrays)


def evident_meaning(
    values: Array, impressions: Impressions
) -> tuple[ReadAs | None, tuple[int, str]]:
    """What the values plainly are; or None, with an impression that raises the doubt and why."""
    rows = np.flatnonzero(impressions.lengths)
    lengths, starts = impressions.lengths[rows], impressions.offsets[rows]
    least, most = extremes(values, impressions)
    fits = (least >= 1) & (most <= lengths)
    is_whole = np.ones(len(rows), bool)
    if values.dtype.kind == "f":
        parts = np.split(values, range(_BATCH, len(values), _BATCH))  # Spares a whole copy
        is_whole = np.logical_and.reduceat(np.hstack([x == np.floor(x) for x in parts]), starts)
    are_ranks = fits & is_whole
    if not is_whole.all() and fits.mean() > 0.5:
        are_ranks |= np.logical_and.reduceat(values == _mean_ranks(values, impressions), starts)
    if are_ranks.all():
        return "ranks", (0, "")
    # Ranks with a slip in a few rows must not pass for scores.
    if not is_whole.all() and are_ranks.mean() <= 0.5:
        return "scores", (0, "")
    row = int(np.argmin(are_ranks))
    found = f"the values run from {least[row]:g} to {most[row]:g}"
    if not is_whole[row]:
        why = "a fraction stands here, in a file of what look like ranks."
    elif least.min() == 0 and most.max() == 1 and lengths.max() > 2:
        why = "every value is 0 or 1, as predicted clicks are. If 1 is best, they are scores."
    elif least.max() == 0 and (most < lengths).all():
        why = f"{found}. Lists that start at 0 may be ranks or an order."
    else:
        why = f"{found}, so they are not ranks of {counted(lengths[row], 'candidate')}."
    return None, (int(rows[row]), why)


def ask_if_no_order(rows: Rows, wrong: Array, impressions: int) -> None:
    """`wrong` has a row for each impression that is no order. Most is no slip, but a wrong word."""
    if len(wrong) > max(impressions / 2, 1):
        raise Refusal(
            f"{rows.at(wrong.min())}: the file was said to be an order, but this is not an order, "
            f"and nor are most rows. {_QUESTION}",
            question="as",
        )


def _refuse_if_news_numbers(values: Array, impressions: Impressions, rows: Rows) -> None:
    """No answer to the question would be right for `4530` in place of `N4530`."""
    if impressions.news is None:
        return
    row = int(np.argmax(impressions.lengths))
    own = slice(*impressions.offsets[row : row + 2])
    news = [impressions.articles.text(index) for index in impressions.news[own]]
    numbers = sorted(float(re.sub(r"\D", "", each) or "nan") for each in news)
    if numbers == sorted(values[own].tolist()) and numbers[-1] > len(numbers):
        raise Refusal(
            f"{rows.at(rows.sources[row])}: these are the numbers of its news ids. Write ids in "
            f"full, as in {shown(news[0])}, best first."
        )


def _contradiction(values: Array, impressions: Impressions, said: ReadAs) -> list[str]:
    """A warning, if the values look like the opposite of what they were said to be."""
    first = values[:_JUDGED]
    if said == "scores" and (first == np.floor(first)).all():
        if as_places(values, impressions) is not None:
            return [
                "The values were read as scores, so the highest is best. But they run from 1 to "
                "the number of candidates, as ranks do: if 1 is best, the result is inverted."
            ]
        if first.min() == 0 and as_places(values + 1, impressions) is not None:
            return [
                "The values were read as scores, so the highest is best. But they number the "
                "candidates from 0: if they are ranks, or come from argsort, the result is wrong."
            ]
    elif said == "ranks" and evident_meaning(values, impressions)[0] == "scores":
        return [
            "The values were read as ranks, so the lowest is best. But they are fractions, as "
            "scores are: if the highest is best, the result is inverted."
        ]
    return []


def _always_fall(scores: Array, impressions: Impressions) -> bool:
    """Judged by the first candidates, which are far too many for chance."""
    first = scores[:_JUDGED]
    within = np.diff(owners(impressions.offsets, np.arange(len(first)))) == 0
    before, after = first[:-1][within], first[1:][within]
    return bool(np.count_nonzero(after < before) >= _FEWEST_FALLS and (after <= before).all())


def _mean_ranks(values: Array, impressions: Impressions) -> Array:
    places = find_places(values, impressions, descending=False)
    first, last = (places.get(name, places["place"]) for name in ("first", "last"))
    ranks: Array = first / 2 + last / 2
    return ranks


def _from_order(values: Array, impressions: Impressions, rows: Rows) -> dict[str, Array]:
    base = 0 if values.min() < 1 else 1
    places: Array = find_places(values, impressions, descending=False)["place"]
    wrong = distinct(owners(impressions.offsets, np.flatnonzero(places - (1 - base) != values)))
    ask_if_no_order(rows, rows.sources[wrong], int(np.count_nonzero(impressions.lengths)))
    rows.blame(
        np.sort(rows.sources[wrong]),
        lambda _: f"this is not an order. List each candidate's index once, counting from {base}.",
    )
    rows.problems.refuse_if_any()
    starts = np.repeat(impressions.offsets[:-1], impressions.lengths)
    inverse = np.empty_like(places)
    inverse[starts + places - 1] = np.arange(1, len(places) + 1) - starts
    return {"place": inverse}
