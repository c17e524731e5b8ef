"""Installed afresh, away from the checkout, the demo serves styled pages and scores an upload.

These take the last commit, and their dependencies from the package index.
"""

import os
import re
import signal
import subprocess
import sys

import pytest

from tests.support.contest import SUBMISSIONS
from tests.support.sites import ROOT, is_alive, wait_for
from tests.support.xmind import SWAHILI

pytestmark = pytest.mark.slow


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture
def clone(tmp_path):
    run("git", "clone", ROOT, tmp_path / "clone")
    return tmp_path / "clone"


def try_the_demo(site):
    _, token = site.add_user("newcomer")
    with site.client(token) as client:
        page = client.get(SWAHILI).text
        assets = re.findall(r'(?:href|src)="(/static/[^"]+)"', page)
        assert any(".css" in asset for asset in assets)
        assert all(client.get(asset).status_code == 200 for asset in assets)
        assert "Generated" in page

        sample = client.get("/api/v1/benchmarks/xmind/sample/").raise_for_status().content
        fields, file = {"benchmark": "xmind", "name": "Mine"}, ("swh_zs_mono.txt", sample)
        accepted = client.post(SUBMISSIONS, data=fields, files={"file": file}).raise_for_status()
        wait_for(lambda: client.get(accepted.headers["Location"]).json()["status"] == "scored")


@pytest.mark.parametrize("source", ["wheel", "git URL"])
def test_an_installed_package_serves_the_demo(site, clone, tmp_path, source):
    package = f"git+{clone.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", clone)
        [package] = (tmp_path / "dist").glob("*.whl")
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    run(tmp_path / "venv/bin/pip", "install", "--constraint", clone / "requirements.txt", package)
    site.command = [str(tmp_path / "venv/bin/polyboard")]

    try_the_demo(site.start("--demo"))
    code = (
        "import django; django.setup(); from django.template import engines; "
        "folders = engines['django'].template_dirs; assert len(folders) == len(set(folders))"
    )
    environment = site.environment | {"DJANGO_SETTINGS_MODULE": "leaderboard.settings"}
    run(tmp_path / "venv/bin/python", "-c", code, env=environment, cwd=tmp_path)


def test_make_demo_serves_until_ctrl_c(site, clone):
    site.environment["POLYBOARD_DATA"] = str(clone / "polyboard-demo")
    for name in ("MAKEFLAGS", "ARGS"):  # Those of the `make test` that runs this
        site.environment.pop(name, None)
    site.command = [str(clone / ".venv/bin/polyboard")]
    options = [f"PYTHON={sys.executable}", f"PORT={site.port}"]
    site.server = site.spawn("make", "-C", str(clone), "demo", *options)

    try_the_demo(site.wait_until_up(900))
    family = site.descendants()
    os.killpg(site.server.pid, signal.SIGINT)

    wait_for(lambda: not any(map(is_alive, family)), 15)
    assert f"Polyboard is at {site.url}/" in site.log.read_text()
    assert not (clone / ".venv/bin/pytest").exists()

    # A plain install puts a copy in the clone's place, and `make` says so.
    subprocess.run([clone / ".venv/bin/pip", "install", "-q", "--no-deps", clone], check=True)
    site.command = ["make", "-C", str(clone)]
    assert "holds a copy of Polyboard" in site.run("run", "ARGS=--help").stderr
    assert list(clone.glob(".venv/lib/*/site-packages/leaderboard"))


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14", "3.15"])
def test_the_pins_install_without_a_compiler(python, tmp_path):
    pins, options = ROOT / "requirements-services.txt", ["--only-binary", ":all:", "--no-deps"]
    options += ["--python-version", python, "--output-file", tmp_path / "resolved.txt"]
    run(sys.executable, "-m", "uv", "pip", "compile", pins, *options)
