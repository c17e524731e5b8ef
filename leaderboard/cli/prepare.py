import shlex
from pathlib import Path
from typing import Any

import click

from leaderboard.cli.kit_options import Choices, as_click, out_option, steps
from scoring.errors import counted
from scoring.kits import layout
from scoring.kits.building import Prepared, prepare
from scoring.kits.catalogue import KITS
from scoring.kits.kit import Kit


def _subcommand(kit: Kit) -> click.Command:
    def run(out: Path, **options: Any) -> None:
        with steps() as progress:
            prepared = prepare(kit, out, options, progress)
        _report(prepared, out)

    out = out_option("Where to write public/ (the input pack) and private/ (the gold).")
    options: list[click.Parameter] = [*map(as_click, kit.options), out]
    return click.Command(kit.benchmark, callback=run, params=options, help=kit.help)


def _report(prepared: Prepared, out: Path) -> None:
    manifest = prepared.manifest
    for note in prepared.notes:
        click.echo(f"Warning: {note}", err=True)
    sizes = [counted(manifest.items, "test item")]
    if training := manifest.files.get(layout.TRAIN):
        sizes.append(counted(training.lines, "training item"))
    sizes.append(counted(len(manifest.tracks), "track"))
    click.echo(f"Input pack: {out / layout.PUBLIC} ({', '.join(sizes)})")
    click.echo(f"Checksum: {manifest.checksum}")
    if prepared.gold is None:
        click.echo("The source has no test labels, so there is no gold.")
        return
    click.echo(f"Gold: {prepared.gold}. Keep it private. To make it a site's test set:")
    words = ["polyboard", "import-gold", manifest.benchmark, str(prepared.gold)]
    words += [word for code in prepared.only_languages for word in ("--language", code)]
    words += ["--range", *map(str, prepared.range)] if prepared.range else []
    click.echo(f"  {shlex.join(words)}\nAdd --labels public if anyone can get the source's labels.")


command = Choices(
    commands=[_subcommand(kit) for kit in KITS.values()],
    help="Build a benchmark's input pack and gold from its data set.",
)
