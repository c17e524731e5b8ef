"""No name that a user may choose pushes a page beyond a phone's screen."""

import pytest

from leaderboard.domain.results import snapshots
from leaderboard.models import Team
from tests.support import builders, crawling
from tests.support.boards import enter, tracks
from tests.support.browser import log_in

ELSEWHERE = ("/static/", "/api/", "/admin/", "/accounts/")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["W" * 99, "With late fusion " * 5], ids=["one word", "many"])
def test_every_linked_page_fits(page, client, live_server, transactional_db, name):
    board = builders.load_gold("xmind", builders.RANKING.gold())
    user = builders.make_user("W" * 30)
    user.organised.add(board)
    own = builders.submit(user, board, {f"{name}/{x}": y for x, y in builders.grid(0.5).items()})
    board.submissions.update(name=name)
    Team.objects.update(name=name)
    for n in range(3):
        enter(board, f"{name}{n}", tracks(0.99), team=own.team)
    snapshots.freeze(by=user, benchmark=board, title=name)
    builders.drain()

    client.force_login(user)
    replies = crawling.crawl(client, ["/"], avoid=ELSEWHERE)
    pages = [x for x, (_, head, _) in replies.items() if "html" in head.get("Content-Type", "")]
    assert len(pages) > 25
    log_in(page, live_server.url, user.username, builders.PASSWORD)
    page.set_viewport_size({"width": 360, "height": 740})

    def is_too_wide(address):
        page.goto(live_server.url + address)
        return page.evaluate("document.documentElement.scrollWidth > innerWidth")

    assert list(filter(is_too_wide, pages)) == []
