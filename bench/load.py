"""Deadline night on loopback, and one worker against two: `python -m bench.load [PART ...]`.

Each uploader sends an entry of one generated file, follows it to its result, and sends the next.
Each reader opens a ranking, as a page or as JSON, and thinks for about two seconds.
"""

import random
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import count
from tempfile import TemporaryDirectory

import click
import httpx

from bench import report
from tests.support.contest import Audit, Contest
from tests.support.services import PostgreSQL, Redis
from tests.support.sites import Site, wait_for
from tests.support.stacks import Embedded, OnServices
from tests.support.xmind import SWAHILI, SWAHILI_JSON

THINKING_SECONDS = 2


@contextmanager
def stack_of(mode: str, *, workers: int, **contest: int) -> Iterator[Embedded]:
    with TemporaryDirectory() as folder:
        if mode == "embedded":
            with Site(folder) as site:
                yield Embedded(site, **contest)
            return
        with PostgreSQL() as postgres, Redis() as redis:
            urls = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
            with Site(folder, **urls) as site:
                yield OnServices(site, workers=workers, **contest)


class Crowd:
    def __init__(self, contest: Contest, seconds: int) -> None:
        self.contest = contest
        self.end = time.monotonic() + seconds
        self.times: dict[str, list[float]] = defaultdict(list)
        self.errors: list[str] = []

    def upload(self, entrant: int) -> None:
        with self.contest.site.client(self.contest.tokens[entrant]) as client:
            for number in count():
                if (started := time.monotonic()) > self.end:
                    return
                post = partial(self.contest.post, f"Entry {entrant}-{number}", entrant=entrant)
                if accepted := self._timed("upload", post):
                    follow = partial(client.get, accepted.headers["Location"])
                    if self._follow(follow):
                        self.times["result"].append(time.monotonic() - started)

    def read(self, reader: int) -> None:
        dice = random.Random(reader)
        with self.contest.site.client() as client:
            time.sleep(dice.uniform(0, THINKING_SECONDS))
            while time.monotonic() < self.end:
                self._timed(
                    "read",
                    partial(client.get, dice.choice([SWAHILI, SWAHILI, SWAHILI, SWAHILI_JSON])),
                )
                time.sleep(THINKING_SECONDS * dice.uniform(0.5, 1.5))

    def _follow(self, ask: Callable[[], httpx.Response]) -> bool:
        while time.monotonic() < self.end:
            time.sleep(THINKING_SECONDS)
            if (reply := self._timed("poll", ask)) and reply.json()["status"] == "scored":
                return True
        return False

    def _timed(self, kind: str, request: Callable[[], httpx.Response]) -> httpx.Response | None:
        started = time.monotonic()
        try:
            response = request().raise_for_status()
        except httpx.HTTPError as error:
            self.errors.append(f"{kind}: {error!r}")
            return None
        self.times[kind].append(time.monotonic() - started)
        return response


def crowd(mode: str, uploaders: int, readers: int, seconds: int) -> bool:
    with stack_of(mode, workers=2, entrants=uploaders, impressions=2000) as stack:
        stack.start()
        wait_for(stack.children)
        people = Crowd(stack.contest, seconds)
        with ThreadPoolExecutor(uploaders + readers) as pool:
            everyone = [pool.submit(people.upload, number) for number in range(uploaders)]
            everyone += [pool.submit(people.read, number) for number in range(readers)]
        for person in everyone:
            person.result()
        stack.contest.wait_until_ranked(600)
        audit = stack.contest.audit()
    spreads = [_spread(people.times[kind]) for kind in ("read", "upload", "result")]
    faulty = sum(vars(audit).values()) - audit.runs
    report.row(mode, len(people.times["read"]), audit.runs, *spreads, len(people.errors), faulty)
    for error in people.errors[:5]:
        print(error, file=sys.stderr)
    return not people.errors and audit == Audit(runs=audit.runs) and audit.runs > 0


def runs_per_minute(workers: int, entries: int, impressions: int) -> float:
    """On a full queue, between the first and the last result of workers that are warm."""
    with stack_of("services", workers=workers, impressions=impressions) as stack:
        stack.start()
        wait_for(lambda: len(stack.children()) == workers)
        stack.contest.send("Warm-up", runs=2 * workers)
        stack.contest.wait_until_ranked()
        held = stack.children()
        for child in held:
            child.suspend()
        for number in range(entries):
            stack.contest.send(f"Entry {number}", runs=10)
        for child in held:
            child.resume()
        started = time.monotonic()
        wait_for(lambda: _runs_done(stack.contest) == 2 * workers + 10 * entries, 600)
        return 60 * 10 * entries / (time.monotonic() - started)


def _runs_done(contest: Contest) -> int:
    return sum(line["kind"] == "score" for line in contest.log_lines("job done"))


def _spread(times: list[float]) -> str:
    if len(times) < 2:
        return "too few"
    return f"{statistics.median(times):.2f} / {statistics.quantiles(times, n=20)[-1]:.2f}"


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(["embedded", "services", "workers"]))
@click.option("--uploaders", default=50, show_default=True)
@click.option("--readers", default=200, show_default=True)
@click.option("--seconds", type=click.IntRange(1, 600), default=60, show_default=True)
@click.option("--entries", default=10, show_default=True, help="Of ten runs, for the workers.")
@click.option("--impressions", default=70_000, show_default=True, help="For the workers.")
def main(
    parts: tuple[str, ...],
    uploaders: int,
    readers: int,
    seconds: int,
    entries: int,
    impressions: int,
) -> None:
    """The targets are no error and no faulty run. Times are seconds: median / 95th percentile."""
    parts = parts or ("embedded", "services", "workers")
    if modes := [part for part in parts if part != "workers"]:
        report.head("mode", "reads", "uploads", "read", "upload", "result", "errors", "faulty runs")
        for mode in modes:
            passed = crowd(mode, uploaders, readers, seconds)
            report.require(f"{mode}: no error and no faulty run", passed)
        print()
    if "workers" in parts:
        report.head("workers", f"runs a minute, of {impressions:,} impressions", "against one")
        rates = {workers: runs_per_minute(workers, entries, impressions) for workers in (1, 2)}
        for workers, rate in rates.items():
            report.row(workers, round(rate), f"{rate / rates[1]:.2f}")
    report.end()


if __name__ == "__main__":
    main()
