"""The heat map of one setting."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import quantiles

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from leaderboard.domain.results import overviews, rankings, tables
from leaderboard.domain.results.notation import MISSING, score_text
from leaderboard.domain.results.overviews import Line, Overview
from leaderboard.web.base import page_of
from leaderboard.web.public import pages
from scoring import comparison
from scoring.benchmarks.definition import ALL_LANGUAGES
from scoring.errors import Refusal

SHADES = 9


@dataclass(frozen=True)
class Cell:
    text: str
    shade: str
    best: bool = False


class Heat:
    """Shades the scores of one page, from the worst to the best."""

    def __init__(self, overview: Overview, lines: Sequence[Line]) -> None:
        self.metric = overview.metric
        columns = {
            scope.code: [v for line in lines if (v := line.scores.get(scope.code)) is not None]
            for scope in overview.columns
        }
        values = [value for column in columns.values() for value in column]
        best, worst = (max, min) if self.metric.higher_is_better else (min, max)
        self.best = best(values, default=0.0)
        self.worst = worst(_without_far_outliers(values), default=0.0)
        self.is_clipped = self.worst != worst(values, default=0.0)
        self.leading = {code: best(column) for code, column in columns.items() if len(column) > 1}

    def cell(self, line: Line, code: str) -> Cell:
        if code not in line.scores:
            return Cell(MISSING, "missing")
        if (value := line.scores[code]) is None:
            return Cell("n/a", "missing")
        part = (value - self.worst) / (self.best - self.worst) if self.best != self.worst else 0.5
        shade = f"shade{min(int(max(part, 0) * SHADES), SHADES - 1)}"
        return Cell(score_text(value), shade, best=value == self.leading.get(code))


def _without_far_outliers(values: list[float]) -> list[float]:
    """By Tukey's outer fences. One inverted file would give all other cells much the same shade."""
    low, _, high = quantiles(values) if len(values) > 1 else (0, 0, 0)
    reach = 3 * (high - low)
    return [x for x in values if low - reach <= x <= high + reach] if reach else values


@pages.public_page
def overview(request: HttpRequest, slug: str, setting: str) -> HttpResponse:
    benchmark = pages.find_benchmark(slug)
    definition = benchmark.definition
    private = tables.wants_private(request.GET)
    lead = tables.find(benchmark, setting, ALL_LANGUAGES, private=private)
    if len(definition.languages_in(setting)) == 1:
        table = reverse("table", args=[slug, setting, lead.language])
        return redirect(table + "?share=private" * private)
    if request.GET.get("format"):
        raise Refusal("format: the overview has no export. Each language and average has its own.")
    metrics = comparison.testable(definition.metrics)
    found = Overview(lead, pages.chosen_metric(request, metrics))
    sort = request.GET.get("sort") or "rank"
    page = page_of(request, found.ordered_ids(sort))
    lines = found.lines(list(page.object_list))
    heat, groups = Heat(found, lines), found.groups
    without_gold = 0 if all(line.rank for line in lines) else rankings.languages_without_gold(lead)
    context = {
        "benchmark": benchmark,
        "setting": definition.setting(setting),
        "scopes": rankings.scopes(definition, setting),
        "basis": rankings.basis(benchmark, setting),
        "without_gold": without_gold,
        "with_gold": len(found.targets) - without_gold,
        "private": private,
        "overview": found,
        "metric": found.metric,
        "metrics": metrics,
        "sort": sort,
        "sorts": {"worst": overviews.WORST, "gap": overviews.GAP},
        "page": page,
        "heat": heat,
        "groups": groups,
        "shades": range(SHADES),
        "rows": [
            (
                line,
                [heat.cell(line, scope.code) for scope in found.averages],
                [[heat.cell(line, scope.code) for scope in group] for group in groups.values()],
            )
            for line in lines
        ],
    }
    return render(request, "public/overview.html", context)
