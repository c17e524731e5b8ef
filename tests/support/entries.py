"""Generated entries, as participants send them."""

import io

from django.test import Client

from leaderboard.domain.people import accounts
from leaderboard.models import Benchmark
from tests.support.builders import RANKING, grid
from tests.support.xmind import LANGUAGES, SETTINGS, ZERO_SHOT

SWH, FIN = f"{ZERO_SHOT}/swh/seed1.txt", f"{ZERO_SHOT}/fin/seed1.txt"
GOOD, OTHER = RANKING.predictions(1), RANKING.predictions(1, system=1)
CUT_SHORT = b"".join(GOOD.splitlines(keepends=True)[:100])


def from_zero(ranks):
    """The same ranks counted from 0, which could as well be an order."""
    rows = (line.split() for line in ranks.decode().splitlines())
    lowered = ((item, [int(n) - 1 for n in row[1:-1].split(",")]) for item, row in rows)
    return "".join(f"{item} {row}\n" for item, row in lowered).encode()


def full_entry():
    return grid(1, languages=LANGUAGES, settings=SETTINGS, seeds=(1, 2, 3))


def as_fields(files):
    """The `file` and `path` fields of a request."""
    return {"file": [io.BytesIO(data) for data in files.values()], "path": list(files)}


def api_client(user):
    token = accounts.issue_token(user=user, name="Test")
    return Client(headers={"Authorization": f"Token {token}"}, enforce_csrf_checks=True)


def with_quota(benchmark, **quota):
    lines = "".join(f"{name} = {value}\n" for name, value in quota.items())
    Benchmark.objects.filter(pk=benchmark.pk).update(source=f"{benchmark.source}\n[quota]\n{lines}")
    return Benchmark.objects.get(pk=benchmark.pk)


def mine(site, name):
    with site.client(site.token) as client:
        return [
            s for s in client.get("/api/v1/submissions/").json()["results"] if s["name"] == name
        ]
