"""A served site for each file of tests, and the command that is pointed at it."""

import pytest
from click.testing import CliRunner

from leaderboard.cli import main
from tests.support import builders
from tests.support.sites import Site


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")) as site:
        site.import_gold("xmind", builders.RANKING.gold())
        _, site.token = site.add_user("first")
        yield site.start()


@pytest.fixture
def submit(site):
    def submit(*arguments):
        options = ["--url", site.url, "--token", site.token]
        command = ["submit", "xmind", *options, *map(str, arguments)]
        return CliRunner().invoke(main, command, catch_exceptions=False)

    return submit
