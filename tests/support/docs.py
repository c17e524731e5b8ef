"""Reads the manual's examples, and runs them as they are written."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests.support.sites import ROOT

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(page):
    return (ROOT / page).read_text("utf-8")


def blocks(page, language, holding=""):
    found = re.findall(rf"```{language}\n(.*?)```", text_of(page), re.DOTALL)
    chosen = [block for block in found if holding in block]
    assert chosen, f"{page} has no {language} block with {holding!r}"
    return chosen


def shell(site, *scripts, folder="", **environment):
    """Run scripts in one shell that has `polyboard`, aimed at this site. Return their output."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    own = {"POLYBOARD_URL": site.url, "PATH": path, "no_proxy": "127.0.0.1"}
    done = subprocess.run(
        ["sh", "-ec", "\n".join(scripts)],
        cwd=site.folder / folder,
        env=site.environment | own | environment,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout
