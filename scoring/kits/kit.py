"""What a kit declares: how its benchmark's pack is built, and which baselines it has."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from importlib.resources import files
from typing import Any

from scoring.kits.pack import Pack

# Begins a step with a title, and gives the function that is told the part done, from 0 to 1.
Progress = Callable[[str], Callable[[float], None]]


@dataclass(frozen=True)
class Option:
    """An option of a command. A `Path` must exist, and a `bool` is a flag."""

    name: str
    help: str
    kind: type = str
    default: Any = None
    required: bool = False
    bounds: tuple[int, int | None] | None = None
    # What stands for a local path in a pack's command.
    usual_name: str = ""

    @property
    def keyword(self) -> str:
        return self.name.replace("-", "_")


SEED = Option("seed", "Fixes every random choice.", int, default=1, bounds=(0, None))


@dataclass(frozen=True)
class Contents:
    """What a kit has put into a pack."""

    ids: list[str]
    tracks: list[tuple[str, str]] | None = None  # By default, all the benchmark's.
    # Options whose value was settled by the data, so that the pack's command can state it.
    settled: Mapping[str, Any] = field(default_factory=dict)
    missing_translations: Mapping[str, int] = field(default_factory=dict)
    range: tuple[int, int] | None = None  # Of the scores, where they pass the benchmark's


@dataclass(frozen=True)
class Output:
    """One prediction file: a value for each test item, in the pack's order."""

    track: tuple[str, str]
    values: list[Any]
    seed: int = 1


@dataclass(frozen=True)
class Method:
    """A baseline. `run` takes the pack, a `Progress` and the options."""

    name: str
    help: str
    run: Callable[..., Iterator[Output]]
    options: tuple[Option, ...] = ()
    # Its answers to the benchmark's declarations.
    declares: Callable[[Pack], Mapping[str, object]] = lambda pack: {}
    deterministic: bool = True


@dataclass(frozen=True)
class Kit:
    """`build` takes a `Draft` and the options.

    Its package also holds `baselines.py`, and the `readme.md` and `terms.txt` of its packs.
    """

    benchmark: str
    help: str
    package: str
    options: tuple[Option, ...]
    build: Callable[..., Contents]

    @property
    def methods(self) -> tuple[Method, ...]:
        # Imported on first use, so that the site starts without SciPy's sparse matrices.
        found: tuple[Method, ...] = import_module(f"{self.package}.baselines").METHODS
        return found

    @property
    def readme(self) -> str:
        return (files(self.package) / "readme.md").read_text("utf-8")

    @property
    def terms(self) -> str:
        return (files(self.package) / "terms.txt").read_text("utf-8").strip()

    @property
    def usual_command(self) -> str:
        """The shortest command that builds a pack."""
        needed = [f"--{each.name} {each.usual_name}" for each in self.options if each.required]
        return f"polyboard prepare {self.benchmark} {' '.join(needed)} --out pack"
