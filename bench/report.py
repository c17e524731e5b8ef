"""Prints results as Markdown tables, and fails a benchmark that has missed a target."""

import math
import sys
from typing import NoReturn

_missed: list[str] = []


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def head(*columns: str) -> None:
    row(*columns)
    row(*["---"] * len(columns))


def measures() -> None:
    head("Measure", "Value", "Target", "From")


def measure(
    what: str, value: float, source: str = "", *, least: float = 0, most: float = math.inf
) -> None:
    """A row under `measures`. `source` gives the figures that a ratio is made of."""
    target = f"≥ {least:,g}" if least else f"≤ {most:,g}" if most < math.inf else ""
    is_met = require(what, least <= value <= most)
    text = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    row(what, text, target if is_met else f"{target}: MISSED", source)


def require(what: str, is_met: bool) -> bool:
    if not is_met:
        _missed.append(what)
    return is_met


def end() -> NoReturn:
    sys.exit(f"Missed: {'; '.join(_missed)}" if _missed else 0)
