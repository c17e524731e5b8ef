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


@pytest.mark.parametrize(("files", "lines"), [(1, 21), (2, 10)])
def test_one_files_problems_do_not_bury_anothers(files, lines):
    run = {"status": "rejected", "setting": "default", "language": "heb", "warnings": []}
    runs = [run | {"seed": seed, "errors": ["A problem."] * 20} for seed in range(files)]
    assert len(list(results.remarks({"runs": runs, "errors": []}, []))) == lines
