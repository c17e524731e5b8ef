"""What all public views share."""

from collections.abc import Callable, Sequence
from functools import partial, wraps
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib.messages.storage.cookie import CookieStorage
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import patch_cache_control
from django.views.decorators.http import require_safe

from leaderboard import page_cache
from leaderboard.domain import disclosure
from leaderboard.domain.results import citations, exports, tables
from leaderboard.domain.results.rankings import Ranking
from leaderboard.models import Benchmark, Snapshot, Submission
from leaderboard.transfers import attachment
from scoring.errors import Refusal, shown
from scoring.metrics import Metric

View = Callable[..., HttpResponse]


def public_page(view: View) -> View:
    """Cache a view for visitors, and answer a wrong address with what is wrong with it."""

    def explained(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            return view(request, **arguments)
        except Refusal as refusal:
            return render(request, "400.html", {"reason": str(refusal)}, status=400)
        except (Http404, tables.NoSuchTable) as missing:
            return render(request, "404.html", {"reason": str(missing)}, status=404)

    @wraps(view)
    def served(request: HttpRequest, **arguments: Any) -> HttpResponse:
        if not _is_personal(request):
            return page_cache.serve(request, partial(explained, request, **arguments))
        response = explained(request, **arguments)
        patch_cache_control(response, private=True, no_cache=True)
        return response

    return require_safe(served)


def find_benchmark(slug: str) -> Benchmark:
    if benchmark := Benchmark.objects.filter(slug=slug.lower()).first():
        return benchmark
    raise Http404(f"This site has no benchmark “{shown(slug)}”.")


def find_submission(viewer: disclosure.Viewer, pk: UUID) -> Submission:
    if submission := disclosure.visible_submissions(viewer).filter(pk=pk).first():
        return submission
    raise Http404("There is no such submission, or it is private or off the tables.")


def chosen_metric(request: HttpRequest, metrics: Sequence[Metric]) -> Metric:
    by_key = {metric.key: metric for metric in metrics}
    return by_key[tables.chosen(request.GET, "metric", list(by_key))]


def export(
    ranking: Ranking, wanted: str, url: str, snapshot: Snapshot | None = None
) -> HttpResponse:
    """A ranking as a download. `url` is the address that BibTeX cites."""
    wanted = wanted.lower()
    tables.require_choice("format", wanted, [*exports.FORMATS, "bibtex"])
    prefix = f"snapshot-{snapshot.created_at:%Y-%m-%d}-" if snapshot else ""
    if wanted == "bibtex":
        name = f"{prefix}{ranking.heading.benchmark}.bib"
        return attachment(citations.of_table(ranking, url, snapshot), citations.CONTENT_TYPE, name)
    form = exports.FORMATS[wanted]
    name = prefix + form.file_name(ranking.heading)
    return attachment(form.write(ranking), form.content_type, name)


def _is_personal(request: HttpRequest) -> bool:
    cookies = request.COOKIES
    if cookies.get(CookieStorage.cookie_name):
        return True
    return settings.SESSION_COOKIE_NAME in cookies and request.user.is_authenticated
