"""A console page that follows work in progress."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from leaderboard.domain.results import snapshots
from tests.support import builders
from tests.support.browser import log_in
from tests.support.organising import PAIRS, submit_pairs


@pytest.mark.slow
def test_typed_text_outlasts_the_reload(page, live_server, transactional_db, similarity, organiser):
    submit_pairs(organiser, similarity, "Entry", 1)
    snapshots.freeze(by=organiser, benchmark=similarity, title="First")
    log_in(page, live_server.url, organiser.username, builders.PASSWORD)
    page.goto(live_server.url + reverse("console-snapshots", args=[PAIRS]))
    page.get_by_label("Title").fill("Second")
    with page.expect_navigation():
        builders.drain()
    expect(page.get_by_label("Title")).to_have_value("Second")
    expect(page.get_by_label("Title")).to_be_focused()
