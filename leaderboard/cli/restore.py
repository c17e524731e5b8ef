from pathlib import Path

import click

from leaderboard import storage
from leaderboard.cli.migrating import is_created, migrate, migration_lock
from leaderboard.cli.site import hold_folder, mark_folder, set_up
from scoring.errors import counted


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Fill an empty site from a backup, on SQLite or PostgreSQL alike."""
    set_up()
    hold_folder(alone=True)
    from leaderboard.backups.restoring import restore
    from leaderboard.domain import orphans
    from leaderboard.models import Submission, User

    with migration_lock():
        found = sum(map(storage.is_own, storage.names()))
        if is_created():
            migrate()  # So that today's models can tell whether it is empty
        restore(file)
        mark_folder()
        migrate()
    click.echo(
        f"Restored {counted(User.objects.count(), 'account')} and "
        f"{counted(Submission.objects.count(), 'submission')} from {file}. The site's files are "
        f"in {storage.place()}."
    )
    if lost := orphans.named_files() - storage.names():
        said = [f"Warning: the backup lacked {counted(len(lost), 'file')}, such as {min(lost)}."]
        click.echo(" ".join([*said, *orphans.consequences(lost)]), err=True)
    if found:
        click.echo(
            f"Warning: the storage held {counted(found, 'file')} already. If another site goes on "
            "using it, do not start this one, but restore again with a POLYBOARD_DATA or bucket of "
            "its own: each would delete the other's new files.",
            err=True,
        )
