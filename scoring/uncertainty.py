"""Intervals, paired tests and rank ranges, from test-set noise and seed noise.

Test-set noise is a delete-a-group jackknife. Its deviations are linear in the scores, so they
average over seeds and languages and subtract between systems, and no comparison rereads a file.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.arrays import Floats

Places = NDArray[np.intp]

ALPHA = 0.05


def jackknife_deviations(leave_out: Floats) -> Floats:
    """Centre and scale a metric's G leave-one-group-out values: their squares sum to its variance.

    variance = (G - 1) / G * sum((value - mean of the values) ** 2)
    """
    groups = len(leave_out)
    return np.asarray((leave_out - leave_out.mean()) * np.sqrt((groups - 1) / groups))


@dataclass(frozen=True)
class Sample:
    """One system's results on one metric."""

    values: Floats  # One for each seed, in the seeds' order
    deviations: Floats  # Jackknife deviations, a row for each seed; no columns where unknown

    @classmethod
    def of_runs(cls, values: Sequence[float], deviations: Sequence[Floats]) -> "Sample":
        return cls(np.array(values), _stack(deviations))

    # A sample is a handful of seeds, for which plain arithmetic is faster than NumPy's.

    @property
    def mean(self) -> float:
        return math.fsum(self.values.tolist()) / len(self.values)

    @property
    def sd(self) -> float | None:
        seeds = len(self.values)
        if seeds == 1:
            return None
        return math.dist(self.values.tolist(), [self.mean] * seeds) / math.sqrt(seeds - 1)

    @property
    def mean_deviations(self) -> Floats:
        seeds = len(self.deviations)
        return np.asarray(self.deviations.sum(axis=0) / seeds if seeds > 1 else self.deviations[0])


@dataclass(frozen=True)
class Difference:
    difference: float
    standard_error: float
    low: float
    high: float
    p: float


def average(samples: Sequence[Sample]) -> Sample:
    """Average over languages within each seed, for as many seeds as the one with fewest has."""
    seeds = min(len(sample.values) for sample in samples)
    return Sample(
        np.mean([sample.values[:seeds] for sample in samples], axis=0),
        _stack([sample.deviations[:seeds] for sample in samples]).mean(axis=0),
    )


def intervals(samples: Sequence[Sample]) -> list[tuple[float, float] | None]:
    """The 95% interval of each mean, or None where test-set noise is unknown."""
    known = [place for place, sample in enumerate(samples) if sample.deviations.size]
    found: list[tuple[float, float] | None] = [None] * len(samples)
    if known:
        noise = _Noise.of([samples[place] for place in known])
        test_set = np.square(noise.deviations).sum(axis=1)
        reaches = _reach(*_welch(test_set, noise.groups, noise.seeds, noise.seed_terms))
        for place, mean, reach in zip(known, noise.means.tolist(), reaches.tolist(), strict=True):
            found[place] = (mean - reach, mean + reach)
    return found


def compare(a: Sample, b: Sample) -> Difference | None:
    """The paired test of a - b, or None where test-set noise is unknown."""
    if not (a.deviations.size and b.deviations.size):
        return None
    difference, error, freedom = _Noise.of([a, b]).between(np.array([0]), np.array([1]))
    reach, p = _reach(error, freedom), _p_values(difference, error, freedom)
    parts = (difference, error, difference - reach, difference + reach, p)
    return Difference(*(part.item() for part in parts))


def holm(p_values: Floats) -> Floats:
    """Holm's step-down correction, along the last axis."""
    order = np.argsort(p_values, axis=-1)
    steps = np.take_along_axis(p_values, order, axis=-1) * np.arange(order.shape[-1], 0, -1)
    corrected = np.minimum(np.maximum.accumulate(steps, axis=-1), 1)
    return np.take_along_axis(corrected, np.argsort(order, axis=-1), axis=-1)


def rank_ranges(samples: Sequence[Sample], ranks: Sequence[int]) -> list[tuple[int, int]]:
    """For each entry, the best and worst rank among those that it cannot be told from."""
    count = len(samples)
    alike = np.eye(count, dtype=bool)
    if count > 1:
        first, second = np.triu_indices(count, 1)
        p_values = np.empty((count, count))
        p_values[first, second] = _p_values(*_Noise.of(samples).between(first, second))
        p_values[second, first] = p_values[first, second]
        alike[~alike] = (holm(p_values[~alike].reshape(count, count - 1)) >= ALPHA).ravel()
    places = np.array(ranks)
    return [(int(places[row].min()), int(places[row].max())) for row in alike]


@dataclass(frozen=True)
class _Noise:
    """Some samples' means, and the sources of their variance."""

    means: Floats
    deviations: Floats
    groups: Floats
    seeds: Floats  # s² / k
    seed_terms: Floats  # (s² / k)² / (k - 1)

    @classmethod
    def of(cls, samples: Sequence[Sample]) -> "_Noise":
        counts = np.array([len(sample.values) for sample in samples])
        seeds = np.array([(sample.sd or 0.0) ** 2 for sample in samples]) / counts
        return cls(
            means=np.array([sample.mean for sample in samples]),
            deviations=_stack([sample.mean_deviations for sample in samples]),
            groups=np.array([sample.deviations.shape[1] for sample in samples], float),
            seeds=seeds,
            seed_terms=seeds**2 / np.maximum(counts - 1, 1),
        )

    def between(self, a: Places, b: Places) -> tuple[Floats, Floats, Floats]:
        """Difference, standard error and degrees of freedom, for each pair of places."""
        paired = self.deviations[a] - self.deviations[b]
        error, freedom = _welch(
            np.einsum("ij,ij->i", paired, paired),
            np.maximum(self.groups[a], self.groups[b]),
            self.seeds[a] + self.seeds[b],
            self.seed_terms[a] + self.seed_terms[b],
        )
        return self.means[a] - self.means[b], error, freedom


def _welch(
    test_set: Floats, groups: Floats, seeds: Floats, seed_terms: Floats
) -> tuple[Floats, Floats]:
    """The standard error from both variances, and its Welch-Satterthwaite degrees of freedom."""
    variance, terms = test_set + seeds, test_set**2 / (groups - 1) + seed_terms
    freedom = np.divide(variance**2, terms, out=np.ones_like(terms), where=terms > 0)
    return np.sqrt(variance), freedom


def _reach(error: Floats, freedom: Floats) -> Floats:
    from scipy.special import stdtrit  # Slow to import, and most commands never need it

    return np.asarray(stdtrit(freedom, 1 - ALPHA / 2) * error)


def _p_values(difference: Floats, error: Floats, freedom: Floats) -> Floats:
    from scipy.special import stdtr

    with np.errstate(divide="ignore", invalid="ignore"):
        t = np.where(difference == 0, 0, np.abs(difference) / error)
    return np.asarray(2 * stdtr(freedom, -t))


def _stack(arrays: Sequence[Floats]) -> Floats:
    """Stack deviations. Test sets may differ in their groups: one that is absent adds no noise."""
    widths = [array.shape[-1] for array in arrays]
    if min(widths) == max(widths):
        return np.array(arrays)
    stacked = np.zeros((len(arrays), *arrays[0].shape[:-1], max(widths)))
    for row, array, width in zip(stacked, arrays, widths, strict=True):
        row[..., :width] = array
    return stacked if min(widths) else stacked[..., :0]
