"""Kendall's rank correlation and the mean absolute error."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from scoring.kinds import Measures, Predictions
from scoring.metrics import Metric
from scoring.shares import Share
from scoring.similarity import kendall

if TYPE_CHECKING:
    from scoring.gold import Gold

METRICS = (
    Metric(
        "krc",
        "KRC",
        "Kendall's rank correlation (tau-b): how far the predicted and the true scores put the "
        "pairs in the same order, from −1 to 1. It does not depend on the scale. Constant "
        "predictions have none, and rank last.",
        lowest=-1,
    ),
    Metric(
        "mae",
        "MAE",
        "The mean absolute difference between the predicted and the true score. Lower is better.",
        higher_is_better=False,
        highest=None,
    ),
    Metric(
        "mae_per_n",
        "MAE / n",
        "MAE divided once more by the number of pairs, as the benchmark's recipe has it. It orders "
        "systems just as MAE does, and a site derives it from the rounded MAE.",
        higher_is_better=False,
        highest=None,
        per_item_of="mae",
    ),
)
_AT_CHANCE = (
    "The result is at or below chance. Check that higher means more similar (a distance is the "
    "inverse), and that rows without ids are in the test set's order."
)


def measure(gold: Gold, predictions: Predictions, share: Share, intervals: bool) -> Measures:
    truth, said = gold.labels.values[share.rows], predictions.arrays["scores"][share.rows]
    errors = np.abs(truth - said)
    counts = kendall.pair_counts(truth, said)
    tau, mae = float(kendall.tau(counts.sum(axis=1))), float(errors.mean())
    leave_out = {}
    if intervals and not np.isnan(tau):
        without = kendall.tau(kendall.totals_without(truth, said, counts, share.groups))
        # Where only constants are left, no order is shown either way.
        leave_out["krc"] = np.nan_to_num(without, nan=0.0)
    if intervals:
        leave_out["mae"] = share.means_without(errors)
    return Measures(
        metrics={"krc": None if np.isnan(tau) else tau, "mae": mae, "mae_per_n": mae / len(errors)},
        leave_out=leave_out,
        hints=(_AT_CHANCE,) * (tau <= 0),
    )
