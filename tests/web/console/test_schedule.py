"""Opening and closing instants: entered in a time zone, and judged by an upload's arrival."""

from datetime import datetime, timedelta

import pytest
from django.urls import reverse

from leaderboard.domain.entries import follow_ups, uploads
from leaderboard.domain.organising import finals, moderation, schedule
from leaderboard.models import Benchmark, Submission
from scoring.errors import Refusal
from tests.support.builders import delivery, drain, upload
from tests.support.organising import (
    PAIRS,
    close,
    hours_from_now,
    logged,
    pairs_file,
    ranked,
    submit_pairs,
)


def set_dates(console, **fields):
    address = reverse("console-competition", args=[PAIRS])
    page = console.post(address, {"action": "dates", "time_zone": "UTC"} | fields, follow=True)
    return page.text, Benchmark.objects.get(slug=PAIRS)


@pytest.mark.parametrize(
    ("zone", "typed", "in_utc"),
    [
        (schedule.ANYWHERE_ON_EARTH, "2031-05-15T23:59", "2031-05-16T11:59"),
        ("Europe/Berlin", "2031-07-01T12:00", "2031-07-01T10:00"),
        ("Europe/Berlin", "2031-01-01T12:00", "2031-01-01T11:00"),
        ("Asia/Kathmandu", "2031-01-01T00:00", "2030-12-31T18:15"),
    ],
)
def test_the_closing_minute_is_read_in_the_chosen_zone_and_counts_whole(
    console, zone, typed, in_utc
):
    page, benchmark = set_dates(console, closes_at=typed, time_zone=zone)
    minute = datetime.fromisoformat(f"{in_utc}Z")
    assert not schedule.why_closed(benchmark, minute + timedelta(seconds=59.9))
    assert "closed on" in schedule.why_closed(benchmark, minute + timedelta(seconds=60))
    assert f'value="{typed}"' in page
    assert f'value="{zone}" selected' in page
    assert logged("set schedule")[0][1].endswith(f"{minute.day} {minute:%b %Y, %H:%M} UTC")


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"closes_at": "2031-03-30T02:30", "time_zone": "Europe/Berlin"}, "may be ambiguous"),
        ({"closes_at": "2031-10-26T02:30", "time_zone": "Europe/Berlin"}, "may be ambiguous"),
        ({"opens_at": "2031-02-01T00:00", "closes_at": "2031-01-01T00:00"}, "open before it"),
        ({"closes_at": "9999-12-31T23:59", "time_zone": "Etc/GMT+12"}, "looks like a slip"),
        ({"closes_at": "2031-01-01T00:00", "time_zone": "Moon/Base"}, "Select a valid choice"),
    ],
)
def test_a_wrong_date_is_explained(console, fields, error):
    page, benchmark = set_dates(console, **fields)
    assert error in page
    assert benchmark.closes_at is None


def test_an_upload_is_judged_by_its_arrival_not_by_its_scoring(similarity, participant):
    upload(participant, similarity, pairs_file(1), name="In time")
    close(similarity)
    with pytest.raises(Refusal, match="closed on"):
        upload(participant, similarity, pairs_file(2), name="Late")
    drain()
    assert list(ranked(similarity)) == ["In time"]


def test_nothing_is_taken_before_the_opening(similarity, participant):
    schedule.set_window(by=None, benchmark=similarity, opens_at=hours_from_now(1), closes_at=None)
    with pytest.raises(Refusal, match="opens on"):
        upload(participant, similarity, pairs_file(1))


def test_a_page_leaves_the_close_for_the_browser_to_show_in_local_time(console, similarity):
    close(similarity)
    for page in (reverse("submit"), reverse("submit", args=[PAIRS]), similarity.get_absolute_url()):
        moment = f'closed on <time datetime="{similarity.closes_at.isoformat()}" data-local>'
        assert moment in console.get(page).text


def test_a_closed_benchmark_gives_no_steps_to_upload(client, similarity):
    assert "polyboard submit" in client.get(similarity.get_absolute_url()).text
    close(similarity)
    page = client.get(similarity.get_absolute_url()).text
    assert ("polyboard submit" in page, "still <a" in page) == (False, True)
    for address in ("/", f"/benchmarks/{PAIRS}/default/heb/", f"/compare/{PAIRS}/"):
        assert "Submit predictions" not in client.get(address).text


def test_a_close_that_is_moved_back_names_the_entries_that_came_after_it(
    console, similarity, participant, organiser
):
    entry = submit_pairs(participant, similarity, "Latecomer", 1)
    assert "Latecomer" not in set_dates(console, closes_at="2999-01-01T00:00")[0]
    assert "Latecomer" in set_dates(console, closes_at="2001-01-01T00:00")[0]
    similarity.refresh_from_db()
    for kind, late in [("hidden", [entry]), ("disqualified", [])]:
        moderation.sanction(by=organiser, submission=entry, kind=kind, reason="Late")
        assert schedule.late_entries(similarity) == late
    moderation.sanction(by=organiser, submission=entry, kind="hidden", reason="Late")
    similarity.revealed_at = similarity.closes_at
    assert schedule.late_entries(similarity) == []


@pytest.mark.parametrize("how", ["added", "entered"])
def test_a_late_run_is_shown_with_its_own_time(console, similarity, participant, how):
    entry = submit_pairs(participant, similarity, "Two steps", 1, check_only=how == "entered")
    on_time = datetime.fromisoformat("2001-01-01T00:00Z")
    Submission.objects.update(created_at=on_time)
    entry.uploads.update(arrived_at=on_time)
    if how == "added":
        uploads.add_files(
            by=participant, submission=entry, delivery=delivery(pairs_file(2), seed=2)
        )
    else:
        follow_ups.enter_check(by=participant, submission=entry)
    drain()
    listed, _ = set_dates(console, closes_at="2002-01-01T00:00")
    assert ("Two steps" in listed, "Jan 2001" in listed) == (True, False)
    page = console.get(reverse("console-submission", args=[entry.pk])).text
    assert page.count("After the close") == 1


def test_only_places_are_offered_as_time_zones(monkeypatch):
    listed = {"Asia/Jerusalem", "US/Eastern", "Etc/GMT+3", "build/etc/localtime", "Factory"}
    monkeypatch.setattr(schedule, "available_timezones", lambda: listed)
    assert list(schedule.time_zones.__wrapped__())[2:] == ["Asia/Jerusalem", "US/Eastern"]


def test_a_reveal_that_ends_while_its_page_is_drawn_is_shown(
    console, contest, participant, monkeypatch
):
    submit_pairs(participant, contest, "Final", 2)
    close(contest)
    finals.reveal(by=None, benchmark=contest)
    is_asked = schedule.reveal_is_asked

    def overtaken(benchmark):
        monkeypatch.undo()
        drain()
        return is_asked(benchmark)

    monkeypatch.setattr(schedule, "reveal_is_asked", overtaken)
    assert "It was revealed on" in console.get(reverse("console-competition", args=[PAIRS])).text
