"""Gold that the database names and the storage lacks. The same file, imported again, mends it."""

from django.core.files import File

from leaderboard import storage
from leaderboard.domain import audit
from leaderboard.models import TestSet
from scoring.errors import counted

_FILES = ("stored_name", "sample_stored_name")


def is_lost(test_set: TestSet) -> bool:
    try:
        return storage.size(test_set.stored_name) is None
    except storage.StorageUnavailable:  # An outage may pass
        return False


def of_the_same_gold(test_set: TestSet) -> dict[str, str]:
    """Each lost file of the versions with this one's checksum, and the field that names it."""
    alike = test_set.benchmark.test_sets.filter(checksum=test_set.checksum).values(*_FILES)
    named = ((name, field) for names in alike for field, name in names.items())
    return {name: field for name, field in named if name and storage.size(name) is None}


def put_back(test_set: TestSet, *, sample: str) -> None:
    """From the files of one that has just been read."""
    own = dict(zip(_FILES, (test_set.stored_name, sample), strict=True))
    lost = {name: own[field] for name, field in of_the_same_gold(test_set).items() if own[field]}
    for name, copy in lost.items():
        with storage.open_stored(copy) as file:
            storage.put(name, File(file))
    if lost:
        benchmark, detail = test_set.benchmark, counted(len(lost), "file")
        audit.record(
            by="(worker)",
            benchmark=benchmark,
            action="put back lost gold",
            detail=detail,
            on=test_set,
        )
