"""What a task kind provides. Each is a folder beside this file, and exports a `KIND`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from scoring.arrays import Array, Floats
    from scoring.errors import Question
    from scoring.files.ids import Ids
    from scoring.files.source import Source
    from scoring.files.tables import Table
    from scoring.gold import Gold
    from scoring.metrics import Metric
    from scoring.shares import Share
    from scoring.task import Kind, Task

ReadAs = Literal["ranks", "scores", "order"]


@dataclass(frozen=True)
class Options:
    """The submitter's word on how to read a file."""

    read_as: ReadAs | None = None
    threshold: float | None = None


@dataclass(frozen=True, eq=False)
class Labels:
    """A gold file as its kind has read it. There is one row for each id."""

    ids: Ids
    has_ids: bool  # False if the ids are only row numbers.
    cluster_keys: Array
    counted: Array  # False for a masked row.
    values: Array
    extras: Mapping[str, Array] = field(default_factory=dict)
    notes: tuple[str, ...] = ()  # Flaws that only the file itself shows.
    needs_ids: bool = False  # Of a file that was made for other items: positions say nothing.


@dataclass(frozen=True, eq=False)
class Predictions:
    """A checked prediction file, in the order of the gold."""

    arrays: Mapping[str, Array]
    warnings: tuple[str, ...] = ()
    options: str = ""  # How the values were read, for the signature.
    has_no_values: bool = False  # It only lists names, best first.
    # What tells it from other predictions, where that is not all of `arrays`.
    essence: Mapping[str, Array] | None = None

    @property
    def read_as(self) -> str:
        """Ranks, scores or order; empty for a file that could be read in no other way."""
        option, _, reading = self.options.partition(":")
        return reading if option == "as" and not self.has_no_values else ""

    @property
    def fingerprint(self) -> str:
        """Equal for equal predictions, however they were spelled or packed."""
        from scoring.arrays import digest

        arrays = self.essence or self.arrays
        return digest(arrays[name] for name in sorted(arrays))


@dataclass(frozen=True, eq=False)
class Measures:
    metrics: dict[str, float | None]
    leave_out: dict[str, Floats]
    hints: tuple[str, ...] = ()


@dataclass(frozen=True)
class TaskKind:
    metrics: tuple[Metric, ...]
    read_gold: Callable[[Task, Source], Labels]
    describe: Callable[[Gold], dict[str, str]]
    flaws: Callable[[Gold], Iterable[str]]
    # The labels of some rows, as one array.
    labels_of: Callable[[Labels, Array], Array]
    read_file: Callable[[Gold, Source, Options], Predictions]
    read_table: Callable[[Gold, Table, Options], Predictions]
    # The flag asks for leave-out values.
    measure: Callable[[Gold, Predictions, Share, bool], Measures]
    # The lines of a clean prediction file.
    write: Callable[[Gold, Predictions], Iterator[str]]
    # Random predictions, from a NumPy generator.
    sample: Callable[[Gold, Any], Predictions]
    sample_name: str
    # The option that says how to read a file, if it takes one.
    option: Question | None = None


def kind_named(kind: Kind) -> TaskKind:
    found: TaskKind = import_module(f"scoring.{kind}").KIND
    return found
