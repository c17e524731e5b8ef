"""The charts of a submission: a row for each language, and a column for each setting or pair."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from leaderboard.domain import disclosure
from leaderboard.domain.results import rankings
from leaderboard.domain.results.evidence import TableKey
from leaderboard.domain.results.notation import difference_text, score_text
from leaderboard.domain.results.rankings import Estimate, Scope
from leaderboard.web.public.charts import Axis, Mark
from scoring.benchmarks.definition import Definition

Estimates = Mapping[TableKey, Estimate]
Columns = Mapping[str, tuple[str, ...]]  # By title: the one or two settings that it draws


@dataclass(frozen=True)
class Lane:
    marks: list[Mark | None]
    text: str
    description: str


@dataclass(frozen=True)
class Figure:
    series: tuple[str, ...]  # The names of the two sides, if it has two
    columns: list[str]
    axis: Axis
    rows: list[tuple[Scope, list[Lane | None]]]


def language_profile(definition: Definition, estimates: Estimates) -> Figure | None:
    if len(definition.tracks) == 1:
        return None
    is_lone = len(definition.settings) == 1
    columns = {"" if is_lone else each.title: (each.slug,) for each in definition.settings}
    return _figure(definition, estimates, columns, ())


def contrasts(definition: Definition, estimates: Estimates) -> list[Figure]:
    """A figure for each two values of a facet, such as zero-shot against few-shot."""
    found: dict[tuple[str, str], dict[str, tuple[str, ...]]] = defaultdict(dict)
    for first, second in combinations(definition.settings, 2):
        differing = [key for key, value in first.facets.items() if second.facets.get(key) != value]
        if len(differing) == 1 and first.facets.keys() == second.facets.keys():
            [facet] = differing
            same = ", ".join(value for key, value in first.facets.items() if key != facet)
            series = (first.facets[facet], second.facets[facet])
            found[series][same.capitalize()] = (first.slug, second.slug)
    figures = (_figure(definition, estimates, columns, series) for series, columns in found.items())
    return sorted(filter(None, figures), key=lambda figure: _facet_place(definition, figure))


def _facet_place(definition: Definition, figure: Figure) -> int:
    return min(
        list(setting.facets.values()).index(figure.series[0])
        for setting in definition.settings
        if figure.series[0] in setting.facets.values()
    )


def _figure(
    definition: Definition, estimates: Estimates, columns: Columns, series: tuple[str, ...]
) -> Figure | None:
    drawn: dict[Scope, dict[str, list[Estimate]]] = defaultdict(dict)
    for title, settings in columns.items():
        for scope in rankings.scopes(definition, settings[0]):
            if all((setting, scope.code) in estimates for setting in settings):
                drawn[scope][title] = [estimates[setting, scope.code] for setting in settings]
    if not drawn:
        return None
    titles = [title for title in columns if any(title in row for row in drawn.values())]
    axis = Axis.covering(e for row in drawn.values() for lane in row.values() for e in lane)
    rows = [
        (scope, [_lane(row[title], axis, series) if title in row else None for title in titles])
        for scope, row in sorted(drawn.items(), key=lambda item: not item[0].average)
    ]
    return Figure(series, titles, axis, rows)


def _lane(estimates: Sequence[Estimate], axis: Axis, series: tuple[str, ...]) -> Lane:
    first, last = estimates[0].mean, estimates[-1].mean
    change = None if first is None or last is None else disclosure.rounded(last - first)
    described = [
        f"{name} {score_text(e.mean)}, 95% interval {score_text(e.low)} to {score_text(e.high)}"
        for name, e in zip(series or ["mean"], estimates, strict=True)
    ]
    return Lane(
        marks=[axis.mark(estimate) for estimate in estimates],
        text=difference_text(change) if series else score_text(first),
        description="; ".join(described),
    )
