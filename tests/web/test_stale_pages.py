"""A button on a page that was opened before someone else's change."""

import re

import pytest
from django.urls import reverse

from leaderboard.domain.entries import uploads
from leaderboard.domain.organising import moderation
from leaderboard.models import Benchmark, Submission
from tests.support.builders import delivery, drain
from tests.support.organising import PAIRS, close, pairs_file, submit_pairs


def opened(client, address, target=None):
    """Presses a button of the page as it is now, and returns the next page's text."""
    seen = re.search('name="seen" value="(.*?)"', client.get(address).text)[1]

    def press(**fields):
        page = client.post(target or address, fields | {"seen": seen}, follow=True)
        drain()
        return page.text

    return press


@pytest.fixture
def entry(contest, participant):
    return submit_pairs(participant, contest, "Entry", 1)


def sanction(organiser, entry, kind):
    moderation.sanction(by=organiser, submission=entry, kind=kind, reason="Copied")


def reveal(press):
    page = press(action="reveal", sure="on")
    return bool(Benchmark.objects.get(slug=PAIRS).revealed_at), page


def test_a_reveal_waits_until_a_new_warning_has_been_seen(console, organiser, entry):
    close(entry.benchmark)
    address = reverse("console-competition", args=[PAIRS])
    early = opened(console, address)
    sanction(organiser, entry, "hidden")
    is_revealed, page = reveal(early)
    assert not is_revealed
    assert "There is a new warning" in page
    assert reveal(opened(console, address))[0]


def test_a_warning_that_was_dealt_with_holds_no_reveal_up(console, organiser, entry):
    close(entry.benchmark)
    sanction(organiser, entry, "hidden")
    early = opened(console, reverse("console-competition", args=[PAIRS]))
    moderation.restore(by=organiser, submission=entry)
    assert reveal(early)[0]


@pytest.mark.parametrize("action", ["sanction", "restore"])
def test_a_disqualification_is_not_undone_unseen(console, organiser, entry, action):
    address = reverse("console-submission", args=[entry.pk])
    if action == "restore":
        sanction(organiser, entry, "hidden")
    early = opened(console, address)
    sanction(organiser, entry, "disqualified")
    page = early(action=action, kind="hidden", reason="To look into")
    assert "Someone has disqualified this submission" in page
    assert Submission.objects.get().sanction == "disqualified"
    opened(console, address)(action="restore")
    assert not Submission.objects.get().sanction


@pytest.mark.parametrize("change", ["visibility", "file"])
def test_a_check_is_entered_only_as_it_was_shown(client, contest, participant, change):
    client.force_login(participant)
    private = {"visibility": "private"}
    check = submit_pairs(participant, contest, "Check", 1, check_only=True, details=private)
    addresses = [reverse(name, args=[check.pk]) for name in ("my-submission", "enter-check")]
    early = opened(client, *addresses)
    if change == "file":
        uploads.add_files(by=participant, submission=check, delivery=delivery(pairs_file(0)))
        drain()
    else:
        Submission.objects.update(visibility="public")
    assert "This check has changed" in early()
    assert Submission.objects.get().check_only
    fresh = opened(client, *addresses)
    for _ in range(2):  # A second click is no change
        assert "This check has changed" not in fresh()
    assert not Submission.objects.get().check_only
