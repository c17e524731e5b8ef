"""Opens the site for the commands that need its database."""

import fcntl
import os
from contextlib import suppress

import click
import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import connection

from leaderboard import storage
from leaderboard.cli import outages
from leaderboard.cli.migrating import is_created, migrate, migration_lock
from leaderboard.environment import data_path

_MARK = "uses-database-url"
_ELSEWHERE = "If yours is elsewhere, set POLYBOARD_DATA to its folder, and any DATABASE_URL."


def set_up() -> None:
    """Set Django up, and have the running command report outages in words."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "leaderboard.settings")
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise click.ClickException(str(error)) from None
    click.get_current_context().with_resource(outages.in_words())
    _keep_folder_to_its_database()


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
    _mark_folder_unless_taken()
    if expected and not is_new:
        warn_if_never_run()
    if fault := _lack_of_files():
        if needs_files and connection.vendor != "sqlite":  # SQLite shows the folder to be right
            raise click.ClickException(fault)
        click.echo(f"Warning: {fault}", err=True)


def warn_if_never_run() -> None:
    if _may_be_stray():
        click.echo(f"Using the site in {_place()}, which has never run. {_ELSEWHERE}", err=True)


def name_stray_site() -> None:
    """Again, after a long output that has pushed the first notice out of sight."""
    if _may_be_stray():
        click.echo(f"This went to the site in {_place()}. {_ELSEWHERE}", err=True)


def hold_folder(*, alone: bool) -> None:
    """Until the command ends. Servers share the folder, and a restore has it alone."""
    folder = os.open(settings.DATA_DIR, os.O_RDONLY)
    click.get_current_context().call_on_close(lambda: os.close(folder))
    try:
        fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB if alone else fcntl.LOCK_SH)
    except BlockingIOError:
        raise click.ClickException(
            f"The site in {settings.DATA_DIR} is running. A restore needs a site that is empty "
            "and stopped."
        ) from None
    except OSError:  # Some network file systems cannot lock a folder
        pass


def name_folder_of_first_gold() -> None:
    """On PostgreSQL with no bucket, only stored gold shows a folder to be the site's."""
    from leaderboard.models import TestSet

    is_in_folder = storage.place() == str(settings.DATA_DIR)
    if connection.vendor != "sqlite" and is_in_folder and not TestSet.objects.exists():
        click.echo(
            f"The site's first gold goes to {settings.DATA_DIR}, so `serve` needs that folder as "
            "its POLYBOARD_DATA. If it has another, import the same file again, in the console.",
            err=True,
        )


def _keep_folder_to_its_database() -> None:
    """A forgotten DATABASE_URL must not open a second site, or a stale one, among the files."""
    if connection.vendor == "sqlite" and (settings.DATA_DIR / _MARK).exists():
        raise click.ClickException(
            f"The site in {settings.DATA_DIR} is on PostgreSQL: set its DATABASE_URL. "
            f"To use SQLite there after all, delete the file {_MARK}."
        )


def mark_folder() -> None:
    """Note that the folder's site is on PostgreSQL, if it is."""
    if connection.vendor != "sqlite":
        with suppress(OSError):  # A full disk stops no process
            (settings.DATA_DIR / _MARK).touch()


def _mark_folder_unless_taken() -> None:
    embedded, is_marked = settings.SQLITE_PATH, (settings.DATA_DIR / _MARK).exists()
    if connection.vendor == "sqlite" or is_marked or not embedded.exists():
        mark_folder()
        return
    click.echo(
        f"Warning: {embedded} is another site than the one in DATABASE_URL, and is left as it is. "
        "To move it, back it up without DATABASE_URL, and restore that into an empty database. "
        "If it has been moved, delete that file.",
        err=True,
    )


def _lack_of_files() -> str:
    from leaderboard.domain import orphans

    try:
        return orphans.WITHOUT_GOLD * orphans.lacks_all_gold()
    except storage.StorageUnavailable:  # That may pass, and stops no process
        return ""


def _may_be_stray() -> bool:
    """Whether only the current folder chose it, and it lacks the owner that `serve` creates."""
    from leaderboard.models import User

    is_chosen = os.environ.get("POLYBOARD_DATA") or os.environ.get("DATABASE_URL")
    return not (is_chosen or User.objects.filter(is_superuser=True).exists())


def require_site(remark: str = "") -> None:
    """Set Django up for a command that would mislead if it ran on a new, empty site."""
    require_folder(remark)
    set_up()
    if not is_created():
        raise _no_site(_place(), remark)


def require_folder(remark: str = "") -> None:
    """Before Django is set up, which would leave a data folder in the wrong place."""
    if not os.environ.get("DATABASE_URL") and not data_path().exists():
        raise _no_site(data_path(), remark)


def _no_site(place: object, remark: str) -> click.ClickException:
    return click.ClickException(f"There is no site in {place}. {_ELSEWHERE} {remark}".strip())


def _place() -> str:
    return str(settings.DATA_DIR) if connection.vendor == "sqlite" else "DATABASE_URL"
