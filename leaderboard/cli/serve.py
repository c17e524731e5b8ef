import logging
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from datetime import timedelta

import click
from django.conf import settings
from django.urls import get_resolver

from leaderboard import disk, storage
from leaderboard.cli.migrating import migration_lock
from leaderboard.cli.site import hold_folder, open_site

LOOPBACK = ("127.0.0.1", "localhost", "::1")

logger = logging.getLogger(__name__)


@click.command()
@click.option("--demo", is_flag=True, help="Fill the site with generated data.")
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--no-worker", is_flag=True, help="Leave scoring to separate workers.")
def command(demo: bool, host: str, port: int, no_worker: bool) -> None:
    """Run the web server and a Celery worker."""
    # A shell starts background jobs with Ctrl-C ignored, so both signals are set here.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: sys.exit(0))
    if demo:
        os.environ.setdefault("POLYBOARD_DATA", "polyboard-demo")
    if host not in LOOPBACK and not os.environ.get("POLYBOARD_URL"):
        os.environ.setdefault("POLYBOARD_HOSTS", "*")
    listener = _listen(host, port)
    open_site(expected=False)
    hold_folder(alone=False)
    storage.clear_local_leftovers()
    with nullcontext() if no_worker else _worker():
        from leaderboard import server
        from leaderboard.cli import welcome
        from leaderboard.domain import readiness
        from leaderboard.wsgi import application

        with migration_lock():  # Of web servers that start together, one creates the owner
            advice = welcome.prepare_demo() if demo else welcome.prepare_real_site()
        _ = get_resolver().url_patterns  # Imports the views, so that the first visitor need not
        if not readiness.storage_works():
            logger.error("Uploads are refused: check POLYBOARD_DATA, or POLYBOARD_S3_BUCKET if set")
        where = _whereabouts(host, listener.getsockname()[1])
        click.echo(f"\n{where}\n{advice}\nCtrl-C stops it.")
        server.serve(application, listener)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise click.ClickException(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another with --port, "
            "or with PORT= for make."
        ) from None


def _whereabouts(host: str, port: int) -> str:
    address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    if settings.SITE_URL in ("", address):
        return f"Polyboard is at {address}/"
    doubt = "" if settings.TRUSTED_PROXY else " Unset that if it is another site's."
    return (
        f"Polyboard listens on {address}/\n"
        f"Its links lead to {settings.SITE_URL}/, from POLYBOARD_URL.{doubt}"
    )


@contextmanager
def _worker() -> Iterator[None]:
    """Keep a worker alive while the block runs."""
    done = threading.Event()
    supervisor = threading.Thread(target=_supervise, args=[done])
    supervisor.start()
    try:
        yield
    finally:
        done.set()
        supervisor.join()


def _supervise(done: threading.Event) -> None:
    from leaderboard.celery import BROKER_FOLDER

    arguments = [sys.executable, "-P", "-m", "leaderboard", "worker", f"--child-of={os.getpid()}"]
    while not done.is_set():
        # Wake-ups pile up while no worker runs, and one does for all.
        disk.remove_unused(BROKER_FOLDER, timedelta(0))
        with subprocess.Popen(arguments, start_new_session=True) as worker:
            while not done.wait(0.5) and worker.poll() is None:
                pass
            # With its scoring children. Its jobs are leased, so nothing is lost.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(worker.pid, signal.SIGKILL)
        if not done.is_set():
            logger.warning("The worker ended with status %s, and starts again", worker.returncode)
