"""What `prepare` and `baseline` share: a kit's options as click's, and a bar for each step."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click

from leaderboard.cli.progress import progress_bar
from scoring.errors import shown
from scoring.kits.kit import Option, Progress


class Choices(click.Group):
    """Lists its benchmarks or methods to someone who names another."""

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands and not ctx.resilient_parsing:
            known = ", ".join(self.commands)
            ctx.fail(f"“{shown(cmd_name)}” is not known here. Choose from: {known}.")
        return self.commands.get(cmd_name)


def as_click(option: Option) -> click.Option:
    kind: Any = option.kind
    if kind is Path:
        kind = click.Path(exists=True, path_type=Path)
    elif option.bounds:
        kind = (click.IntRange if kind is int else click.FloatRange)(*option.bounds)
    default = {} if option.default is None else {"default": option.default, "show_default": True}
    return click.Option(
        [f"--{option.name}"],
        type=kind,
        required=option.required,
        is_flag=option.kind is bool or None,
        help=option.help,
        **default,
    )


def out_option(help: str) -> click.Option:
    folder = click.Path(file_okay=False, path_type=Path)
    return click.Option(["--out"], type=folder, required=True, help=help)


@contextmanager
def steps() -> Iterator[Progress]:
    with ExitStack() as stack:

        def begin(title: str) -> Callable[[float], None]:
            stack.close()  # The bar of the step before.
            return stack.enter_context(progress_bar(title))

        yield begin
