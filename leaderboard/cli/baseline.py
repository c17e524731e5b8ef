import shlex
from pathlib import Path
from typing import Any

import click

from leaderboard.cli.kit_options import Choices, as_click, out_option, steps
from scoring.errors import counted
from scoring.kits import Pack, open_pack
from scoring.kits.building import run_baseline
from scoring.kits.catalogue import KITS
from scoring.kits.kit import Kit, Method, Option

_PACK = Option("pack", "The input pack: the public/ folder of prepare.", Path, required=True)


def _subcommand(kit: Kit, method: Method) -> click.Command:
    def run(pack: Path, out: Path, **options: Any) -> None:
        opened = open_pack(pack)
        with steps() as progress:
            files = run_baseline(kit, method, opened, out, options, progress)
        click.echo(f"Wrote {counted(len(files), 'file')} to {out}.")
        click.echo("Send the entry with this command, and mark it as a baseline in the console:")
        click.echo(f"  {_submit_command(method, opened, out)}")

    out = out_option("Where to write the entry.")
    options: list[click.Parameter] = [*map(as_click, (_PACK, *method.options)), out]
    return click.Command(method.name, callback=run, params=options, help=method.help)


def _submit_command(method: Method, pack: Pack, out: Path) -> str:
    words = ["polyboard", "submit", pack.benchmark, str(out), "--name", f"{method.name} baseline"]
    words += ["--deterministic"] * method.deterministic
    for key, value in method.declares(pack).items():
        words += ["--declare", f"{key}={value}"]
    return shlex.join(words)


def _group(kit: Kit) -> click.Group:
    methods = [_subcommand(kit, method) for method in kit.methods]
    names = ", ".join(method.name for method in kit.methods)
    return Choices(kit.benchmark, methods, help=f"Methods: {names}.")


command = Choices(
    commands=[_group(kit) for kit in KITS.values()],
    help="Run a baseline on an input pack, and write a folder that submit takes.",
)
