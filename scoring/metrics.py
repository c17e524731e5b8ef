"""A metric as a value. Each task kind lists its own."""

from dataclasses import dataclass

from scoring.task import Kind


@dataclass(frozen=True)
class Metric:
    key: str
    title: str
    description: str
    higher_is_better: bool = True
    # Another tool's definition, shown only so that numbers can be compared with that tool's.
    variant: bool = False
    # The key of the metric that this one divides by the number of items.
    per_item_of: str | None = None
    lowest: float = 0
    highest: float | None = 1

    def within_bounds(self, value: float) -> float:
        return max(self.lowest, value if self.highest is None else min(self.highest, value))


def metrics_of(kind: Kind) -> tuple[Metric, ...]:
    """The metrics of a task kind, the primary one first."""
    from scoring.kinds import kind_named  # The kinds import Metric from here.

    return kind_named(kind).metrics
