"""The ranking metrics. All but the pooled AUC need only the places of the clicked candidates."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

import numpy as np

from scoring.arrays import Array, Floats, offsets_of, ratio, run_lengths
from scoring.kinds import Labels, Measures, Predictions
from scoring.metrics import Metric
from scoring.ranking.hints import hints
from scoring.ranking.impressions import Impressions, clicks_of
from scoring.shares import Share

if TYPE_CHECKING:
    from scoring.gold import Gold

_CUTOFFS = (5, 10)
_BATCH = 1 << 14
_POOL_PARTS = 4  # Each costs a search for every click
METRICS = (
    Metric(
        "auc",
        "AUC",
        "In each impression, the share of pairs of a clicked and an unclicked candidate in which "
        "the clicked one is strictly better; averaged over impressions. Chance is 0.5.",
    ),
    Metric("mrr", "MRR", "One over the position of the first click, averaged over impressions."),
    *(
        Metric(
            f"ndcg@{k}",
            f"nDCG@{k}",
            f"Each click in the top {k} earns 1 / log2(position + 1). The sum is divided by the "
            "best possible sum, and averaged over impressions.",
        )
        for k in _CUTOFFS
    ),
    Metric(
        "auc_mind",
        "AUC (MIND)",
        "AUC as MIND's official evaluator computes it. Unlike AUC, a tie earns one half, and "
        "impressions with no click or only clicks are left out.",
        variant=True,
    ),
    Metric(
        "mrr_mind",
        "MRR (MIND)",
        "MRR as MIND's official evaluator computes it. Unlike MRR, it averages one over the "
        "position of every click, not just the first, so it is lower. Impressions with no click or "
        "only clicks are left out.",
        variant=True,
    ),
    Metric(
        "auc_pooled",
        "AUC (pooled)",
        "AUC as NewsRecLib computes it. Unlike AUC, it pools the candidates of all impressions "
        "and gives a tie one half, so it can differ a lot. It needs scores: ranks have none.",
        variant=True,
    ),
)


def measure(gold: Gold, predictions: Predictions, share: Share, intervals: bool) -> Measures:
    parts: dict[str, list[Array]] = {}
    for batch in _in_batches(gold.labels, predictions.arrays, share.rows):
        for key, values in batch.items():
            parts.setdefault(key, []).append(values)
    each = {key: np.concatenate(parts.pop(key)) for key in list(parts)}
    metrics = {key: float(x.mean()) if len(x) else None for key, x in each.items()}
    scores = predictions.arrays.get("scores")
    metrics["auc_pooled"] = None if scores is None else _pooled_auc(gold.labels, scores, share.rows)
    own = [metric.key for metric in METRICS if intervals and not metric.variant]
    leave_out = {key: share.means_without(each[key]) for key in own}
    return Measures(
        metrics, leave_out, hints(gold.labels, predictions, share.rows, each["auc_mind"])
    )


def _in_batches(
    labels: Labels, places: Mapping[str, Array], chosen: Array
) -> Iterator[dict[str, Floats]]:
    """Each metric of each chosen impression that it counts."""
    lengths, (clicks, rows) = Impressions(labels).lengths, clicks_of(labels)
    for start in range(0, len(lengths), _BATCH):
        batch, own = (
            slice(start, start + _BATCH),
            slice(*rows.searchsorted([start, start + _BATCH])),
        )
        each, is_mixed = _per_impression(lengths[batch], clicks[own], rows[own] - start, places)
        yield {
            metric.key: each[metric.key][chosen[batch] & (is_mixed | (not metric.variant))]
            for metric in METRICS
            if metric.key in each
        }


def _per_impression(
    lengths: Array, clicks: Array, rows: Array, places: Mapping[str, Array]
) -> tuple[dict[str, Floats], Array]:
    """Each metric of each impression, and which have both clicked and unclicked candidates."""

    def summed(per_click: Array) -> Array:
        return np.bincount(rows, per_click, len(lengths)).astype(float, copy=False)

    place = places["place"][clicks].astype(np.int64)
    clicked = np.bincount(rows, minlength=len(lengths))
    pairs = clicked * (lengths - clicked)
    # Count the candidates below each click, and take off the pairs of two clicks.
    wins = summed(lengths[rows] - place) - clicked * (clicked - 1) / 2
    ties = np.zeros(len(lengths))
    if "first" in places:
        first, last = (places[name][clicks].astype(np.int64) for name in ("first", "last"))
        runs = run_lengths(np.sort(rows * (lengths.max() + 1) + first))
        tied_clicks = summed(np.repeat(runs - 1, runs)) / 2
        wins += tied_clicks - summed(last - place)
        ties = summed(last - first) - 2 * tied_clicks
    best = np.zeros(len(lengths))
    best[clicked > 0] = np.maximum.reduceat(1 / place, offsets_of(clicked[clicked > 0])[:-1])
    each = {
        "auc": ratio(wins, pairs),
        "mrr": best,
        "auc_mind": ratio(wins + ties / 2, pairs),
        "mrr_mind": ratio(summed(1 / place), clicked),
    }
    for k in _CUTOFFS:
        gains = np.append(1 / np.log2(np.arange(2, k + 2)), 0)
        ideal = np.append(0, gains.cumsum()).take(clicked, mode="clip")
        each[f"ndcg@{k}"] = ratio(summed(gains.take(place - 1, mode="clip")), ideal)
    return each, pairs > 0


def _pooled_auc(labels: Labels, scores: Array, rows: Array) -> float | None:
    """The Mann–Whitney statistic of clicked against unclicked candidates."""
    clicks, click_rows = clicks_of(labels)
    clicked = np.sort(scores[clicks[rows[click_rows]]])
    is_pooled = np.repeat(rows, Impressions(labels).lengths)
    pairs = len(clicked) * (np.count_nonzero(is_pooled) - len(clicked))
    if not pairs:
        return None
    # The pool is sorted in parts, in one buffer: fresh memory for all of it costs as much again.
    buffer, halves = np.empty(-(-len(scores) // _POOL_PARTS)), 0
    for start in range(0, len(scores), len(buffer)):
        own = slice(start, start + len(buffer))
        part = buffer[: len(scores) - start]
        part[:] = scores[own]
        part[~is_pooled[own]] = np.inf  # No click beats it
        halves += _half_wins(clicked, part)
    return (halves - len(clicked) ** 2) / (2 * int(pairs))


def _half_wins(clicked: Array, rivals: Array) -> int:
    """Two for each pair that the click wins, and one for a tie. It sorts `rivals`."""
    rivals.sort()
    below = rivals.searchsorted(clicked)
    tied = np.flatnonzero(rivals.take(below, mode="clip") == clicked)
    return int(2 * below.sum() + (rivals.searchsorted(clicked[tied], "right") - below[tied]).sum())
