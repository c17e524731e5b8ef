"""Prepares a ranking for templates/parts/ranking.html. It needs plain data alone."""

from dataclasses import dataclass

from leaderboard.domain.results.notation import score_text
from leaderboard.domain.results.rankings import Estimate, Heading, Ranking, Row
from leaderboard.web.public.charts import Axis, Mark
from scoring.metrics import Metric


@dataclass(frozen=True)
class Cell:
    mean: str
    sd: str
    interval: str
    mark: Mark | None

    @classmethod
    def of(cls, estimate: Estimate | None, metric: Metric, axis: Axis) -> "Cell":
        estimate = estimate or Estimate()
        ends = [score_text(end, metric) for end in (estimate.low, estimate.high) if end is not None]
        return cls(
            mean=score_text(estimate.mean, metric),
            sd="" if estimate.sd is None else score_text(estimate.sd, metric),
            interval=" to ".join(ends),
            mark=axis.mark(estimate),
        )


@dataclass(frozen=True)
class Line:
    row: Row
    primary: Cell
    others: list[Cell]


@dataclass(frozen=True)
class RankingTable:
    heading: Heading
    primary: Metric
    others: list[Metric]
    axis: Axis
    lines: list[Line]

    @property
    def variants(self) -> list[Metric]:
        return [metric for metric in self.others if metric.variant]

    @property
    def has_provisional(self) -> bool:
        return any(line.row.provisional for line in self.lines)

    @property
    def has_lone_seeds(self) -> bool:
        return any(line.row.seeds == 1 for line in self.lines)


def ranking_table(ranking: Ranking, *, variants: bool = False) -> RankingTable:
    """`variants` adds the columns that follow other tools' definitions."""
    metrics = [metric for metric in ranking.heading.metrics if variants or not metric.variant]
    axes = [
        Axis.covering(row.metrics.get(metric.key, Estimate()) for row in ranking.rows)
        for metric in metrics
    ]
    lines = []
    for row in ranking.rows:
        primary, *others = (
            Cell.of(row.metrics.get(metric.key), metric, axis)
            for metric, axis in zip(metrics, axes, strict=True)
        )
        lines.append(Line(row, primary, others))
    return RankingTable(ranking.heading, metrics[0], metrics[1:], axes[0], lines)
