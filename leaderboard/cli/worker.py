import os
import threading
import warnings

import click
from django.conf import settings

from leaderboard.cli.site import open_site, set_up
from leaderboard.processes import exit_with
from scoring.errors import counted


@click.command()
@click.option(
    "--concurrency",
    type=click.IntRange(1),
    default=min(os.cpu_count() or 1, 4),
    help="Files scored at once. By default one for each core, up to 4.",
)
@click.option("--child-of", type=int, hidden=True)
def command(concurrency: int, child_of: int | None) -> None:
    """Run a Celery worker alone. With Redis, a site also needs one `beat`."""
    if child_of:
        exit_with(child_of)
        set_up()  # `serve` has migrated
    else:
        open_site(expected=False, needs_files=True)  # Or it would fail every job that it takes
        click.echo(f"The worker is starting. It scores {counted(concurrency, 'file')} at once.")
    from leaderboard.jobs import sandbox

    sandbox.warm_up()
    import scipy.special  # noqa: F401  Or each child would load it while it holds the write lock
    from celery.beat import Service
    from celery.exceptions import SecurityWarning

    from leaderboard.celery import app
    from leaderboard.jobs import upkeep
    from leaderboard.models import Heartbeat
    from leaderboard.wakeup import wake_worker

    if child_of or not settings.REDIS_URL:
        beat = Service(app, scheduler_cls=app.conf.beat_scheduler)  # It ignores the setting
        threading.Thread(target=beat.start, daemon=True).start()
        upkeep.start(Heartbeat.Role.WORKER, Heartbeat.Role.BEAT)
    else:
        upkeep.start(Heartbeat.Role.WORKER)
    wake_worker()  # Whatever came due while no worker ran need not wait for the sweep
    warnings.simplefilter("ignore", SecurityWarning)  # Advice for root, on an option that we lack
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # They would import every view
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.start(["--quiet", "worker", f"--concurrency={concurrency}", *alone])
