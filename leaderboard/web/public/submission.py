"""A submission's public page, its badge and its BibTeX entry."""

from collections import defaultdict
from dataclasses import dataclass
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from leaderboard.domain import disclosure
from leaderboard.domain.entries import reports
from leaderboard.domain.entries.run_reports import RunReport
from leaderboard.domain.organising import finals
from leaderboard.domain.results import citations, placings, rankings, tables
from leaderboard.domain.results.evidence import TableKey
from leaderboard.domain.results.placings import Placing
from leaderboard.domain.results.rankings import Estimate, Scope
from leaderboard.models import Submission
from leaderboard.transfers import absolute, attachment
from leaderboard.web.public import badges, figures, pages
from scoring import comparison
from scoring.benchmarks.definition import Definition, Setting

Seeds = list[tuple[int, dict[str, float | None]]]


@dataclass(frozen=True)
class TrackLines:
    scope: Scope
    placing: Placing
    seeds: Seeds


@pages.public_page
def submission(request: HttpRequest, pk: UUID) -> HttpResponse:
    entry = pages.find_submission(request.user, pk)
    benchmark, definition = entry.benchmark, entry.benchmark.definition
    private = tables.wants_private(request.GET)
    placed = placings.of(entry, private=private)
    if private and not placed:
        raise Http404("This submission stands in no final ranking.")
    is_listed = disclosure.is_listed(entry)
    # A listed entry looks the same to its team as to anyone, so they can see what it gives away.
    report = reports.report(entry, insider=not is_listed)
    was_scored = any(run.metrics or run.outdated for run in report.runs)
    if not was_scored and disclosure.is_member(request.user, entry.team):
        return redirect("my-submission", entry.pk)  # Which says why
    metrics = comparison.testable(definition.metrics)
    metric = pages.chosen_metric(request, metrics)
    estimates = {key: each.metrics.get(metric.key, Estimate()) for key, each in placed.items()}
    sections = _sections(definition, placed, report.runs, private)
    context = {
        "benchmark": benchmark,
        "definition": definition,
        "basis": rankings.basis(benchmark),
        "report": report,
        "is_listed": is_listed,
        "insider": disclosure.is_insider(request.user, entry),
        "may_choose_final": is_listed
        and disclosure.is_member(request.user, entry.team)
        and finals.takes_finals(benchmark),
        "private": private,
        "has_final": True in disclosure.open_shares(benchmark, entry),
        "declared": [
            (each.label, report.declarations[each.key])
            for each in definition.declarations
            if each.key in report.declarations
        ],
        "metric": metric,
        "metrics": metrics,
        "profile": figures.language_profile(definition, estimates),
        "contrasts": figures.contrasts(definition, estimates),
        "sections": sections,
        # A tile for each setting, or for each metric where there is one setting.
        "tile_metrics": metrics if len(sections) == 1 else metrics[:1],
        "quotes": _quotes(request, entry, private) if is_listed and placed else None,
    }
    return render(request, "public/submission.html", context)


@pages.public_page
def badge(request: HttpRequest, pk: UUID) -> HttpResponse:
    entry = pages.find_submission(disclosure.VISITOR, pk)
    private = tables.wants_private(request.GET)
    placed = placings.of(entry, private=private)
    key = placings.headline(entry, placed)
    if key and (request.GET.get("setting") or request.GET.get("language")):
        key = entry.benchmark.definition.find_table(
            request.GET.get("setting") or key[0], request.GET.get("language") or key[1]
        )
    if key is None or key not in placed:
        raise Http404("This submission does not stand in that table.")
    heading = rankings.heading(entry.benchmark, *key, private=private)
    context = {"badge": badges.of(entry.name, heading, placed[key])}
    return render(request, "public/badge.svg", context, content_type="image/svg+xml")


@pages.public_page
def citation(request: HttpRequest, pk: UUID) -> HttpResponse:
    entry = pages.find_submission(disclosure.VISITOR, pk)
    return attachment(_bibtex(request, entry), citations.CONTENT_TYPE, "citation.bib")


def _bibtex(request: HttpRequest, entry: Submission) -> str:
    url = absolute(request, entry.get_absolute_url())
    return citations.of_submission(entry, rankings.basis(entry.benchmark), url)


def _quotes(request: HttpRequest, entry: Submission, private: bool) -> dict[str, str]:
    path = reverse("badge", args=[entry.pk]) + "?share=private" * private
    image, page = (absolute(request, each) for each in (path, entry.get_absolute_url()))
    return {
        "badge": path,
        "markdown": f"[![Leaderboard result]({image})]({page})",
        "bibtex": _bibtex(request, entry),
    }


def _sections(
    definition: Definition, placed: dict[TableKey, Placing], runs: list[RunReport], private: bool
) -> list[tuple[Setting, list[TrackLines]]]:
    """For each setting that was entered: its averages, then its tracks with their seeds."""
    seeds: dict[TableKey, Seeds] = defaultdict(list)
    for run in runs:
        if metrics := run.private_metrics if private else run.metrics:
            seeds[run.setting, run.language].append((run.seed, metrics))
    lines = defaultdict(list)
    for key, placing in placed.items():
        lines[key[0]].append(TrackLines(rankings.scope(definition, *key), placing, seeds[key]))
    return [(each, lines[each.slug]) for each in definition.settings if each.slug in lines]
