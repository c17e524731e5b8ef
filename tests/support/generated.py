"""Generated test sets and predictions, with the sizes and distributions of the real ones.

Everything here is seeded: the same arguments give the same bytes.
"""

import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from scoring.arrays import Array, batches, offsets_of

USUAL_IMPRESSIONS = 73_152
LARGE_IMPRESSIONS = 2_370_727
SENTENCES = 748_000
PAIRS = 999_000
_ARTICLES = 42_000


@dataclass(frozen=True)
class ClickLog:
    """Impressions, whose candidates lie end to end."""

    offsets: Array
    clicked: Array

    def rows(self, values: Array, count: int | None = None) -> list[Array]:
        """One value for each candidate, cut into the first `count` impressions."""
        offsets = self.offsets[: None if count is None else count + 1]
        return np.split(values[: offsets[-1]], offsets[1:-1])


def click_log(impressions: int = USUAL_IMPRESSIONS, seed: int = 0) -> ClickLog:
    """Candidates: mean 37.5, median 23, from 2 to 300. Clicks: mean 1.5, several in 29%."""
    random = np.random.default_rng(seed)
    lengths = random.lognormal(np.log(23), 1.03, impressions).round().clip(2, 300).astype(np.int64)
    # Longer lists draw more clicks.
    has_more = random.random(impressions) < np.minimum(0.054 * np.sqrt(lengths), 0.7)
    clicks = np.minimum(1 + has_more * random.geometric(0.56, impressions), lengths - 1)
    offsets = offsets_of(lengths)
    clicked = np.zeros(offsets[-1], bool)
    clicked[np.repeat(offsets[:-1], clicks) + random.integers(np.repeat(lengths, clicks))] = True
    return ClickLog(offsets, clicked)


def model_scores(log: ClickLog, seed: int = 1, strength: float = 0.5) -> Array:
    """Single-precision scores, as a network gives. The default strength has an AUC near 0.64."""
    scores = np.random.default_rng(seed).standard_normal(len(log.clicked), np.float32)
    scores[log.clicked] += strength
    return scores


def ranks_of(log: ClickLog, scores: Array) -> Array:
    ranks = np.empty(len(scores), np.uint16)
    for start, stop in batches(log.offsets, 1 << 16):
        offsets = log.offsets[start : stop + 1]
        firsts = np.repeat(offsets[:-1], np.diff(offsets))
        order = np.argsort(firsts * 100.0 - scores[offsets[0] : offsets[-1]])
        ranks[offsets[0] + order] = np.arange(offsets[0], offsets[-1]) - firsts + 1
    return ranks


def mind_lines(log: ClickLog, values: Array) -> Iterator[str]:
    """Ranks, scores or labels in MIND's format: `17 [3,1,2]`."""
    for row, cells in _cells(log, values):
        yield f"{row + 1} [{','.join(cells)}]\n"


def write_mind(path: Path, log: ClickLog, values: Array) -> Path:
    """Write MIND's format; zipped, if the path ends in .zip."""
    if path.suffix != ".zip":
        with path.open("w") as file:
            file.writelines(mind_lines(log, values))
        return path
    with (
        zipfile.ZipFile(path, "w") as archive,
        archive.open(_member("prediction.txt"), "w") as member,
    ):
        member.write("".join(mind_lines(log, values)).encode())
    return path


def write_truth(path: Path, log: ClickLog) -> Path:
    return write_mind(path, log, log.clicked.view(np.uint8))


def write_behaviors(path: Path, log: ClickLog, seed: int = 0) -> Path:
    """MIND's behaviors.tsv, with about two users for three impressions."""
    random = np.random.default_rng(seed)
    count = len(log.offsets) - 1
    users = random.integers(count * 6 // 5 + 1, size=count)
    starts = random.integers(_ARTICLES, size=count)
    read = random.geometric(1 / 33, count) - 1
    articles = [f"N{number}" for number in random.permutation(_ARTICLES) + 10_000]
    with path.open("w") as file:
        for row, labels in _cells(log, log.clicked.view(np.uint8)):
            history = " ".join(articles[starts[row] : starts[row] + read[row]])
            shown = random.choice(_ARTICLES // 8, len(labels), replace=False).tolist()
            candidates = " ".join(f"{articles[a]}-{x}" for a, x in zip(shown, labels, strict=True))
            file.write(
                f"{row + 1}\tU{users[row]}\t11/15/2019 9:05:58 AM\t{history}\t{candidates}\n"
            )
    return path


def write_labels(gold: Path, predictions: Path, count: int = SENTENCES, seed: int = 0) -> None:
    """Sentences in documents, 4% of them positive, and a system's labels in shuffled order."""
    random = np.random.default_rng(seed)
    truth = random.random(count) < 0.04
    said = np.where(random.random(count) < 0.95, truth, ~truth)
    ids = np.array([f"s{row}" for row in range(count)])
    _write_table(gold, id=ids, document=np.arange(count) // 600, label=truth.view(np.uint8))
    order = random.permutation(count)
    _write_table(predictions, id=ids[order], prediction=said[order].view(np.uint8))


def write_pairs(gold: Path, predictions: Path, count: int = PAIRS, seed: int = 0) -> None:
    """Scored pairs, and a system's scores in shuffled order."""
    random = np.random.default_rng(seed)
    truth = random.beta(2, 2, count).round(4)
    said = (0.7 * truth + 0.3 * random.random(count)).astype(np.float32)
    ids = np.array([f"pair-{row}" for row in range(count)])
    _write_table(gold, id=ids, score=truth)
    order = random.permutation(count)
    _write_table(predictions, id=ids[order], prediction=said[order])


def _cells(log: ClickLog, values: Array) -> Iterator[tuple[int, list[str]]]:
    small = np.array([str(number) for number in range(1000)], object)
    for start, stop in batches(log.offsets, 1 << 18):
        offsets = (log.offsets[start : stop + 1] - log.offsets[start]).tolist()
        part = values[log.offsets[start] : log.offsets[stop]]
        cells = (part.astype(str) if part.dtype.kind == "f" else small[part]).tolist()
        for row in range(stop - start):
            yield start + row, cells[offsets[row] : offsets[row + 1]]


def _member(name: str) -> zipfile.ZipInfo:
    info = zipfile.ZipInfo(name)  # With a fixed date.
    info.compress_type = zipfile.ZIP_DEFLATED
    return info


def _write_table(path: Path, **columns: Array) -> None:
    rows = zip(*(column.astype(str).tolist() for column in columns.values()), strict=True)
    path.write_text("".join(",".join(row) + "\n" for row in (columns, *rows)))
