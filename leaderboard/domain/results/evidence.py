"""Turns stored scores into the samples that statistics work on."""

from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np
from django.db.models import QuerySet

from leaderboard.models import Score
from scoring import comparison, uncertainty
from scoring.arrays import Floats
from scoring.benchmarks.definition import Definition
from scoring.comparison import Seed
from scoring.uncertainty import Sample

TableKey = tuple[str, str]


@dataclass(frozen=True)
class Evidence:
    """All that is known of one submission in one table. Unrounded, so not for showing."""

    seeds: int
    items: float
    samples: dict[str, Sample]  # By metric; a metric that is null for any seed has none


def gather(definition: Definition, scores: QuerySet[Score]) -> dict[TableKey, Evidence]:
    """One submission's evidence, from its scores on one share, for each table it can stand in."""
    by_track: dict[TableKey, list[Seed]] = defaultdict(list)
    items = {}
    columns = ("run__track__setting", "run__track__language", "fingerprint", "items", "metrics")
    rows = scores.order_by("run__seed").values_list(*columns, "deviations")
    for setting, language, fingerprint, count, metrics, packed in rows:
        if metrics:
            deviations = {key: _unpack(text) for key, text in packed.items()}
            by_track[setting, language].append(Seed(fingerprint, metrics, deviations))
            items[setting, language] = count
    tracks = {key: _of_track(definition, seeds, items[key]) for key, seeds in by_track.items()}
    return {
        (setting, code): _average([tracks[setting, language] for language in languages])
        for (setting, code), languages in definition.tables.items()
        if all((setting, language) in tracks for language in languages)
    }


def _of_track(definition: Definition, seeds: Sequence[Seed], items: int) -> Evidence:
    counted = comparison.distinct(seeds)
    return Evidence(len(counted), items, comparison.samples_of(counted, definition.metrics))


def _average(languages: Sequence[Evidence]) -> Evidence:
    if len(languages) == 1:
        return languages[0]
    samples = {
        key: uncertainty.average([language.samples[key] for language in languages])
        for key in languages[0].samples
        if all(key in language.samples for language in languages)
    }
    seeds = min(language.seeds for language in languages)
    return Evidence(seeds, fmean(language.items for language in languages), samples)


def pack_leave_out(leave_out: Mapping[str, Iterable[float]]) -> dict[str, str]:
    """A run's leave-one-group-out values by metric, in the form that `Score.deviations` holds."""
    return {
        key: _pack(uncertainty.jackknife_deviations(np.array(values)))
        for key, values in leave_out.items()
    }


def pack_sample(sample: Sample | None) -> dict[str, Any] | None:
    """A sample in the form that `Standing.evidence` holds; None if it cannot be compared."""
    if sample is None or not sample.deviations.size:
        return None
    return {"values": sample.values.tolist(), "deviations": _pack(sample.mean_deviations)}


def unpack_sample(packed: Mapping[str, Any]) -> Sample:
    return Sample(np.array(packed["values"]), _unpack(packed["deviations"])[None])


def _pack(deviations: Floats) -> str:
    # Base64 of little-endian float32: a fifth of the size of JSON numbers, and exact enough.
    return b64encode(deviations.astype("<f4").tobytes()).decode()


def _unpack(text: str) -> Floats:
    return np.frombuffer(b64decode(text), "<f4").astype(np.float64)
