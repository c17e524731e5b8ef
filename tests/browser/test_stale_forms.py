"""Two people have the same form open."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from leaderboard.models import Submission
from tests.support import builders
from tests.support.browser import log_in

pytestmark = pytest.mark.slow


@pytest.fixture
def entry(transactional_db):
    user = builders.make_user("amina")
    board = builders.load_gold("xmind", builders.RANKING.gold())
    user.organised.add(board)
    files = {"swh_zs_mono.txt": builders.RANKING.predictions(1)}
    return builders.submit(user, board, files, details={"description": "Two\nlines"})


@pytest.fixture
def opened(browser, live_server):
    with browser.new_context() as context:

        def opened(address):
            pages = context.new_page(), context.new_page()
            log_in(pages[0], live_server.url, "amina", builders.PASSWORD)
            for page in pages:
                page.goto(live_server.url + address)
            return pages

        yield opened


def save(page, caption):
    with page.expect_navigation():
        page.get_by_role("button", name=caption).click()


def test_an_earlier_form_does_not_unmask_an_entry(entry, opened):
    early, late = opened(f"/my/submissions/{entry.pk}/edit/")
    late.check("[value=anonymous][type=radio]")
    late.get_by_label("Paper").fill("https://example.org/paper")
    save(late, "Save")
    early.get_by_label("Description").fill("Better words")
    save(early, "Save")
    expect(early.get_by_role("alert")).to_contain_text("has changed “Paper”, “Visibility” since")
    assert Submission.objects.get().description != "Better words"
    save(early, "Save")
    assert Submission.objects.values_list("visibility", "paper_url", "description").get() == (
        "anonymous",
        "https://example.org/paper",
        "Better words",
    )


def test_the_same_change_twice_is_no_conflict(entry, opened):
    for page in opened(f"/my/submissions/{entry.pk}/edit/"):
        page.check("[value=private][type=radio]")
        save(page, "Save")
        assert page.url.endswith(f"{entry.pk}/")


def test_an_earlier_form_keeps_another_organisers_mark(entry, opened):
    early, late = opened(reverse("console-submission", args=[entry.pk]))
    late.get_by_label("Verified").check()
    save(late, "Save the marks")
    early.get_by_label("Baseline").check()
    for _ in range(2):
        save(early, "Save the marks")
    assert Submission.objects.values_list("verified", "baseline").get() == (True, True)


def test_an_earlier_form_keeps_an_extended_deadline(entry, opened):
    early, late = opened(reverse("console-competition", args=["xmind"]))
    late.get_by_label("Closes").fill("2900-05-01T12:00")
    save(late, "Save the dates")
    early.reload()
    late.get_by_label("Closes").fill("2900-06-01T12:00")
    save(late, "Save the dates")
    early.get_by_label("Opens").fill("2020-01-01T00:00")
    for _ in range(2):
        save(early, "Save the dates")
    entry.benchmark.refresh_from_db()
    assert (entry.benchmark.opens_at.year, entry.benchmark.closes_at.month) == (2020, 6)
