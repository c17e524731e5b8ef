"""Until the reveal, changing a private label changes no byte that anyone else can get.

Two sites are built by the same steps, on the same clock and the same random ids. Nothing is
normalised: status, headers and body are compared as they are.
"""

import os
import random
from contextlib import contextmanager
from copy import deepcopy
from datetime import UTC, datetime, timedelta
from functools import cache

import pytest
from django.apps import apps
from django.core import mail
from django.core.cache import caches
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management.color import no_style
from django.db import connection, transaction
from django.test import Client
from django.urls import reverse
from django.utils import timezone

import scoring
from leaderboard.demo.generated import GeneratedTestSet
from leaderboard.domain.organising import benchmarks, finals
from leaderboard.domain.people import accounts
from leaderboard.domain.results import snapshots
from leaderboard.models import Benchmark, Snapshot, Submission, Team, Upload
from tests.support import crawling
from tests.support.builders import CLASSIFICATION, RANKING, SIMILARITY, drain, load_gold, make_user
from tests.support.files import zipped
from tests.support.organising import PAIRS, close

NEWS = """
slug = "news"
title = "News"
suspicious_score = 0.9
languages = [{ code = "fin", name = "Finnish" }, { code = "swh", name = "Swahili" }]
task = { kind = "ranking" }
"""
DATA = {"news": RANKING, "mevaker-extraction": CLASSIFICATION, PAIRS: SIMILARITY}
# The organisers' side, and what shows no benchmark's data.
ELSEWHERE = ("/admin/", "/console/", "/accounts/", "/static/", "/readyz", "/api/v1/^")
UNUSED = ("/benchmarks/xmind/", "/submit/xmind/", "/packs/xmind/")


class Clock(datetime):
    """Stands still, but for `tick`."""

    @classmethod
    def now(cls, tz=None):
        return cls.instant

    @classmethod
    def tick(cls):
        cls.instant += timedelta(minutes=1)


@contextmanager
def new_site(folder, settings, monkeypatch):
    Clock.instant = datetime(2040, 5, 1, 9, tzinfo=UTC)
    monkeypatch.setattr(timezone, "datetime", Clock)
    seeded = random.Random(0).randbytes
    monkeypatch.setattr(os, "urandom", seeded)
    monkeypatch.setattr(random, "_urandom", seeded)
    settings.MEDIA_ROOT, settings.MAIL_IS_CONFIGURED = folder, True
    mail.outbox.clear()
    for kept in caches.all():
        kept.clear()
    with transaction.atomic(), connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), apps.get_models()):
            cursor.execute(statement)
        yield
        transaction.set_rollback(True)


def gold_of(slug, data, folder, *, flipped):
    """The gold file, as it is or with every private label turned round."""
    benchmark, changed = Benchmark.objects.get(slug=slug), deepcopy(data)
    (folder / "plain.txt").write_bytes(data.gold())
    gold = scoring.load_gold(benchmark.definition.task, folder / "plain.txt")
    private = gold.with_private_share(0.5, benchmark.salt).shares[1].rows[data.item_of]
    changed.truth[private] = (1 - data.truth[private]).round(2)
    return (changed if flipped else data).gold()


@cache  # A zip holds the time at which it was made
def archive(slug, skill, system):
    tracks = Benchmark.objects.get(slug=slug).tracks.all()
    files = {
        f"{track.language}/seed{seed}.txt": DATA[slug].predictions(skill, system=system, seed=seed)
        for track in tracks
        for seed in (1, 2)
    }
    return zipped(files | {f"{tracks[0].language}/seed3": b"?"})


def entry(slug, skill, system):
    return SimpleUploadedFile("entry.zip", archive(slug, skill, system))


def client_of(user):
    token = accounts.issue_token(user=user, name="Mine")
    client = Client(headers={"Authorization": f"Token {token}"})
    client.force_login(user)
    return client


