"""Pairs the rows of a prediction file with the gold's. It sees ids and shapes, never a label."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from scoring.arrays import Array, distinct
from scoring.errors import LISTED, Origin, Problems, Refusal, counted, shown
from scoring.files.ids import Ids
from scoring.kinds import Labels

# How the file introduces its ids: as ids, as an index of rows, or under no header at all.
IdRole = Literal["id", "index", "unnamed"]

EMPTY_ID = "the id is empty. Give every row its id, in a cell that is not merged with another."


@dataclass
class Rows:
    """The rows of a prediction file, and what has been found about them so far."""

    origin: Origin
    lines: Array
    ids: Ids | None
    role: IdRole = "id"
    problems: Problems = field(default_factory=Problems)
    warnings: list[str] = field(default_factory=list)
    # Set by `choose`.
    sources: Array = field(init=False)

    def at(self, row: int | np.integer) -> str:
        return self.origin.at(int(self.lines[row]), self.ids.text(row) if self.ids else None)

    def blame(self, rows: Array, fault: Callable[[int], str]) -> None:
        self.problems.extend(len(rows), (f"{self.at(row)}: {fault(row)}" for row in rows))


def locate(gold: Labels, rows: Rows) -> Array:
    """The gold's row for each row of the file; -1 for one that is unknown or masked."""
    if rows.ids is None:
        targets = _by_position(gold, rows, len(rows.lines))
    elif (by_number := _by_row_number(gold, rows, rows.ids)) is not None:
        targets = by_number
    else:
        targets = _by_id(gold, rows, rows.ids)
    return targets if gold.counted.all() else np.where(gold.counted[targets], targets, -1)


def choose(
    gold: Labels, rows: Rows, targets: Array, differ: Callable[[Array, Array], Array]
) -> Array:
    """The file's row for each row of the gold; -1 for a masked one. Refuses if anything is amiss.

    `differ` tells, for pairs of rows with the same id, whether their values conflict.
    """
    if len(targets) == len(gold.ids) and targets[0] == 0 and (targets[1:] > targets[:-1]).all():
        rows.problems.refuse_if_any()
        rows.sources = targets  # The file is in the gold's order.
        return targets
    known = np.flatnonzero(targets >= 0)
    sources = np.full(len(gold.ids), -1)
    sources[targets[known[::-1]]] = known[::-1]  # Of several assignments the last one stands.
    repeats = known[sources[targets[known]] != known]
    if len(repeats):
        firsts = sources[targets[repeats]]
        conflicts = repeats[differ(firsts, repeats)]
        if len(conflicts) > 1 and len(repeats) >= np.count_nonzero(sources >= 0):
            rows.problems.add(
                f"{rows.origin.name} has several predictions for its ids. If it holds more than "
                "one language, seed or system, send a file for each."
            )
        rows.blame(
            conflicts,
            lambda row: (
                f"the id is repeated, and conflicts with {rows.origin.unit} "
                f"{rows.lines[sources[targets[row]]]}. Keep one prediction for each id."
            ),
        )
        rows.warnings.append(repeat_warning(len(repeats), rows.at(repeats[0])))
    note_missing(gold, rows, np.flatnonzero((sources < 0) & gold.counted))
    rows.problems.refuse_if_any()
    rows.sources = sources
    return sources


def note_missing(gold: Labels, rows: Rows, missing: Array) -> None:
    due = np.count_nonzero(gold.counted)
    if not len(missing) or (len(missing) == due and rows.problems.count):  # It is the wrong file
        return
    ids = ", ".join(shown(gold.ids.text(row)) for row in missing[:LISTED])
    rest = f" and {len(missing) - LISTED:,} more" * (len(missing) > LISTED)
    subject = f"id {ids} is" if len(missing) == 1 else f"ids {ids}{rest} are"
    advice = "Every item needs a prediction."
    if not rows.problems.count and np.count_nonzero(gold.counted[missing[0] :]) == len(missing):
        advice += " The gap is at the end: perhaps the file was cut off, or a last batch dropped."
    if 2 * len(missing) >= due - 1:
        advice += " If it is one part of a run, as each GPU writes, join the parts."
    rows.problems.add(
        f"{rows.origin.name}: {subject} missing ({len(missing):,} of {due:,} in all). {advice}"
    )


def repeat_warning(count: int, first: str) -> str:
    return (
        f"{counted(count, 'repeated row')} with the same value, as padding on several GPUs leaves, "
        f"counted once. The first is at {first}."
    )


