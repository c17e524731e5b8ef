"""Finds a benchmark's definition, and reads the part of it that scoring needs."""

import codecs
import tomllib
from pathlib import Path
from typing import IO, Any, get_args

from scoring.errors import Refusal
from scoring.task import Kind, Task, is_range

MOST_BYTES = 1024**2
DEFAULT_SETTING = "default"  # Of a benchmark that names none


def track_name(setting: str, language: str) -> str:
    return language if setting == DEFAULT_SETTING else f"{language}, {setting}"


def cell_key(setting: str, language: str, seed: int) -> str:
    """How forms and the API refer to one run's place in a submission."""
    return f"{setting}/{language}/{seed}"


def built_in() -> dict[str, Path]:
    """The definitions that ship with the package, by slug."""
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}


def find_definition(name_or_path: str | Path) -> Path:
    known = built_in()
    path = known.get(str(name_or_path).lower(), Path(name_or_path))
    if not path.is_file():
        raise Refusal(
            f"There is no benchmark “{name_or_path}”. "
            f"Name one of {', '.join(known)}, or give the path of a TOML definition."
        )
    return path


def read_source(file: IO[bytes]) -> str:
    """The text of a definition's file, however an editor saved it."""
    data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise Refusal("This file is over 1 MB, so it is no definition. Choose the TOML file.")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if wide else "utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise Refusal("The definition is not UTF-8 text. Save it as UTF-8.") from None


def find_source(name_or_path: str | Path) -> str:
    with find_definition(name_or_path).open("rb") as file:
        return read_source(file)


def read_task(name_or_path: str | Path) -> Task:
    """Read the `[task]` table alone, which keeps `polyboard score` quick to start."""
    path = find_definition(name_or_path)
    try:
        return _task(tomllib.loads(find_source(path)).get("task"))
    except (OSError, ValueError) as error:
        raise Refusal(f"{path.name} is not a benchmark definition: {error}.") from None


def _task(table: Any) -> Task:
    if not isinstance(table, dict) or table.get("kind") not in get_args(Kind):
        raise ValueError(f"task.kind must be one of {', '.join(get_args(Kind))}")
    match table.get("range", Task.range):
        case [int() | float() as low, int() | float() as high] if is_range(low, high):
            scale = (float(low), float(high))
        case _:
            raise ValueError("task.range must be two numbers, the lower first")
    return Task(table["kind"], _names(table, "positive"), _names(table, "negative"), scale)


def _names(table: dict[str, Any], key: str) -> tuple[str, ...]:
    names = table.get(key, [])
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise ValueError(f"task.{key} must be a list of class names")
    return tuple(names)
