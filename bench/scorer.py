"""The scorer against its yardsticks, on generated data: `python -m bench.scorer [PART ...]`.

Times are CPU seconds, the best of several. Each target is a ratio within this one run. The
scikit-learn loop is timed on a sample of impressions, and scaled to the whole file.
"""

import csv
import json
import math
import multiprocessing
import os
import re
import subprocess
import sys
import time
import zipfile
from collections import deque
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np

from bench import report
from scoring.arrays import Array
from scoring.gold import Gold, load_gold, open_gold
from scoring.scorer import Result, evaluate, read_predictions
from scoring.task import Task
from tests.support import generated

RANKING = Task("ranking")
SAMPLE = 1500


def best_of(repeats: int, work: Callable[[], object]) -> float:
    best = math.inf
    for _ in range(repeats):
        start = time.process_time()
        work()
        best = min(best, time.process_time() - start)
    return best


def ours(gold: Gold, path: Path, *, intervals: bool = True) -> Result:
    """Reading, checking and all metrics, as a worker does them."""
    predictions = read_predictions(gold, path)
    assert predictions.fingerprint
    return evaluate(gold, predictions, intervals=intervals)


def scikit_learn_seconds(log: generated.ClickLog, ranks: Array, sample: int = SAMPLE) -> float:
    """The official evaluator's method, one impression at a time: a sample, scaled to the whole."""
    from sklearn.metrics import roc_auc_score

    def gain(labels: Array, by: Array, k: int) -> float:
        top = labels[np.argsort(-by)[:k]]
        return float(np.sum(top / np.log2(np.arange(len(top)) + 2)))

    def loop() -> None:
        for truth, line in texts:
            labels, scores = np.array(json.loads(truth)), 1 / np.array(json.loads(line))
            roc_auc_score(labels, scores)
            np.sum(labels[np.argsort(-scores)] / np.arange(1, len(labels) + 1)) / labels.sum()
            for k in (5, 10):
                gain(labels, scores, k) / gain(labels, labels, k)

    rows = zip(log.rows(log.clicked.view(np.uint8), sample), log.rows(ranks, sample), strict=True)
    texts = [(str(labels.tolist()), str(own.tolist())) for labels, own in rows]
    return best_of(2, loop) * (len(log.offsets) - 1) / len(texts)


def pytrec_eval_seconds(log: generated.ClickLog, path: Path) -> tuple[float, float]:
    """Loading its gold; then loading the predictions, MRR and both nDCGs (it has no AUC)."""
    import pytrec_eval

    start = time.process_time()
    rows = enumerate(log.rows(log.clicked.view(np.uint8)), 1)
    truth = {str(row): {str(i): x for i, x in enumerate(own.tolist())} for row, own in rows}
    evaluator = pytrec_eval.RelevanceEvaluator(truth, {"recip_rank", "ndcg_cut.5,10"})
    loading = time.process_time() - start

    def work() -> None:
        lines = (line.split() for line in inflate(path).decode().splitlines())
        run = {row: {str(i): 1 / x for i, x in enumerate(json.loads(own))} for row, own in lines}
        evaluator.evaluate(run)

    return loading, best_of(2, work)


def inflate(path: Path) -> bytes:
    with zipfile.ZipFile(path) as archive:
        return archive.read(archive.namelist()[0])


def in_new_process(gold: Gold, path: Path) -> tuple[float, float]:
    """Our time, and the peak memory in MB of a process that does nothing else."""
    gold.save(path.parent / "compiled")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_time_and_peak, path.parent / "compiled", path).result()


