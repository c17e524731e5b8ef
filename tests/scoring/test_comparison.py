"""From runs to a verdict."""

import numpy as np
import pytest

from scoring import comparison
from scoring.comparison import Seed
from scoring.metrics import metrics_of

KRC, MAE, _ = metrics_of("similarity")


@pytest.mark.parametrize(
    ("metric", "difference", "p", "verdict"),
    [
        (KRC, 0.1, 0.049, "better"),
        (KRC, -0.1, 0.049, "worse"),
        (MAE, 0.1, 0.049, "worse"),
        (MAE, -0.1, 0.049, "better"),
        (KRC, 0.1, 0.05, "unclear"),
    ],
)
def test_a_verdict_follows_the_metrics_direction(metric, difference, p, verdict):
    assert comparison.verdict(metric, difference, p) == verdict


def test_the_same_predictions_count_as_one_seed():
    seeds = [Seed(fingerprint, {}, {}) for fingerprint in "aba"]
    assert [seed.fingerprint for seed in comparison.distinct(seeds)] == ["a", "b"]


def test_a_metric_that_is_null_for_one_seed_has_no_sample():
    deviations = {"mae": np.array([0.01, -0.01])}
    seeds = [
        Seed("a", {"krc": 0.5, "mae": 0.1}, deviations),
        Seed("b", {"krc": None, "mae": 0.3}, deviations),
    ]
    samples = comparison.samples_of(seeds, [KRC, MAE])
    assert {key: sample.values.tolist() for key, sample in samples.items()} == {"mae": [0.1, 0.3]}