def hold_competitions(team, other, folder, *, flipped):
    """Uploads, a check, finals, a snapshot and corrected gold. Return the API's replies."""
    replies = []
    benchmarks.add(by=None, source=NEWS)
    for slug, data in DATA.items():
        benchmark = load_gold(slug, gold_of(slug, data, folder, flipped=flipped), private_share=0.5)
        # Good on one site's private share and far below chance on the other's, and the reverse.
        for system, (client, skill) in enumerate([(team, 4), (other, -2)]):
            Clock.tick()
            fields = {"benchmark": slug, "name": f"System {system}"}
            sent = client.post(
                "/api/v1/submissions/", fields | {"file": entry(slug, skill, system)}
            )
            assert sent.status_code == 202, sent.text
            drain()
            final = f"/api/v1/submissions/{sent.json()['id']}/final/"
            replies += [sent, team.post(final, {"final": True})]
    replies.append(
        team.post("/api/v1/submissions/", fields | {"file": entry(slug, 1, 5), "check_only": True})
    )
    Clock.tick()
    snapshots.freeze(by=None, benchmark=Benchmark.objects.get(slug="news"), title="So far")
    # Runs fit neither version's ids in turn, so that teams get that mail too.
    for data in (GeneratedTestSet("similarity", 140), SIMILARITY):
        load_gold(benchmark.slug, gold_of(benchmark.slug, data, folder, flipped=flipped))
    return {f"POST {n}": crawling.reply(each) for n, each in enumerate(replies)}


def every_address():
    """Each route, filled in with the rows of each benchmark, and asked for the private share."""
    found = []
    for slug in DATA:
        submissions = Submission.objects.filter(benchmark__slug=slug).order_by("created_at", "pk")
        values = {
            "slug": [slug],
            "setting": ["default"],
            "language": ["all", "fin"] if slug == "news" else ["heb"],
            "uuid": [each.pk for each in (*submissions, *Snapshot.objects.all())],
            "int": [Team.objects.earliest("pk").pk],
            "file_id": [Upload.objects.filter(submission=submissions[0]).get().pk],
        }
        values[""] = values["uuid"]
        for route in crawling.routes():
            if not route.startswith(ELSEWHERE):
                found += crawling.addresses(route, values)
        found += [f"/compare/{slug}/?a={submissions[0].pk}&b={submissions[1].pk}"]
    shows_scores = [
        a for a in found if "benchmarks/" in a or "compare/" in a or "/submissions/" in a
    ]
    exports = [f"{a}?format=csv" for a in found if a.startswith("/api/v1/benchmarks/")]
    return [*found, *exports, *(f"{a}{'?&'['?' in a]}share=private" for a in shows_scores)]


def observe(folder, settings, monkeypatch, *, flipped):
    """What others can get before the reveal, and the private tables after it."""
    folder.mkdir()
    with new_site(folder, settings, monkeypatch):
        team, other = client_of(make_user("team")), client_of(make_user("other"))
        seen = hold_competitions(team, other, folder, flipped=flipped)
        for who, client in {"visitor": Client(), "team": team}.items():
            replies = crawling.crawl(client, every_address(), avoid=ELSEWHERE + UNUSED)
            seen |= {f"{who} {address}": each for address, each in replies.items()}
        seen |= {f"mail {n}": (200, m.to, m.subject + m.body) for n, m in enumerate(mail.outbox)}
        revealed = []
        for benchmark in Benchmark.objects.filter(slug__in=DATA):
            close(benchmark)
            Clock.tick()
            finals.reveal(by=None, benchmark=benchmark)
            drain()
            address = reverse("api-table", args=[benchmark.slug, "default", "all"])
            revealed.append(Client().get(address, {"share": "private"}).json()["results"])
    return seen, revealed


@pytest.mark.slow
def test_two_sites_that_differ_in_private_labels_look_the_same(db, tmp_path, settings, monkeypatch):
    (first, first_revealed), (second, second_revealed) = (
        observe(tmp_path / str(flipped), settings, monkeypatch, flipped=flipped)
        for flipped in (False, True)
    )
    assert list(first) == list(second)
    assert [address for address in first if first[address] != second[address]] == []

    # The comparison had something to see: the sites do differ, and the replies hold results.
    for ours, theirs in zip(first_revealed, second_revealed, strict=True):
        assert [row["name"] for row in ours] == ["System 0", "System 1"]
        assert [row["name"] for row in theirs] == ["System 1", "System 0"]
    answered = " ".join(address for address, (status, *_) in first.items() if status == 200)
    for part in (
        *("team /my/submissions/", "/sample/", "/files/", "/snapshots/", "badge.svg", "&b="),
        *("format=csv", "format=latex", "format=bibtex", "team /api/v1/submissions/", "mail 7"),
    ):
        assert part in answered
    assert max(status for status, *_ in first.values()) < 500