def _time_and_peak(compiled: Path, path: Path) -> tuple[float, float]:
    seconds = best_of(3, lambda: ours(open_gold(compiled), path))
    # Linux only. getrusage would count the memory of the parent at the fork.
    status = Path("/proc/self/status")
    peak = re.findall(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else []
    return seconds, int(peak[0]) / 1024 if peak else math.nan


def time_command(*arguments: str | Path) -> float:
    """Wall-clock time, since NumPy's start-up keeps several threads busy."""
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return time.perf_counter() - start


def faster(what: str, seconds: float, yardstick: float, least: float = 0) -> None:
    source = f"{seconds:.3g} against {yardstick:.3g} s"
    report.measure(what, yardstick / seconds, source, least=least)


def slower(what: str, seconds: float, yardstick: float, most: float) -> None:
    report.measure(what, seconds / yardstick, f"{seconds:.3g} against {yardstick:.3g} s", most=most)


class Parts:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.log = generated.click_log()
        self.values = generated.model_scores(self.log)
        self.places = generated.ranks_of(self.log, self.values)

    @cached_property
    def behaviors(self) -> Path:
        return generated.write_behaviors(self.folder / "behaviors.tsv", self.log)

    @cached_property
    def usual_gold(self) -> Gold:
        return load_gold(RANKING, self.behaviors)

    @cached_property
    def loop_seconds(self) -> float:
        return scikit_learn_seconds(self.log, self.places)

    def ranks(self) -> None:
        path = generated.write_mind(self.folder / "ranks.zip", self.log, self.places)
        loop, seconds = self.loop_seconds, best_of(9, partial(ours, self.usual_gold, path))
        floor = best_of(9, lambda: inflate(path))
        loading, trec = pytrec_eval_seconds(self.log, path)
        faster("Ranks: times faster than the scikit-learn loop", seconds, loop, 1000)
        faster("Ranks: times faster than pytrec_eval", seconds, loading + trec, 30)
        faster("Ranks: the same, with its gold loaded", seconds, trec)
        slower("Ranks ÷ inflating the file", seconds, floor, 4)

    def scores(self) -> None:
        loop = self.loop_seconds
        for name, values in (("single", self.values), ("double", self.values.astype(float))):
            for packing in ("txt", "zip"):
                path = generated.write_mind(self.folder / f"scores.{packing}", self.log, values)
                seconds = best_of(4, partial(ours, self.usual_gold, path))
                what = f"Scores, {name} precision, .{packing}: times faster than the loop"
                faster(what, seconds, loop, 200)

    def large_ranks(self) -> None:
        self._scaling("Ranks", generated.LARGE_IMPRESSIONS, generated.ranks_of, "zip", 600)

    def large_scores(self) -> None:
        self._scaling("Scores", 10 * generated.USUAL_IMPRESSIONS, lambda _, x: x, "txt", 1024)

    def _scaling(
        self,
        name: str,
        count: int,
        convert: Callable[[generated.ClickLog, Array], Array],
        packing: str,
        megabytes: int,
    ) -> None:
        cases = []
        for log in (self.log, generated.click_log(count)):
            folder = self.folder / f"{name}{len(log.offsets)}"
            folder.mkdir()
            values = convert(log, generated.model_scores(log))
            gold = load_gold(RANKING, generated.write_truth(folder / "truth.txt", log))
            cases.append((gold, generated.write_mind(folder / f"file.{packing}", log, values)))
        (usual, _), (large, peak) = (in_new_process(*case) for case in cases)
        what, scale = f"{name}, {count:,} impressions", count / generated.USUAL_IMPRESSIONS
        slower(f"{what} ÷ the usual size, scaled", large, usual * scale, 1.3)
        report.measure(f"{what}: peak MB", peak, most=megabytes)

    def gold(self) -> None:
        def split() -> None:
            with self.behaviors.open() as file:
                deque(map(str.split, file), 0)

        seconds = best_of(3, partial(load_gold, RANKING, self.behaviors))
        floor = best_of(3, split)
        slower("behaviors.tsv ÷ splitting it into tokens", seconds, floor, 5)

    def tables(self) -> None:
        from scipy.stats import kendalltau

        def read_csv() -> None:
            with path.open(newline="") as file:
                deque(csv.reader(file), 0)

        truth, path = self.folder / "gold.csv", self.folder / "predictions.csv"
        generated.write_labels(truth, path)
        seconds = best_of(4, partial(ours, load_gold(Task("classification"), truth), path))
        floor = best_of(4, read_csv)
        slower(f"{generated.SENTENCES:,} labels ÷ the csv module", seconds, floor, 5)

        generated.write_pairs(truth, path)
        gold = load_gold(Task("similarity"), truth)
        said = read_predictions(gold, path).arrays["scores"]
        seconds = best_of(3, lambda: ours(gold, path, intervals=False))
        whole = best_of(1, lambda: ours(gold, path))
        floor = best_of(3, read_csv) + best_of(3, lambda: kendalltau(gold.labels.values, said))
        slower(f"{generated.PAIRS:,} pairs ÷ csv and SciPy's tau", seconds, floor, 5)
        report.measure("The same pairs with intervals, s", whole)

    def start(self) -> None:
        log = generated.click_log(12)
        ranks = generated.ranks_of(log, generated.model_scores(log))
        (definition := self.folder / "tiny.toml").write_text('[task]\nkind = "ranking"\n')
        truth = generated.write_behaviors(self.folder / "tiny.tsv", log)
        path = generated.write_mind(self.folder / "tiny.txt", log, ranks)
        score = partial(
            time_command, "-m", "leaderboard", "score", definition, "--gold", truth, path
        )
        pairs = [(score(), time_command("-c", "import numpy")) for _ in range(10)]
        seconds, floor = np.min(pairs, axis=0)
        slower("polyboard score on a tiny file ÷ importing NumPy", seconds, floor, 2.5)


PARTS = ("ranks", "scores", "gold", "tables", "start", "large-ranks", "large-scores")


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
def main(parts: tuple[str, ...]) -> None:
    click.echo(f"Python {sys.version.split()[0]}, NumPy {np.__version__}, {os.cpu_count()} cores\n")
    report.measures()
    with TemporaryDirectory() as folder:
        bench = Parts(Path(folder))
        for part in parts or PARTS:
            getattr(bench, part.replace("-", "_"))()
    report.end()


if __name__ == "__main__":
    main()
