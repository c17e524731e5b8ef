"""The shape of a test set without its labels, which is all that checking predictions needs."""

import csv
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from scoring.gold import Gold, load_gold
from scoring.kits.layout import Record
from scoring.task import Kind, Task


def unlabelled_gold(kind: Kind, records: Iterable[Record]) -> Gold:
    """A test set with the ids and candidates of `records`. Its labels are made up: never score."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "the pack")
        with path.open("w", encoding="utf-8", newline="") as file:
            if kind == "ranking":
                file.writelines(map(_behavior, records))
            else:
                writer = csv.writer(file)
                writer.writerow(["id", "label" if kind == "classification" else "score"])
                writer.writerows((record["id"], n % 2) for n, record in enumerate(records))
        return load_gold(Task(kind), path)


def _behavior(record: Record) -> str:
    shown = " ".join(f"{id}-{n % 2}" for n, id in enumerate(record["candidates"]))
    return f"{record['id']}\t{record['user']}\t{record['time']}\t\t{shown}\n"
