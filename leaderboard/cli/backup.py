from pathlib import Path

import click

from leaderboard.cli.site import open_site, require_site
from scoring.errors import counted
from scoring.files.limits import size_text


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Write the database, gold and uploads to one archive. The site can go on running.

    The archive holds the gold labels, and is not encrypted.
    """
    require_site()  # Or an empty archive would replace a good one
    open_site()
    from leaderboard.backups.writing import back_up
    from leaderboard.domain import orphans

    existed = file.exists()
    try:
        written = back_up(file)
    except OSError as error:
        raise click.ClickException(f"{file} could not be written: {error.strerror}.") from None
    is_beside = written.path != file
    deed = "Replaced" if existed and not (is_beside or written.displaced) else "Wrote"
    click.echo(
        f"{deed} {written.path} ({size_text(written.path.stat().st_size)}): the database and "
        f"{counted(written.files, 'stored file')}. Keep it private."
    )
    if written.displaced:
        click.echo(
            f"Warning: the earlier file came from before a restore, so it is kept as "
            f"{written.displaced}. If the site that wrote it still runs, as beside a drill, give "
            "it its name back: that site will not replace this one.",
            err=True,
        )
    if written.lost:
        kept = f" {file} holds some of what is lost, so it was kept." if is_beside else ""
        remedies = "".join(f" {each}" for each in orphans.consequences(set(written.lost)))
        raise click.ClickException(
            f"The archive lacks {counted(len(written.lost), 'file')} that the storage does not "
            f"have, such as {written.lost[0]}. The rest can be restored. If the site's files are "
            f"elsewhere, set POLYBOARD_DATA or POLYBOARD_S3_BUCKET.{kept}{remedies}"
        )
