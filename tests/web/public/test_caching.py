import gzip
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.http import HttpResponse
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from leaderboard import page_cache
from leaderboard.domain.people import teams
from leaderboard.models import Benchmark
from tests.support import builders
from tests.support.boards import enter, text, tracks
from tests.support.xmind import OVERVIEW, SWAHILI, SWAHILI_JSON


def queries(client, address):
    with CaptureQueriesContext(connection) as captured:
        assert client.get(address).status_code == 200
    return len(captured)


def test_a_repeat_takes_one_query_and_is_answered_304(client, board):
    enter(board, "A", 0.6)
    etag = client.get(SWAHILI)["ETag"]
    assert queries(client, SWAHILI) == 1
    repeat = client.get(SWAHILI, headers={"If-None-Match": etag})
    assert (repeat.status_code, repeat.content, repeat["ETag"]) == (304, b"", etag)


def test_a_new_score_shows_at_once(client, ranking, participant):
    addresses = [
        "/",
        "/benchmarks/xmind/",
        OVERVIEW,
        SWAHILI,
        f"{SWAHILI}?format=csv",
        SWAHILI_JSON,
    ]
    etags = {address: client.get(address)["ETag"] for address in addresses}
    builders.submit(participant, ranking, builders.grid(1), name="Newcomer")
    for address, etag in etags.items():
        assert "Newcomer" in text(client.get(address, headers={"If-None-Match": etag}))


def test_a_renamed_team_shows_at_once(client, board, participant):
    team = teams.create(by=participant, name="Before")
    enter(board, "A", 0.6, team=team)
    assert "Before" in text(client.get(SWAHILI))
    teams.rename(by=participant, team=team, name="Afterwards")
    assert "Afterwards" in text(client.get(SWAHILI))


def test_a_page_is_not_kept_past_a_deadline(client, board, monkeypatch):
    closes = timezone.now() + timedelta(minutes=5)
    Benchmark.objects.update(closes_at=closes)
    assert "Closes" in text(client.get(SWAHILI))
    monkeypatch.setattr(timezone, "now", lambda: closes + timedelta(seconds=1))
    monkeypatch.setattr(time, "time", lambda: closes.timestamp() + 1)
    assert "Closed" in text(client.get(SWAHILI))


def test_a_users_page_and_a_visitors_are_never_swapped(client, board, participant):
    entry = enter(
        board, "Unreleased", 0.6, team=teams.personal_team(participant), visibility="private"
    )
    assert "Log in" in text(client.get(SWAHILI))
    client.force_login(participant)
    assert "My submissions" in text(client.get(SWAHILI))
    own = client.get(entry.get_absolute_url())
    assert "Unreleased" in text(own)
    assert "private" in own["Cache-Control"]
    client.cookies.clear()
    assert "My submissions" not in text(client.get(SWAHILI))
    assert client.get(entry.get_absolute_url()).status_code == 404


def test_a_message_is_shown_once_and_never_kept(client, board, participant):
    client.get("/")
    client.force_login(participant)
    assert "signed out" in text(client.post("/accounts/logout/", follow=True)).replace(
        "logged", "signed"
    )
    assert "You have" not in text(client.get("/"))


def test_a_page_is_compressed_for_those_who_ask(client, board):
    zipped = client.get(SWAHILI, headers={"Accept-Encoding": "gzip, br"})
    assert gzip.decompress(zipped.content) == client.get(SWAHILI).content


@pytest.mark.parametrize(
    "address", ["/", OVERVIEW, SWAHILI, f"{SWAHILI}?q=a&best=1&sort=-mrr", SWAHILI_JSON]
)
def test_an_uncached_page_takes_a_fixed_number_of_queries(client, board, address):
    enter(board, "A", tracks(0.6))
    few = queries(client, address)
    for number in range(6):
        enter(board, f"A{number}", tracks(0.5 + number / 100), team=f"Team {number}")
    assert queries(client, address) == few
    assert few <= (40 if address == "/" else 12)


def test_readers_who_miss_together_share_one_rendering(rf, monkeypatch):
    readers, renderings = 4, []
    all_have_asked, asked = threading.Barrier(readers), threading.local()

    def revisions():
        if not hasattr(asked, "once"):
            asked.once = all_have_asked.wait(30)
        return [(1, time.monotonic_ns())]  # Scores never stop arriving

    def render():
        renderings.append(1)
        return HttpResponse(f"Rendering {len(renderings)}")

    def read(_):
        request = rf.get("/", **{"polyboard.arrived_at": timezone.now()})
        return page_cache.serve(request, render).content

    monkeypatch.setattr(page_cache, "_revisions", revisions)
    monkeypatch.setattr(page_cache, "_seconds_to_keep", lambda: 60)
    with ThreadPoolExecutor(readers) as pool:
        pages = set(pool.map(read, range(readers)))
        later = pool.submit(read, 0).result()

    assert (pages, later) == ({b"Rendering 1"}, b"Rendering 2")


@pytest.mark.parametrize("address", [SWAHILI, SWAHILI_JSON])
def test_a_reader_who_waited_for_a_thread_gets_all_that_preceded_their_arrival(
    client, board, address
):
    client.get(address)
    enter(board, "Earlier", 0.6)
    waiting = {"polyboard.arrived_at": timezone.now()}
    assert "Earlier" in client.get(address, **waiting).text
    enter(board, "Later", 0.7)
    assert "Later" not in client.get(address, **waiting).text, "it needs no second rendering"
    assert "Later" in client.get(address).text
