"""Small array helpers that the readers and the metrics share."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]
Floats = NDArray[np.float64]


def joined(parts: Sequence[Array], dtype: DTypeLike) -> Array:
    return np.concatenate(parts) if parts else np.empty(0, dtype)


def offsets_of(lengths: Array) -> Array:
    """Where each of some lists starts when they lie end to end, and where the last one stops."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def owners(offsets: Array, indexes: Array) -> Array:
    """The list that each index falls in, of some that lie end to end."""
    return np.searchsorted(offsets, indexes, side="right") - 1


def spans(starts: Array, lengths: Array) -> Array:
    """The indexes of each span, end to end: starts [5, 0] and lengths [2, 1] give [5, 6, 0]."""
    offsets = offsets_of(lengths)
    indexes: Array = np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])
    return indexes


def batches(offsets: Array, size: int) -> Iterator[tuple[int, int]]:
    """Runs of whole lists with about `size` values each, to keep temporary arrays small."""
    cuts = np.searchsorted(offsets, np.arange(size, offsets[-1], size)).tolist()
    return pairwise(sorted({0, *cuts, len(offsets) - 1}))


def run_lengths(ordered: Array) -> Array:
    """The length of each run of equal values."""
    edges = np.flatnonzero(ordered[1:] != ordered[:-1]) + 1
    return np.diff(edges, prepend=0, append=len(ordered))


def distinct(values: Array) -> Array:
    """As `np.unique`, which is slower on integers and imports all of `numpy.ma`."""
    ordered = np.sort(values)
    found: Array = ordered[np.append(True, ordered[1:] != ordered[:-1])[: len(ordered)]]
    return found


def mix(keys: Array) -> Array:
    """Scramble 64-bit integers one to one (the finaliser of SplitMix64)."""
    keys = (keys ^ (keys >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    keys = (keys ^ (keys >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    mixed: Array = keys ^ (keys >> np.uint64(31))
    return mixed


def digest(arrays: Iterable[Array]) -> str:
    state = hashlib.sha256()
    for array in arrays:
        state.update(np.ascontiguousarray(array).data)
    return state.hexdigest()


def ratio(above: Array, below: Array) -> Floats:
    """The quotient, or 0 where the denominator is 0."""
    quotient: Floats = np.divide(above, below, out=np.zeros(np.shape(above)), where=below != 0)
    return quotient
