"""The sample files of a benchmark: valid predictions of random values, for a first try."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from django.db.models import Q

from leaderboard import storage
from leaderboard.models import Benchmark, Run, Submission, TestSet, Track
from scoring.benchmarks.paths import setting_named
from scoring.errors import Refusal
from scoring.samples import sample_name


@dataclass(frozen=True)
class SampleFile:
    name: str
    stored_name: str
    tracks: list[Track]  # Those that it fits


def of(benchmark: Benchmark) -> list[SampleFile]:
    """One for each live test set, since gold may differ by track."""
    served: dict[TestSet, list[Track]] = {}
    for track in benchmark.tracks.select_related("test_set"):
        if track.test_set and track.test_set.sample_stored_name:
            served.setdefault(track.test_set, []).append(track)
    name = sample_name(benchmark.definition.task.kind)
    return [SampleFile(name, each.sample_stored_name, tracks) for each, tracks in served.items()]


def find(benchmark: Benchmark, *, language: str = "", setting: str = "") -> SampleFile:
    """The sample for the first track that has this language and setting."""
    definition = benchmark.definition
    language = language and definition.language(language).code
    setting = setting and setting_named(definition, setting)
    for sample in of(benchmark):
        for track in sample.tracks:
            if language in ("", track.language) and setting in ("", track.setting):
                return sample
    raise Refusal("There is no sample yet: the organisers have loaded no test set for it.")


def are_all_of(submission: Submission) -> bool:
    """Whether it has put nothing but a sample to the hidden labels."""
    runs = submission.runs.filter(status__in=Run.BINDING)
    sent = set(runs.values_list("upload__checksum", flat=True))
    if len(sent) != 1:
        return False
    test_sets = TestSet.objects.filter(
        Q(pk__in=runs.values("track__test_set")) | Q(pk__in=runs.values("scores__test_set"))
    )
    with suppress(storage.StorageUnavailable):
        return any(checksum(each) in sent for each in test_sets)
    return False


def checksum(test_set: TestSet) -> str:
    """What an upload of the test set's sample would have; empty if there is none."""
    return test_set.sample_stored_name and _checksum(test_set.sample_stored_name)


@lru_cache(maxsize=256)
def _checksum(stored_name: str) -> str:
    # A stored file never changes, so each process reads it under the lock once at most.
    digest = hashlib.sha256()
    with storage.open_stored(stored_name) as file:
        while chunk := file.read(1 << 20):
            digest.update(chunk)
    return digest.hexdigest()
