from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import click

from leaderboard.cli.site import open_site
from scoring.benchmarks import read_source
from scoring.benchmarks.definition import Definition, parse_definition
from scoring.errors import counted


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--organiser", "names", multiple=True, metavar="NAME", help="Appoint this account to it."
)
def command(file: Path, names: tuple[str, ...]) -> None:
    """Add a benchmark from its TOML definition, or update the one with that slug."""
    with file.open("rb") as opened:
        source = read_source(opened)
    definition = parse_definition(source)
    open_site()
    from django.db import transaction

    from leaderboard.domain.organising import benchmarks
    from leaderboard.domain.people import accounts, roles
    from leaderboard.jobs import runner
    from leaderboard.models import Benchmark, Job

    caution = ""
    with transaction.atomic():
        if known := Benchmark.objects.filter(slug=definition.slug).first():
            caution = benchmarks.caution(known, definition)
            benchmark = benchmarks.update(by=None, benchmark=known, source=source)
        else:
            benchmark = benchmarks.add(by=None, source=source)
        for user in map(accounts.find, names):
            if user not in benchmark.organisers.all():
                roles.appoint(by=None, benchmark=benchmark, user=user)
    runner.see_through(benchmark.jobs.filter(kind=Job.Kind.REBUILD))
    tracks = counted(len(definition.tracks), "track")
    click.echo(f"{'Updated' if known else 'Added'} {benchmark.slug}, with {tracks}.")
    if caution:
        click.echo(f"Warning: {caution}", err=True)
    lacking = benchmark.tracks.filter(test_set=None).values_list("setting", "language")
    for options in _narrowings(definition, set(lacking)):
        click.echo(f"Load its gold with: polyboard import-gold {benchmark.slug} FILE{options}")
    if len(lacking) == len(definition.tracks) > 1:
        click.echo("That serves every track, unless --language or --setting narrows it.")


def _narrowings(definition: Definition, tracks: set[tuple[str, str]]) -> Iterator[str]:
    """Options that reach these tracks, and replace the gold of no other."""
    if len(tracks) == len(definition.tracks):
        yield ""
        return
    settings = defaultdict(list)
    for setting in definition.settings:
        if codes := tuple(sorted(code for slug, code in tracks if slug == setting.slug)):
            settings[codes].append(setting.slug)
    for codes, slugs in settings.items():
        languages = [f" --language {code}" for code in codes]
        narrowed = [f" --setting {slug}" for slug in slugs]
        yield "".join(
            languages * (len(codes) < len(definition.languages))
            + narrowed * (len(slugs) < len(definition.settings))
        )
