from pathlib import Path

import click

from leaderboard.cli.migrating import is_created, migrate, migration_lock
from leaderboard.cli.site import set_up
from scoring.errors import counted


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Fill an empty site from a backup, on SQLite or PostgreSQL alike."""
    set_up()
    from leaderboard.backups.restoring import restore
    from leaderboard.models import Submission, User

    with migration_lock():
        if is_created():
            migrate()  # So that today's models can tell whether it is empty
        restore(file)
        migrate()
    click.echo(
        f"Restored {counted(User.objects.count(), 'account')} and "
        f"{counted(Submission.objects.count(), 'submission')} from {file}."
    )
