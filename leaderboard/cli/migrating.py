"""Brings the database up to this release."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager

import click
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

MIGRATION_LOCK = int.from_bytes(b"polybord")


def is_created() -> bool:
    return MigrationRecorder(connection).has_table()


def migrate() -> None:
    from leaderboard.domain.gold import upgrades
    from leaderboard.domain.organising import benchmarks

    loader = MigrationLoader(connection)
    known = {
        *loader.disk_migrations,
        *(old for m in loader.replacements.values() for old in m.replaces),
    }
    if any(each[0] == "leaderboard" and each not in known for each in loader.applied_migrations):
        raise click.ClickException(
            "A newer release of Polyboard has migrated this database. "
            "Run that release, or restore an older backup into an empty site."
        )
    if benchmarks.migrations_are_pending():
        call_command("migrate", verbosity=0)
    else:
        benchmarks.install_built_ins()
    upgrades.follow_scorer()


@contextmanager
def migration_lock() -> Iterator[None]:
    """Of processes that start together, one migrates while the others wait."""
    if connection.vendor == "sqlite":
        with (settings.DATA_DIR / "migration.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        return
    # On a connection of its own, whose end frees the lock whatever happens to this process.
    holder = connection.copy()
    try:
        holder.cursor().execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        yield
    finally:
        holder.close()
