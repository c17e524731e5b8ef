"""Splits scored pairs by their text alone.

A source's own ids and order may follow its scores, so neither reaches the pack.
"""

import math
from array import array
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path

import numpy as np

from scoring.arrays import Array
from scoring.errors import Problems, Refusal, counted, shown
from scoring.files.cells import parse_number
from scoring.kits import layout
from scoring.kits.columns import Column, open_columns
from scoring.kits.draft import Draft, Spool
from scoring.kits.hashing import draw
from scoring.kits.kit import SEED, Contents, Option
from scoring.kits.layout import Record

USUAL_TEST_SIZE = 1000
_NAMES = "sentence{0} sent{0} text{0} s{0} sentence_{1} sent_{1} text_{1} {2}_sentence"
COLUMNS = (
    Column("sentence1", (_NAMES.format(1, "a", "first"), "source src premise query")),
    Column("sentence2", (_NAMES.format(2, "b", "second"), "target tgt hypothesis translation")),
    Column("score", ("score similarity similarity_score relatedness", "label gold")),
)
OPTIONS = (
    Option("pairs", "A table of scored pairs.", Path, required=True, usual_name="pairs.csv"),
    Option(
        "test-size",
        f"Pairs to test on: by default {USUAL_TEST_SIZE:,}, or half of them if that is fewer.",
        int,
        bounds=(2, None),
    ),
    SEED,
    *(column.option for column in COLUMNS),
)


def build(
    draft: Draft, *, pairs: Path, test_size: int | None, seed: int, **columns: str | None
) -> Contents:
    with draft.spool() as spool:
        keys, scores = _read(draft, pairs, columns, seed, spool)
        size = test_size or min(USUAL_TEST_SIZE, len(keys) // 2)
        if not 2 <= size <= len(keys):
            raise Refusal(
                f"{pairs.name} has {counted(len(keys), 'pair')}, too few for a test sample of "
                f"{max(size, 2):,}. Give a smaller --test-size, or more pairs."
            )
        order = np.argsort(keys, kind="stable")
        # Copies of a pair lie together, and one in training would give a test score away.
        cut = int(np.searchsorted(keys[order], keys[order[size - 1]], side="right"))
        ids = _write_test(draft, list(_records(spool, keys, order[:cut].tolist()))[:size])
        training = draft.tracked("Writing the training side", order[cut:].tolist())
        draft.write(layout.TRAIN, _records(spool, keys, training))
    if cut > size:
        draft.notes.append(f"Left out: {counted(cut - size, 'repeat')} of a test pair.")
    low, high = draft.definition.task.range
    fits = low <= scores.min() and scores.max() <= high
    spanned = math.floor(scores.min()), math.ceil(scores.max())
    return Contents(ids, settled={"test_size": size}, range=None if fits else spanned)


def _read(
    draft: Draft, path: Path, columns: Mapping[str, str | None], seed: int, spool: Spool
) -> tuple[Array, Array]:
    """Spool the pairs, and give each a key, which is the same with its sentences swapped."""
    keys, scores, problems, blank = array("Q"), array("d"), Problems(), 0
    with open_columns(path, COLUMNS, columns, draft.progress("Reading pairs")) as (table, found):
        for line, (first, second, text) in table.rows(*found.values()):
            score = parse_number(text)
            if score is None or not math.isfinite(score):
                problems.add(
                    f"{table.origin.at(line)}: the score “{shown(text)}” is not a finite number. "
                    "Correct it, or remove the row."
                )
                continue
            blank += not (first and second)
            keys.append(draw("pair", seed, *sorted([first, second])))
            scores.append(score)
            spool.append((first, second, score))
    problems.refuse_if_any()
    if blank:
        draft.notes.append(f"Kept, though a sentence is empty: {counted(blank, 'pair')}.")
    return np.asarray(keys), np.asarray(scores)


def _records(spool: Spool, keys: Array, rows: Iterable[int]) -> Iterator[Record]:
    for key, copies in groupby(rows, keys.__getitem__):
        # By their text, and then by hash: the source may list them by score.
        pairs = sorted((spool[row] for row in copies), key=lambda pair: (pair[:2], draw(pair)))
        for number, (first, second, score) in enumerate(pairs, 1):
            id = f"p{key:016x}" + f"-{number}" * (number > 1)
            yield {"id": id, "sentence1": first, "sentence2": second, "score": score}


def _write_test(draft: Draft, records: list[Record]) -> list[str]:
    with draft.gold("gold.csv") as gold:
        gold.write("id,score\n")
        gold.writelines(f"{record['id']},{record.pop('score')!r}\n" for record in records)
    draft.write(layout.TEST, records)
    return [record["id"] for record in records]
