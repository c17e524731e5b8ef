"""The page that compares two submissions."""

from collections import Counter
from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from leaderboard.domain import disclosure
from leaderboard.domain.results import comparisons, highlights, rankings, tables
from leaderboard.domain.results.comparisons import Comparison
from leaderboard.models import Benchmark, Submission
from leaderboard.web.public import pages
from leaderboard.web.public.charts import Axis
from scoring import comparison
from scoring.benchmarks.definition import ALL_LANGUAGES, Definition
from scoring.errors import Refusal, shown


@pages.public_page
def compare(request: HttpRequest, slug: str) -> HttpResponse:
    benchmark = pages.find_benchmark(slug)
    picks = request.GET.getlist("pick")
    if picks:
        return _with_picks_as_sides(request, picks)
    definition = benchmark.definition
    metrics = comparison.testable(definition.metrics)
    metric, private = pages.chosen_metric(request, metrics), tables.wants_private(request.GET)
    if setting := request.GET.get("setting", ""):
        setting = definition.setting(setting).slug
    language = _language(definition, request.GET.get("language", ""))
    a, b = (_side(request, benchmark, name) for name in "ab")
    context: dict[str, Any] = {
        "benchmark": benchmark,
        "basis": rankings.basis(benchmark),
        "choices": _choices(request, benchmark, private=private),
        "sides": {"a": a, "b": b},
        "a": a,
        "b": b,
        "metric": metric,
        "metrics": metrics,
        "private": private,
        "asked_setting": setting,
        "asked_language": language,
        "one_seed": comparison.ONE_SEED,
    }
    if a and b and a != b:
        result = comparisons.compare(a, b, metric, setting=setting, private=private)
        context |= _forest(result, language) if result else {}
        # No average has them, so the verdict counts more languages than the average does.
        tested = {each.scope.code for each in result.languages} if result else set()
        context["references"] = [
            x for x in definition.languages if x.reference and x.code in tested
        ]
    return render(request, "public/compare.html", context)


def _with_picks_as_sides(request: HttpRequest, picks: list[str]) -> HttpResponse:
    """A table's check boxes lead to the address that can be shared."""
    query = request.GET.copy()
    del query["pick"]
    for name, pick in zip("ab", picks, strict=False):
        query[name] = pick
    return redirect(f"{request.path}?{query.urlencode()}")


def _language(definition: Definition, name: str) -> str:
    """The code of a language, in any of its spellings, or of an average."""
    if not name or any(name == code for _, code in definition.tables) or name == ALL_LANGUAGES:
        return name
    return definition.language(name).code


def _side(request: HttpRequest, benchmark: Benchmark, name: str) -> Submission | None:
    if not (text := request.GET.get(name)):
        return None
    try:
        pk = UUID(text)
    except ValueError:
        raise Refusal(f"{name}: “{shown(text)}” is not the id of a submission.") from None
    submission = pages.find_submission(request.user, pk)
    if submission.benchmark != benchmark:
        raise Http404(f"That submission is on another benchmark than {benchmark}.")
    return submission


def _choices(
    request: HttpRequest, benchmark: Benchmark, *, private: bool
) -> list[tuple[Submission, str, bool]]:
    """Each entry that the viewer may compare, its team as shown, and whether it has a namesake."""
    visible = disclosure.visible_submissions(request.user).filter(benchmark=benchmark)
    entries = highlights.ranked(visible.select_related(None).defer("description", "errors"))
    are_finals = private and benchmark.revealed_at
    listed = [
        (each, _why_unlisted(each) or disclosure.credit(each).team)
        for each in sorted(entries, key=lambda each: (each.name.casefold(), each.created_at))
        if not are_finals or True in disclosure.open_shares(benchmark, each)
    ]
    counts = Counter((each.name, team) for each, team in listed)
    return [(each, team, counts[each.name, team] > 1) for each, team in listed]


def _why_unlisted(entry: Submission) -> str:
    """For an entry that only its team and the organisers are offered."""
    is_private = entry.visibility == Submission.Visibility.PRIVATE
    return "withdrawn" if entry.withdrawn_at else entry.sanction or "private" * is_private


def _forest(result: Comparison, language: str) -> dict[str, Any]:
    contrasts = [*result.overall, *result.groups, *result.languages]
    axis = Axis.covering((each.difference for each in contrasts), zero=True)
    rows = [(each, axis.mark(each.difference)) for each in contrasts]
    return {"result": result, "axis": axis, "rows": rows, "top": result.headline(language)}
