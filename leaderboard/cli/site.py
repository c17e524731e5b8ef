"""Opens the site for the commands that need its database."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager

import click
import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from leaderboard.environment import data_path
from leaderboard.storage import StorageUnavailable

MIGRATION_LOCK = int.from_bytes(b"polybord")
_ELSEWHERE = "If yours is elsewhere, set POLYBOARD_DATA to its folder."


def set_up() -> None:
    """Set Django up, and have the running command report outages in words."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "leaderboard.settings")
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise click.ClickException(str(error)) from None
    click.get_current_context().with_resource(_outages_in_words())


def open_site(*, expected: bool = True) -> None:
    """Set Django up, and create or migrate the database. Models can be imported after this.

    Where a site is `expected`, a new or unused one is told: the user may be in the wrong folder.
    """
    set_up()
    with migration_lock():
        is_new = not is_created()
        if expected and is_new:
            click.echo(f"Making a new site in {_place()}. {_ELSEWHERE}", err=True)
        migrate()
    if expected and not is_new and _may_be_stray():
        click.echo(f"Using the site in {_place()}, which has never run. {_ELSEWHERE}", err=True)


def _may_be_stray() -> bool:
    """Whether only the current folder chose it, and it lacks the owner that `serve` creates."""
    from leaderboard.models import User

    is_chosen = os.environ.get("POLYBOARD_DATA") or os.environ.get("DATABASE_URL")
    return not (is_chosen or User.objects.filter(is_superuser=True).exists())


def require_site() -> None:
    """Set Django up for a command that would mislead if it ran on a new, empty site."""
    require_folder()
    set_up()
    if not is_created():
        raise _no_site(_place())


def require_folder() -> None:
    """Before Django is set up, which would leave a data folder in the wrong place."""
    if not os.environ.get("DATABASE_URL") and not data_path().exists():
        raise _no_site(data_path())


def _no_site(place: object) -> click.ClickException:
    return click.ClickException(f"There is no site in {place}. {_ELSEWHERE}")


def is_created() -> bool:
    return MigrationRecorder(connection).has_table()


def _place() -> str:
    return str(settings.DATA_DIR) if connection.vendor == "sqlite" else "DATABASE_URL"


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


@contextmanager
def _outages_in_words() -> Iterator[None]:
    try:
        yield
    except StorageUnavailable as error:
        raise click.ClickException(f"The storage failed: {error.__cause__ or error}") from None
    except OperationalError as error:
        setting = "POLYBOARD_DATA" if connection.vendor == "sqlite" else "DATABASE_URL"
        raise click.ClickException(f"The database in {setting} failed: {error}") from None
