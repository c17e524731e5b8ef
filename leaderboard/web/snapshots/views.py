from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from leaderboard.domain.results import citations, exports, snapshots, tables
from leaderboard.domain.results.rankings import Heading, Ranking
from leaderboard.models import Snapshot
from leaderboard.transfers import absolute
from leaderboard.web.base import page_of
from leaderboard.web.public import pages
from leaderboard.web.public.ranking_table import ranking_table


@pages.public_page
def snapshot(request: HttpRequest, pk: UUID, setting: str = "", language: str = "") -> HttpResponse:
    """One of a snapshot's tables; its first, at the snapshot's own address."""
    found = Snapshot.objects.filter(pk=pk, frozen=True).select_related("benchmark").first()
    if found is None:
        raise Http404("There is no snapshot at this address.")
    context = {"snapshot": found, "benchmark": found.benchmark}
    if found.taken_down_at:
        return render(request, "snapshots/gone.html", context, status=410)
    snapshots.require_known_format(found)
    ranking = _chosen_table(request, found, setting, language)
    url = absolute(request, _address(found, ranking.heading))
    if wanted := request.GET.get("format"):
        return pages.export(ranking, wanted, url, found)
    page = page_of(request, ranking.rows)
    variants = tables.is_on(request.GET.get("variants", ""))
    shown = {
        "page": page,
        "table": ranking_table(Ranking(ranking.heading, list(page)), variants=variants),
        "has_variants": any(metric.variant for metric in ranking.heading.metrics),
        "contents": [(each, _address(found, each)) for each in snapshots.headings(found)],
        "formats": exports.FORMATS,
        "url": url,
        "today": _live_address(found, ranking.heading),
        "bibtex": citations.of_table(ranking, url, found),
    }
    return render(request, "snapshots/table.html", context | shown)


def _chosen_table(request: HttpRequest, found: Snapshot, setting: str, language: str) -> Ranking:
    which = {"setting": setting, "language": language, "private": tables.wants_private(request.GET)}
    if table := found.tables.filter(**which if setting else {}).first():
        return snapshots.ranking(table)
    raise Http404("This snapshot has no such table.")


def _address(found: Snapshot, heading: Heading) -> str:
    path = reverse("snapshot-table", args=[found.pk, heading.setting, heading.scope.code])
    return path + "?share=private" * heading.private


def _live_address(found: Snapshot, heading: Heading) -> str:
    benchmark, table = found.benchmark, (heading.setting, heading.scope.code)
    if table not in benchmark.definition.tables:
        return benchmark.get_absolute_url()
    return reverse("table", args=[benchmark.slug, *table]) + "?share=private" * heading.private
