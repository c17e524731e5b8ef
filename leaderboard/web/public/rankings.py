"""The ranking page of one table, and its exports."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from leaderboard.domain.results import exports, rankings, tables
from leaderboard.domain.results.rankings import Ranking
from leaderboard.transfers import absolute
from leaderboard.web.base import page_of
from leaderboard.web.public import pages
from leaderboard.web.public.ranking_table import ranking_table
from scoring.benchmarks.definition import Declaration


@dataclass(frozen=True)
class Filter:
    declaration: Declaration
    name: str
    value: str

    @property
    def menu(self) -> list[tuple[str, bool]]:
        """The choices, and which is chosen. An address may filter by a value that is none."""
        menu = [(each, tables.declares(each, self.value)) for each in self.declaration.choices]
        is_other = bool(self.value) and not any(chosen for _, chosen in menu)
        return menu + [(self.value, True)] * is_other


@pages.public_page
def table(request: HttpRequest, slug: str, setting: str, language: str) -> HttpResponse:
    benchmark = pages.find_benchmark(slug)
    definition = benchmark.definition
    query = tables.Query.parse(definition, request.GET)
    found = tables.find(benchmark, setting, language, private=query.private)
    selection = tables.Selection(found, query)
    if wanted := request.GET.get("format"):
        url = absolute(request, request.path) + "?share=private" * query.private
        return pages.export(selection.ranking(), wanted, url)
    page = page_of(request, selection)
    ranking = Ranking(selection.heading, list(page.object_list))
    variants = tables.is_on(request.GET.get("variants", ""))
    by_rank = query.is_in_rank_order(definition.primary)
    from_the_top = page.number == 1 and by_rank and not query.filters
    context = {
        "benchmark": benchmark,
        "setting": definition.setting(setting),
        "scope": ranking.heading.scope,
        "scopes": rankings.scopes(definition, setting),
        "basis": ranking.heading.basis,
        "query": query,
        "private": query.private,
        "filters": [
            Filter(each, tables.DECLARED + each.key, query.declared.get(each.key, ""))
            for each in definition.declarations
        ],
        "page": page,
        "total": selection.total,
        "without_gold": 0 if selection.total else rankings.languages_without_gold(found),
        "has_lost_runs": not selection.total and rankings.has_lost_runs(found),
        "table": ranking_table(ranking, variants=variants),
        "has_variants": any(metric.variant for metric in definition.metrics),
        "contenders": rankings.contenders(ranking.rows) if from_the_top else [],
        "unsteady": rankings.unsteady(ranking.rows, definition.primary) if from_the_top else [],
        "formats": exports.FORMATS,
    }
    return render(request, "public/table.html", context)
