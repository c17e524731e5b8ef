"""The speed of a ranking page, against a trivial view on the same server.

Two sites hold generated full xMIND entries, 100 and by default 1,000. Each is served by
`polyboard serve` on loopback. The things that are compared take turns, and medians are reported.
"""

import os
import re
import select
import shutil
import socket
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

import click
import httpx
import numpy as np

from bench import report
from leaderboard.cli.site import open_site
from tests.support.sites import ROOT, Site
from tests.support.xmind import SWAHILI

FEW = 100
CONNECTIONS = 4
ROUND_SECONDS = 1.0
ROUNDS = 7
UNCACHED_ROUNDS = 41


@click.command()
@click.option("--submissions", type=click.IntRange(FEW), default=1000, show_default=True)
def main(submissions: int) -> None:
    settings = {"DJANGO_SETTINGS_MODULE": "bench.trivial_site", "PYTHONPATH": str(ROOT)}
    with (
        tempfile.TemporaryDirectory() as scratch,
        Site(Path(scratch, "small"), **settings) as small,
        Site(Path(scratch, "large"), **settings) as large,
    ):
        seconds = _build(small.data, large.data, submissions)
        ports = [site.start("--no-worker").port for site in (small, large)]
        click.echo(f"{submissions:,} generated submissions, {submissions * 168:,} runs.\n")
        report.measures()
        _report_throughput(ports[1])
        _report_growth(*ports)
        for name, taken in seconds.items():
            report.measure(f"{name}, s", taken)
    report.end()


def _build(small: Path, large: Path, submissions: int) -> dict[str, float]:
    """Make both sites' data. Return the seconds that standings take on the large one."""
    for name in ("DATABASE_URL", "REDIS_URL"):
        os.environ.pop(name, None)
    os.environ["POLYBOARD_DATA"] = str(large)
    open_site(expected=False)
    from django.db import connection, transaction

    from leaderboard.domain.results import standings
    from leaderboard.models import Benchmark, Standing
    from tests.support import generated_entries

    benchmark = Benchmark.objects.get(slug="xmind")
    test_set = benchmark.test_sets.create(version=1, scorer_version=1, generated=True)
    benchmark.tracks.update(test_set=test_set)
    random = np.random.default_rng(0)
    seconds: dict[str, float] = {}
    for size in (FEW, submissions):
        generated_entries.add_full_entries(benchmark, size, random)
        with _timed(seconds, "Rebuilding every table: computing"):
            plan = standings.plan_rebuild(benchmark)
        with _timed(seconds, "Rebuilding every table: storing"), transaction.atomic():
            standings.store(plan)
        connection.close()
        if not small.exists():
            shutil.copytree(large, small)
    leader = Standing.objects.all()[0].submission
    with _timed(seconds, "Refreshing the standings of one leading entry"):
        standings.store(standings.plan_refresh(leader))
    return seconds


@contextmanager
def _timed(seconds: dict[str, float], name: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    seconds[name] = time.perf_counter() - started


def _report_throughput(port: int) -> None:
    etag = httpx.get(f"http://127.0.0.1:{port}{SWAHILI}", trust_env=False, timeout=60).headers[
        "ETag"
    ]
    loads = {
        "trivial": partial(_rate, port, "/trivial/", "", 200),
        "Ranking page, gzip": partial(_rate, port, SWAHILI, "Accept-Encoding: gzip\r\n", 200),
        "Ranking page, uncompressed": partial(_rate, port, SWAHILI, "", 200),
        "Repeat, answered 304": partial(_rate, port, SWAHILI, f"If-None-Match: {etag}\r\n", 304),
    }
    rates = _in_turns(loads, ROUNDS)
    trivial = rates.pop("trivial")
    for name, rate in rates.items():
        source = f"{rate:,.0f} against {trivial:,.0f} a second"
        report.measure(f"{name} ÷ a trivial view", rate / trivial, source, least=0.5)


def _report_growth(small: int, large: int) -> None:
    fresh = count()  # An address that is new each time misses the cache
    with httpx.Client(trust_env=False, timeout=60) as client:

        def milliseconds(port: int, query: str) -> float:
            reply = client.get(f"http://127.0.0.1:{port}{SWAHILI}?{query}&fresh={next(fresh)}")
            return reply.raise_for_status().elapsed.total_seconds() * 1000

        for name, query in {
            "Uncached": "",
            "Uncached, searched and sorted": "q=gen&sort=-mrr",
        }.items():
            sites = {"small": small, "large": large}
            requests = {size: partial(milliseconds, port, query) for size, port in sites.items()}
            few, many = _in_turns(requests, UNCACHED_ROUNDS).values()
            source = f"{many:.0f} against {few:.0f} ms"
            report.measure(f"{name} ÷ at {FEW} submissions", many / few, source, most=1.5)


def _in_turns(measures: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    results = [[measure() for measure in measures.values()] for _ in range(rounds)]
    return dict(zip(measures, map(median, zip(*results, strict=True)), strict=True))


def _rate(port: int, path: str, headers: str, status: int) -> float:
    """Requests a second. Bare sockets, since an HTTP client would cost as much as the server."""
    request = f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\n{headers}\r\n".encode()

    def ask(connection: socket.socket | None = None) -> socket.socket:
        connection = connection or socket.create_connection(("127.0.0.1", port), timeout=60)
        connection.sendall(request)
        return connection

    waiting, answered, started = {ask() for _ in range(CONNECTIONS)}, 0, time.perf_counter()
    while waiting:
        ready, _, _ = select.select(waiting, [], [], 60)
        if not ready:
            raise click.ClickException(f"{path} was not answered within a minute.")
        for connection in ready:
            waiting.remove(connection)
            stays_open, answered = _read_reply(connection, status), answered + 1
            goes_on = time.perf_counter() - started < ROUND_SECONDS
            if not (stays_open and goes_on):
                connection.close()
            if goes_on:
                waiting.add(ask(connection if stays_open else None))
    return answered / (time.perf_counter() - started)


def _read_reply(connection: socket.socket, status: int) -> bool:
    """Read one whole reply, and say whether its connection stays open."""
    with connection.makefile("rb") as stream:
        head = b"".join(iter(lambda: stream.readline().strip(b"\r\n").lower(), b""))
        if not head.startswith(b"http/1.1 %d" % status):
            raise click.ClickException(f"Expected {status}, and got {head[:40]!r}.")
        length = re.search(rb"content-length: (\d+)", head)
        stream.read(int(length[1]) if length else 0)
    return b"connection: close" not in head


if __name__ == "__main__":
    main()
