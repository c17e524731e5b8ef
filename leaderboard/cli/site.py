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
from django.db import DatabaseError, OperationalError, connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from leaderboard import storage
from leaderboard.environment import data_path
from leaderboard.storage import StorageUnavailable

MIGRATION_LOCK = int.from_bytes(b"polybord")
_ELSEWHERE = "If yours is elsewhere, set POLYBOARD_DATA to its folder, and any DATABASE_URL."
_WITHOUT_FILES = (
    "The storage has none of the gold that this database names. "
    "Set the POLYBOARD_DATA or POLYBOARD_S3_BUCKET that the site's web server has."
)
_NO_RIGHT = "42501"  # PostgreSQL's insufficient_privilege


def set_up() -> None:
    """Set Django up, and have the running command report outages in words."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "leaderboard.settings")
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise click.ClickException(str(error)) from None
    click.get_current_context().with_resource(_outages_in_words())


def open_site(*, expected: bool = True, needs_files: bool = False) -> None:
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
    if _lacks_its_files():
        if needs_files:
            raise click.ClickException(_WITHOUT_FILES)
        click.echo(_WITHOUT_FILES, err=True)


def _lacks_its_files() -> bool:
    from leaderboard.models import TestSet

    names = TestSet.objects.order_by("-pk").values_list("stored_name", flat=True)
    try:
        return bool(names) and all(storage.size(name) is None for name in names)
    except StorageUnavailable:  # That may pass, and stops no process
        return False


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
    needs_none = os.environ.get("DATABASE_URL") and os.environ.get("POLYBOARD_S3_BUCKET")
    if not needs_none and not data_path().exists():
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
    except DatabaseError as error:
        if not _is_denied(error):
            raise
        raise click.ClickException(
            "The role in DATABASE_URL lacks rights in that database. Make it the owner, as in: "
            "ALTER DATABASE name OWNER TO role"
        ) from None


def _is_denied(error: BaseException | None) -> bool:
    if error is None:
        return False
    return getattr(error, "sqlstate", "") == _NO_RIGHT or _is_denied(error.__context__)
