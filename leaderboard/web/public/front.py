"""The home page, and each benchmark's own."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from leaderboard.domain.gold import test_sets
from leaderboard.domain.organising import benchmarks, schedule
from leaderboard.domain.results import highlights, rankings
from leaderboard.models import Benchmark
from leaderboard.transfers import absolute
from leaderboard.web.public import pages
from leaderboard.web.public.ranking_table import ranking_table

LEADERS = 5
ARRIVALS = 3


@pages.public_page
def home(request: HttpRequest) -> HttpResponse:
    boards: list[dict[str, Any]] = [
        _highlights(each) | {"latest": highlights.latest(each, ARRIVALS)}
        for each in benchmarks.in_order()
    ]
    return render(request, "public/home.html", {"boards": boards})


@pages.public_page
def benchmark(request: HttpRequest, slug: str) -> HttpResponse:
    found = pages.find_benchmark(slug)
    context = _highlights(found) | {
        "definition": found.definition,
        "why_closed": schedule.why_closed(found, timezone.now()),
        "has_closed": schedule.has_closed(found),
        "scales": test_sets.scales(found),
        "site_url": absolute(request, "/").rstrip("/"),
        "snapshots": found.snapshots.listed(),
    }
    return render(request, "public/benchmark.html", context)


def _highlights(benchmark: Benchmark) -> dict[str, Any]:
    definition = benchmark.definition
    first_settings = {code: setting for setting, code in reversed(definition.tracks)}
    languages = [
        (language, setting, rankings.scope(definition, setting, language.code))
        for language in definition.languages
        for setting in [first_settings[language.code]]
    ]
    return {
        "benchmark": benchmark,
        "basis": rankings.basis(benchmark),
        "table": ranking_table(highlights.leaders(benchmark, LEADERS)),
        "entries": highlights.listed_submissions(benchmark).count(),
        "languages": languages,
    }
