"""What `score` and `compare` share: their options, and how they word a refusal."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import get_args

import click

from scoring.errors import Refusal, usual_threshold
from scoring.scorer import ReadAs
from scoring.task import is_range

FILE = click.Path(exists=True, path_type=Path)


def _checked_range(
    context: click.Context, option: click.Parameter, scale: tuple[float, float] | None
) -> tuple[float, float] | None:
    if scale and not is_range(*scale):
        raise click.BadParameter("LOW must be below HIGH.")
    return scale


gold = click.option(
    "--gold", "gold_path", type=FILE, required=True, help="The file of true labels."
)
read_as = click.option(
    "--as", "read_as", type=click.Choice(get_args(ReadAs)), help="What a ranking's values are."
)
threshold = click.option(
    "--threshold", type=float, help="The probability from which an item is positive."
)
scale = click.option(
    "--range",
    "scale",
    type=(float, float),
    metavar="LOW HIGH",
    callback=_checked_range,
    help="The similarity scale.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, at full precision.")


@contextmanager
def explained() -> Iterator[None]:
    """Word a refusal for a terminal: name the flag that answers it, or the unreadable file."""
    try:
        yield
    except Refusal as refusal:
        if refusal.question is None:
            raise
        raise Refusal(*refusal.problems, _how_to_answer(refusal)) from None
    except OSError as error:
        raise Refusal(f"{error.filename or 'A file'} cannot be read: {error.strerror}.") from None


def _how_to_answer(refusal: Refusal) -> str:
    if refusal.question == "as":
        return "Add --as ranks, --as scores or --as order."
    usual = usual_threshold(refusal.problems[0]).partition(" ")[0]
    return f"Add --threshold, as in --threshold {usual}." if usual else "Add --threshold."


def print_notes(warnings: Iterable[str], hints: Iterable[str]) -> None:
    for kind, notes in (("Warning", warnings), ("Hint", hints)):
        for note in notes:
            click.echo(f"{kind}: {note}", err=True)
