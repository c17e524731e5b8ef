"""`submit`, on a site where no worker takes the files."""

from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from leaderboard.cli import main
from leaderboard.cli.client import results
from tests.support.builders import RANKING
from tests.support.entries import GOOD, SWH
from tests.support.files import write


@pytest.mark.slow
def test_a_long_wait_is_explained_once(site, tmp_path, monkeypatch):
    seconds = []

    def pass_a_minute_and_then_interrupt(_):
        seconds.append(10)
        if sum(seconds) == 60:
            raise KeyboardInterrupt

    clock = SimpleNamespace(monotonic=lambda: sum(seconds), sleep=pass_a_minute_and_then_interrupt)
    monkeypatch.setattr(results, "time", clock)
    site.import_gold("xmind", RANKING.gold())
    options = ["--token", site.add_user("waits")[1], "--url", site.start("--no-worker").url]
    folder = write(tmp_path / "entry", {SWH: GOOD})
    done = CliRunner().invoke(main, ["submit", "xmind", str(folder), "--name", "Waits", *options])
    assert done.stderr.count("wait for a worker: place 1 in the queue") == 1
