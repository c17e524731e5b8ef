from datetime import timedelta

from django.db.models import F
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from leaderboard.domain.organising import finals
from leaderboard.models import Benchmark, Score
from tests.support.boards import enter, open_board, text, tracks
from tests.support.builders import RANKING, drain, load_gold
from tests.support.xmind import OVERVIEW, SWAHILI


def finalist(board, name, public, private):
    entry = enter(board, name, tracks(public), team=name)
    scores = list(Score.objects.filter(run__submission=entry))
    for score in scores:
        score.pk, score.private = None, True
        score.metrics["auc"] += private - public
    Score.objects.bulk_create(scores)
    return entry


def test_the_reveal_opens_the_private_tables_with_each_move(client, owner):
    board = open_board("xmind", private_share=0.5)
    a, b = finalist(board, "Overfit", 0.7, 0.5123), finalist(board, "Sound", 0.6, 0.6456)
    addresses = [f"{each}?share=private" for each in (SWAHILI, OVERVIEW, b.get_absolute_url())]
    addresses += [
        f"{b.get_absolute_url()}badge.svg?share=private",
        f"/api/v1{SWAHILI}?share=private",
        f"/compare/xmind/?a={a.pk}&b={b.pk}&share=private",
    ]
    assert not [address for address in addresses if "0.6456" in client.get(address).text]

    organiser, in_console = Client(), reverse("console-submission", args=[b.pk])
    organiser.force_login(owner)
    assert "0.6456" not in organiser.get(in_console).text

    Benchmark.objects.update(closes_at=timezone.now() - timedelta(days=1))
    finals.reveal(by=None, benchmark=board)
    drain()
    assert "0.6456" in organiser.get(in_console).text
    assert all("0.6456" in client.get(address).text for address in addresses)
    for address in (addresses[0], addresses[1], addresses[-1]):
        assert f'href="{addresses[2]}"' in client.get(address).text
    page = text(client.get(addresses[0]))
    assert "▲ 1 was 2 Sound" in page
    assert "▼ 1 was 1 Overfit" in page
    assert "0.6456" not in client.get(SWAHILI).text
    assert "On the public share" in client.get(SWAHILI).text
    assert "Final ranking revealed" in text(client.get("/"))
    for front in ("/", board.get_absolute_url()):
        assert f'href="{addresses[1]}"' in client.get(front).text
        assert f'href="{OVERVIEW}"' not in client.get(front).text

    client.force_login(owner)
    assert f'href="{addresses[2]}"' in client.get(f"/my/submissions/{b.pk}/").text


def test_final_scores_are_compared_among_finals_alone(client, db):
    board = open_board("xmind", private_share=0.5)
    for score in (0.55, 0.6, 0.65):
        enter(board, "Earlier" if score < 0.6 else "Later", tracks(score), team="Overfit")
    finalist(board, "Overfit", 0.7, 0.5), finalist(board, "Sound", 0.6, 0.6)
    assert "Earlier" in client.get("/compare/xmind/?share=private").text
    Benchmark.objects.update(closes_at=timezone.now() - timedelta(days=1))
    finals.reveal(by=None, benchmark=board)
    drain()
    page = client.get("/compare/xmind/?share=private&metric=mrr").text
    assert ("Sound" in page, "Earlier" in page) == (True, False)
    assert '<a href="?metric=mrr">compared on the public share' in page


def test_a_table_without_a_private_share_announces_no_final_ranking(client, db):
    load_gold("xmind", RANKING.gold(), private_share=0.5)
    load_gold("xmind", RANKING.gold(), private_share=0, languages=["fin"])

    def said(words):
        return [words in client.get(f"{OVERVIEW}{x}/").text for x in ("swh", "fin", "all")]

    assert said("is revealed at the end") == [True, False, False]
    Benchmark.objects.update(revealed_at=timezone.now(), revision=F("revision") + 1)
    assert said("The final ranking is out") == [True, False, False]


def test_without_a_final_ranking_the_front_pages_show_the_public_leaders(client, db):
    board = open_board("xmind")
    for name, score in (("First", 0.7), ("Second", 0.6)):
        enter(board, name, tracks(score), team=name)
    Benchmark.objects.update(revealed_at=timezone.now(), closes_at=timezone.now())
    for address in ("/", board.get_absolute_url(), SWAHILI):
        page = text(client.get(address))
        assert ("0.7000" in page, "On the public share" in page) == (True, False)
        assert "Final ranking revealed" not in page
