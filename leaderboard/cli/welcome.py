"""Readies a site for its first visitor, and says how to get in."""

import shlex
import shutil
import sysconfig
from pathlib import Path

import click
from django.conf import settings

from leaderboard.demo import site as demo
from leaderboard.domain.people import accounts
from leaderboard.models import TestSet, User

OWNER = "admin"


def prepare_real_site() -> str:
    lines = [f"Its data is in {settings.DATA_DIR}"]
    if not User.objects.filter(is_superuser=True).exists():
        taken = User.objects.filter(username__iexact=OWNER).exists()
        user, password = accounts.add_user(name="site-owner" if taken else OWNER, owner=True)
        lines.append(f"Log in as {user} with the password {password} (shown only this once).")
    if not TestSet.objects.filter(live_tracks__isnull=False).exists():
        lines += [
            "No benchmark has gold labels yet. Load them in the console, at /console/, or with:",
            f"    {_folder_setting()} {_program()} import-gold BENCHMARK FILE",
        ]
    return "\n".join(lines)


def _folder_setting() -> str:
    """Another terminal may lack it, or be in another folder."""
    return f"POLYBOARD_DATA={shlex.quote(str(settings.DATA_DIR))}"


def _program() -> str:
    """`make run` activates no environment, so the bare name may not be found."""
    installed = str(Path(sysconfig.get_path("scripts"), "polyboard"))
    return "polyboard" if shutil.which("polyboard") == installed else shlex.quote(installed)


def prepare_demo() -> str:
    click.echo("Scoring the demo's generated systems...", err=True)
    user = demo.build()
    return (
        "All of its data is generated. Its submit page has sample files to try.\n"
        f"Log in as {user} with the password {accounts.reset_password(user)}"
    )
