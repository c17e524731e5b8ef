"""`polyboard score`: scores a file offline, without Django or a database."""

import json
from dataclasses import replace
from pathlib import Path

import click

from leaderboard.cli import scoring_options
from leaderboard.cli.progress import progress_bar
from leaderboard.cli.scoring_options import FILE, explained
from scoring.benchmarks import read_task
from scoring.errors import Refusal, listing
from scoring.gold import Gold, load_gold
from scoring.metrics import metrics_of
from scoring.scorer import ReadAs, Result, evaluate, read_predictions


@click.command()
@click.argument("benchmark")
@click.argument("predictions", type=FILE, nargs=-1, required=True, metavar="PREDICTIONS")
@scoring_options.gold
@scoring_options.read_as
@scoring_options.threshold
@scoring_options.scale
@scoring_options.as_json
def command(
    benchmark: str,
    predictions: tuple[Path, ...],
    gold_path: Path,
    read_as: ReadAs | None,
    threshold: float | None,
    scale: tuple[float, float] | None,
    as_json: bool,
) -> None:
    """Score a prediction file offline.

    BENCHMARK is the name of a built-in benchmark, or the path of a TOML definition.
    """
    path, *others = predictions
    if others:
        raise Refusal(f"Several files were given: {listing(predictions)}. Score one at a time.")
    task = read_task(benchmark)
    with explained():
        with progress_bar("Reading the gold") as advance:
            gold = load_gold(replace(task, range=scale or task.range), gold_path, progress=advance)
        with progress_bar("Scoring") as advance:
            read = read_predictions(
                gold, path, read_as=read_as, threshold=threshold, progress=advance
            )
            result = evaluate(gold, read, intervals=False)
    for flaw in gold.flaws():
        click.echo(f"Warning about the gold: {flaw}", err=True)
    if as_json:
        _print_json(result)
    else:
        _print_table(gold, result)


def _print_json(result: Result) -> None:
    report = {
        "metrics": result.metrics,
        "items": result.items,
        "warnings": [*result.warnings, *result.hints],
        "signature": result.signature,
    }
    click.echo(json.dumps(report))


def _print_table(gold: Gold, result: Result) -> None:
    for metric in metrics_of(gold.task.kind):
        value = result.metrics[metric.key]
        text = "n/a" if value is None else format(value, ".3e" if metric.per_item_of else ".4f")
        click.echo(f"{metric.key:<12}{text}")
    click.echo(f"{'items':<12}{result.items:,}\n{'signature':<12}{result.signature}")
    scoring_options.print_notes(result.warnings, result.hints)
