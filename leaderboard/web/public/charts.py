"""Lays out dots and intervals. Positions are percentages, so a chart fits any width."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from leaderboard.domain.results.rankings import Estimate

MARGIN = 0.05  # Of the span, at each end
LABEL_ROOM = 5  # Per cent of the width that a tick's label needs at an edge
MOST_TICKS = 6
SIDE_ROOM = 35  # Per cent of the width that the name of a side of zero needs


@dataclass(frozen=True)
class Tick:
    x: str
    label: str
    zero: bool
    minor: bool  # Every other one: a narrow chart leaves its label out


@dataclass(frozen=True)
class Mark:
    x: str
    low: str = ""  # Both ends are empty where there is no interval
    high: str = ""


@dataclass(frozen=True)
class Axis:
    start: float
    end: float
    ticks: list[Tick]

    @classmethod
    def covering(cls, estimates: Iterable[Estimate], *, zero: bool = False) -> "Axis":
        values = [v for e in estimates for v in (e.mean, e.low, e.high) if v is not None]
        values += [0.0] * (zero or not values)
        low, high = min(values), max(values)
        if low == high and not zero:  # Room on both sides could pass the metric's bounds
            low, high = min(low, 0), max(high, 0) if high else 1
        margin = (high - low) * MARGIN or MARGIN
        return cls(low - margin, high + margin, _ticks(low - margin, high + margin))

    @property
    def roomy_sides(self) -> tuple[bool, bool]:
        """Whether there is room for a name below zero, and above it."""
        zero = _place(0, self.start, self.end)
        return zero >= SIDE_ROOM, zero <= 100 - SIDE_ROOM

    def mark(self, estimate: Estimate | None) -> Mark | None:
        if estimate is None or estimate.mean is None:
            return None
        values = (estimate.mean, estimate.low, estimate.high)
        return Mark(*(f"{_place(v, self.start, self.end):.1f}%" for v in values if v is not None))


def _place(value: float, start: float, end: float) -> float:
    return 100 * (value - start) / (end - start)


def _ticks(start: float, end: float) -> list[Tick]:
    least = (end - start) / MOST_TICKS
    power = 10.0 ** math.floor(math.log10(least))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)
    decimals = max(0, -math.floor(math.log10(step) + 1e-9))
    ticks = []
    for count in range(math.ceil(start / step), math.floor(end / step) + 1):
        x = _place(count * step, start, end)
        if count == 0 or LABEL_ROOM <= x <= 100 - LABEL_ROOM:
            label = f"{count * step:.{decimals * bool(count)}f}".replace("-", "−")
            ticks.append(Tick(f"{x:.1f}%", label, zero=count == 0, minor=count % 2 == 1))
    if len(ticks) > 4 and any(
        len(t.label) > 4 or "−" in t.label for t in ticks
    ):  # They would touch
        return [tick for tick in ticks if not tick.minor]
    if sum(not tick.minor for tick in ticks) < 2:  # One label gives no scale: keep the outer two
        return [replace(tick, minor=0 < n < len(ticks) - 1) for n, tick in enumerate(ticks)]
    return ticks
