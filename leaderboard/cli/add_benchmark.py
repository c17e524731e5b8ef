from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from leaderboard.cli import asking
from leaderboard.cli.site import open_site
from scoring.benchmarks import read_source
from scoring.benchmarks.definition import Definition, parse_definition
from scoring.errors import Refusal, counted

if TYPE_CHECKING:
    from leaderboard.models import Benchmark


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

    known = Benchmark.objects.filter(slug=definition.slug).first()
    users = [accounts.find(name) for name in names]
    if known and known.source != source:
        _confirm(known, definition)
    if known:
        _ask([roles.appointment_warning(known, user) for user in users], "Appoint all the same?")
    with transaction.atomic():
        if known:
            benchmark = benchmarks.update(by=None, benchmark=known, source=source)
        else:
            benchmark = benchmarks.add(by=None, source=source)
        for user in users:
            if user not in benchmark.organisers.all():
                roles.appoint(by=None, benchmark=benchmark, user=user)
    runner.see_through(benchmark.jobs.filter(kind=Job.Kind.REBUILD))
    tracks = counted(len(definition.tracks), "track")
    click.echo(f"{'Updated' if known else 'Added'} {benchmark.slug}, with {tracks}.")
    if names:
        click.echo(f"It is organised by {', '.join(map(str, benchmark.organisers.all()))}.")
    if known and known.source != source:
        changed = benchmarks.changes(known, definition)
        click.echo(f"Changed: {changed}. The console's log keeps the earlier text.")
    _suggest_imports(benchmark)


def _suggest_imports(benchmark: "Benchmark") -> None:
    definition = benchmark.definition
    lacking = benchmark.tracks.filter(test_set=None).values_list("setting", "language")
    for options in _narrowings(definition, set(lacking)):
        click.echo(f"Load its gold with: polyboard import-gold {benchmark.slug} FILE{options}")
    if len(lacking) == len(definition.tracks) > 1:
        click.echo("That serves every track, unless --language or --setting narrows it.")


def _confirm(known: "Benchmark", new: Definition) -> None:
    from leaderboard.domain.organising import benchmarks

    warnings = benchmarks.cautions(known, new)
    if editor := benchmarks.saved_in_console_by(known):
        warnings.append(f"This replaces the text that {editor} saved in the console.")
    if (new.title, new.task.kind) != (known.definition.title, known.definition.task.kind):
        warnings.append(
            f"This turns {known}, a {known.definition.task.kind} task, into {new.title}, a "
            f"{new.task.kind} task. A new benchmark needs a slug of its own."
        )
    _ask(warnings, f"Replace the definition of {known}?")


def _ask(warnings: list[str], question: str) -> None:
    for warning in filter(None, warnings):
        click.echo(f"Warning: {warning}", err=True)
    if any(warnings) and asking.is_declined(question):
        raise Refusal("You declined. Nothing changed.")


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
