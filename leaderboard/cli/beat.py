import click
from django.conf import settings

from leaderboard.cli.site import open_site


@click.command()
def command() -> None:
    """Run Celery beat, which wakes workers for due jobs and expired leases."""
    open_site(expected=False)
    if not settings.REDIS_URL:
        raise click.ClickException("REDIS_URL is not set. Without Redis, a worker is its own beat.")
    from leaderboard.celery import app
    from leaderboard.jobs import upkeep
    from leaderboard.models import Heartbeat

    upkeep.start(Heartbeat.Role.BEAT)
    click.echo("Beat is running.")
    app.start(["--quiet", "beat"])