def _by_position(gold: Labels, rows: Rows, count: int) -> Array:
    if gold.needs_ids:
        raise Refusal(
            f"{rows.origin.name} has none of the test set's ids, and was sent for a version with "
            "other items, so its rows cannot be matched by position."
        )
    due = np.flatnonzero(gold.counted)
    if count == len(gold.ids):
        return np.arange(count)
    if count == len(due):
        return due
    advice = (
        "Its ids are not the test set's, so rows match by position. Use the test set's ids, or "
        "write one for each item, in its order. Perhaps it is for another split or benchmark."
        if rows.ids is not None and rows.role == "id" and gold.has_ids
        else "Without ids, rows match by position. Write one for each item, in the test set's "
        "order, or add ids."
    )
    if count == len(due) + 1:
        advice += " If the first row is a header such as “0”, remove it or name the column."
    rows.problems.add(
        f"{rows.origin.name} has {counted(count, 'prediction')}, but {len(due)} are expected"
        f"{f' ({len(due) - count:,} missing)' * (count < len(due))}. {advice}"
    )
    raise rows.problems.refusal()


def _by_row_number(gold: Labels, rows: Rows, ids: Ids) -> Array | None:
    """Match ids that only count the rows. None if they are real ids."""
    count, keys = len(gold.ids), ids.loose_keys
    if not gold.has_ids:
        return _without_gold_ids(gold, rows, keys)
    # R and spreadsheets count rows from 1.
    base = int(keys[0]) if rows.role == "index" and keys[0] == 1 else 0
    if keys[0] != base and rows.role != "index":
        return None
    numbers = np.arange(base, base + count, dtype=np.uint64)
    if np.array_equal(gold.ids.loose_keys, numbers):
        return None
    run = int(np.argmin(np.append(keys == np.arange(base, base + len(keys)), False)))
    in_order = run > 0 and bool((keys[run:] - np.uint64(base) < run).all())  # Padding may follow.
    if np.array_equal(np.sort(gold.ids.loose_keys), numbers):
        if rows.role == "index" or (rows.role == "unnamed" and in_order):
            raise Refusal(
                f"{rows.origin.name} is ambiguous: its index or unnamed column may hold row "
                "numbers or ids, and the test set has those very ids in another order. Name the "
                "column “id” if they are ids, or remove it to match rows by position."
            )
        return None
    if not in_order or (run < count and rows.role != "index" and (gold.ids.find(ids) >= 0).all()):
        return None
    if rows.role != "index" or base:
        rows.warnings.append(
            f"The ids in {rows.origin.name} run from {base} to {base + run - 1} and are not the "
            "test set's, so they were taken as row numbers: rows were matched by position. If they "
            "are in the test set's order, the result is right."
        )
    positions: Array = _by_position(gold, rows, run)[keys.astype(np.int64) - base]
    return positions


def _without_gold_ids(gold: Labels, rows: Rows, keys: Array) -> Array:
    numbers = distinct(keys)
    if numbers[0] <= 1 and numbers[-1] - numbers[0] == len(numbers) - 1:
        positions: Array = _by_position(gold, rows, len(numbers))[keys - numbers[0]]
        return positions
    rows.warnings.append(
        f"The test set has no ids, so those in {rows.origin.name} were passed over: rows were "
        "matched by position."
    )
    return _by_position(gold, rows, len(keys))


def mostly_unknown(known: Ids, origin: Origin, targets: Array) -> str:
    """The problem of a file most of whose ids were not found; empty for any other."""
    unknown, count = np.count_nonzero(targets < 0), len(targets)
    if unknown <= count / 2:
        return ""
    most = f"{unknown:,} of its {count:,} ids are" if count > 1 else "its one id is"
    return unknown_ids(known, origin, most)


def unknown_ids(known: Ids, origin: Origin, which_are: str) -> str:
    return (
        f"{origin.name}: {which_are} not in this test set, whose first id is "
        f"{shown(known.text(0))}. Perhaps it is for another split, or another benchmark."
    )


def _by_id(gold: Labels, rows: Rows, ids: Ids) -> Array:
    targets = gold.ids.find(ids)
    unknown = np.flatnonzero(targets < 0)
    if len(unknown):
        _refuse_if_shifted(gold.ids, rows.origin, ids)
    fault = "unknown id."
    if problem := mostly_unknown(gold.ids, rows.origin, targets):
        rows.problems.add_first(problem)
    else:
        fault += (
            " Use the test set's ids exactly as they are written, or remove the row if it is no "
            "item."
        )
    rows.blame(unknown, lambda row: fault if ids.text(row) else EMPTY_ID)
    return targets


def _refuse_if_shifted(known: Ids, origin: Origin, ids: Ids) -> None:
    """Nearly all would be found, each for its neighbour's row, and the errors would mislead."""
    ours, theirs = distinct(known.loose_keys), distinct(ids.loose_keys)
    for lower, higher, side in ((theirs, ours, "lower"), (ours, theirs, "higher")):
        if len(ours) > 1 and np.array_equal(lower + np.uint64(1), higher):
            raise Refusal(
                f"{origin.name}: its ids are all one {side} than the test set's, whose first id is "
                f"{shown(known.text(0))}. Use the test set's ids, and not row numbers."
            )
