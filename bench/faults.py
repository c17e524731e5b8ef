"""Runs under random kills, embedded and on the services: `python -m bench.faults`.

Entries of generated files arrive while the web server, the workers, beat, the scoring children
and the services are killed at random. Afterwards each acknowledged run must have its one result.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from tempfile import TemporaryDirectory

import click

from bench import report
from tests.support.chaos import under_random_kills
from tests.support.contest import Audit
from tests.support.services import S3, PostgreSQL, Redis, Service
from tests.support.sites import Site
from tests.support.stacks import Embedded, OnServices

ENTRANTS = 5


@contextmanager
def embedded(site: Site) -> Iterator[tuple[Embedded, list[Service]]]:
    yield Embedded(site, entrants=ENTRANTS), []


@contextmanager
def services(site: Site) -> Iterator[tuple[Embedded, list[Service]]]:
    with PostgreSQL() as postgres, Redis() as redis, S3() as s3:
        site.environment |= {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
        site.environment |= s3.new_bucket()
        yield OnServices(site, workers=2, entrants=ENTRANTS), [postgres, redis]


MODES = {"embedded": embedded, "services": services}


@click.command()
@click.argument("modes", nargs=-1, type=click.Choice(list(MODES)))
@click.option("--runs", default=1000, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(modes: tuple[str, ...], runs: int, seed: int) -> None:
    """The target is 0 in each column after `runs`."""
    report.head("mode", "kills", "attempts cut short", "seconds to finish", *asdict(Audit()))
    for mode in modes or MODES:
        with TemporaryDirectory() as folder, Site(folder) as site, MODES[mode](site) as parts:
            storm = under_random_kills(*parts, runs=runs, seed=seed)
            site.stop()
        kills = ", ".join(f"{name} {count}" for name, count in sorted(storm.kills.items()))
        counts = asdict(storm.audit).values()
        report.row(mode, kills, storm.cut_short, round(storm.aftermath), *counts)
        report.require(f"{mode}: one result for each run", storm.audit == Audit(runs=runs))
    report.end()


if __name__ == "__main__":
    main()
