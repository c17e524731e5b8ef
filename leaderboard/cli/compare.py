"""`polyboard compare`: the site's paired test, offline."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, fields, replace
from functools import partial
from pathlib import Path

import click

from leaderboard.cli import scoring_options
from leaderboard.cli.progress import progress_bar
from leaderboard.cli.scoring_options import FILE, explained
from scoring import comparison, uncertainty
from scoring.benchmarks import find_source, read_task
from scoring.benchmarks.definition import parse_definition
from scoring.comparison import Seed
from scoring.errors import Refusal, counted, shown
from scoring.gold import Gold, load_gold
from scoring.metrics import Metric
from scoring.scorer import Predictions, ReadAs, evaluate, read_predictions
from scoring.uncertainty import Difference, Sample

VERDICTS = {"better": "a is better", "worse": "b is better", "unclear": "too close to call"}


@click.command(context_settings={"allow_extra_args": True})
@click.argument("benchmark")
@scoring_options.gold
@click.option("--a", type=FILE, multiple=True, required=True, help="System a: one for each seed.")
@click.option("--b", type=FILE, multiple=True, required=True, help="System b: one for each seed.")
@scoring_options.read_as
@scoring_options.threshold
@scoring_options.scale
@scoring_options.as_json
def command(
    benchmark: str,
    gold_path: Path,
    a: tuple[Path, ...],
    b: tuple[Path, ...],
    read_as: ReadAs | None,
    threshold: float | None,
    scale: tuple[float, float] | None,
    as_json: bool,
) -> None:
    """Test whether two systems differ: a − b, paired.

    BENCHMARK is the name of a built-in benchmark, or the path of a TOML definition.
    """
    if stray := click.get_current_context().args:  # What a shell makes of --a runs/*.txt
        raise click.UsageError(
            f"{shown(stray[0], 200)} belongs to neither system. "
            "Put --a or --b before each file, as in --a seed1.txt --a seed2.txt."
        )
    task = read_task(benchmark)
    with explained():
        with progress_bar("Reading the gold") as advance:
            gold = load_gold(replace(task, range=scale or task.range), gold_path, progress=advance)
        if gold.clusters < 2:
            raise Refusal(f"A test needs two clusters or more, and {gold_path.name} has one.")
        definition = parse_definition(find_source(benchmark))
        read = partial(read_predictions, gold, read_as=read_as, threshold=threshold)
        warnings: list[str] = []
        hints: list[str] = []
        seeds = {
            side: _seeds(gold, paths, read, warnings, hints) for side, paths in (("a", a), ("b", b))
        }
    metrics = comparison.testable(definition.metrics)
    samples = {side: comparison.samples_of(own, metrics) for side, own in seeds.items()}
    for side, own in seeds.items():
        if len(own) == 1:
            warnings.append(f"System {side} has one seed. {comparison.ONE_SEED}")
        undefined = [metric.key for metric in metrics if metric.key not in samples[side]]
        warnings += [f"System {side} has no {key}, so that is not compared." for key in undefined]
    counts = {side: len(own) for side, own in seeds.items()}
    pairs = {
        metric: (samples["a"].get(metric.key), samples["b"].get(metric.key)) for metric in metrics
    }
    if as_json:
        results = {metric.key: _fields(metric, *pair) for metric, pair in pairs.items()}
        report = {"metrics": results, "seeds": counts, "items": gold.items}
        click.echo(json.dumps(report | {"warnings": warnings + hints}))
    else:
        _print_table(pairs, counts, gold)
        scoring_options.print_notes(warnings, hints)


def _seeds(
    gold: Gold,
    paths: Sequence[Path],
    read: Callable[..., Predictions],
    warnings: list[str],
    hints: list[str],
) -> list[Seed]:
    seeds = []
    for path in paths:
        with progress_bar(f"Scoring {shown(path.name)}") as advance:
            predictions = read(path, progress=advance)
            result = evaluate(gold, predictions)
        warnings += [f"{shown(path, 200)}: {note}" for note in result.warnings]
        hints += [f"{shown(path, 200)}: {note}" for note in result.hints]
        deviations = {k: uncertainty.jackknife_deviations(v) for k, v in result.leave_out.items()}
        seeds.append(Seed(predictions.fingerprint, result.metrics, deviations))
    kept = comparison.distinct(seeds)
    warnings += [
        f"{shown(path, 200)} holds the same predictions as an earlier file, so they count once."
        for path, seed in zip(paths, seeds, strict=True)
        if not any(seed is each for each in kept)
    ]
    return kept


def _fields(metric: Metric, a: Sample | None, b: Sample | None) -> dict[str, float | str | None]:
    means = {"a": a.mean if a else None, "b": b.mean if b else None}
    if test := a and b and uncertainty.compare(a, b):
        verdict = comparison.verdict(metric, test.difference, test.p)
        return {**asdict(test), **means, "verdict": verdict}
    return {**{field.name: None for field in fields(Difference)}, **means, "verdict": None}


def _print_table(
    pairs: dict[Metric, tuple[Sample | None, Sample | None]], seeds: dict[str, int], gold: Gold
) -> None:
    click.echo(f"{'':<10}{'a':>8}{'b':>9}{'a - b':>10}{'95% interval':>21}{'p':>9}")
    for metric, (a, b) in pairs.items():
        first, second = (f"{sample.mean:.4f}" if sample else "n/a" for sample in (a, b))
        line = f"{metric.key:<10}{first:>8}{second:>9}"
        if test := a and b and uncertainty.compare(a, b):
            interval = f"{test.low:+.4f} to {test.high:+.4f}"
            words = VERDICTS[comparison.verdict(metric, test.difference, test.p)]
            line += (
                f"{test.difference:>+10.4f}{interval:>21}{comparison.p_text(test.p):>9}  {words}"
            )
        click.echo(line)
    sides = ", ".join(f"{counted(count, 'seed')} of {side}" for side, count in seeds.items())
    click.echo(f"{sides}; {counted(gold.items, 'item')} in {counted(gold.clusters, 'cluster')}.")
