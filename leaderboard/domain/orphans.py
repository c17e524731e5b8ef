"""Where storage and database disagree: files that no row names, and rows without their files."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.apps import apps
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from leaderboard import storage
from leaderboard.models import Pack, TestSet, Upload
from scoring.errors import listing, shown

GRACE = timedelta(days=1)  # Far longer than any request takes to commit
WITHOUT_GOLD = (
    "The storage has none of the gold that this database names, so uploads are refused. "
    "Set POLYBOARD_DATA or POLYBOARD_S3_BUCKET to where the site's files are. "
    "If the files are lost, restore a backup, or import the same gold in the console."
)


def named_files() -> set[str]:
    """The stored files that rows refer to, through any field that ends in `stored_name`."""
    return {
        name
        for model in apps.get_models()
        for field in model._meta.concrete_fields
        if field.name.endswith("stored_name")
        for name in model._base_manager.values_list(field.name, flat=True)
        if name
    }


def consequences(lost: set[str]) -> Iterator[str]:
    """What the loss of these stored files means, and what can be done."""
    for gold in TestSet.objects.order_by("pk"):
        if lost & {gold.stored_name, gold.sample_stored_name}:
            yield (
                f"The gold of {gold.benchmark}, {gold}, comes back when import-gold is given "
                f"{shown(gold.file_name)} again."
            )
    if lost & {*Pack.objects.values_list("stored_name", flat=True)}:
        yield "A lost input pack must be attached again, in the console."
    uploads = Upload.objects.values_list("stored_name", "submission__name")
    if names := sorted({name for stored, name in uploads if stored in lost}):
        yield f"Scores stand, but lost files of {listing(names)} cannot be rescored on new gold."


def database_born() -> datetime:
    """When its tables were made. A restored site's is that of the restore."""
    born: datetime = MigrationRecorder(connection).migration_qs.earliest("applied").applied
    return born


def lacks_all_gold() -> bool:
    """Whether there is gold and none of it is stored here, as with the wrong data folder."""
    names = TestSet.objects.order_by("-pk").values_list("stored_name", flat=True)
    return bool(names) and all(storage.size(name) is None for name in names)


def clear() -> None:
    # Files older than this database may be another's: one that is yet to be restored, say.
    born = database_born()
    for name in storage.names() - named_files():
        if storage.is_own(name) and born < storage.stored_at(name) < timezone.now() - GRACE:
            storage.discard(name)
