"""What every console view shares: who may open it, and the tabs around it."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db.models import Model
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render

from leaderboard.domain import disclosure, readiness
from leaderboard.domain.organising import moderation, schedule
from leaderboard.models import Benchmark
from leaderboard.web.base import UserRequest, View, private_page


def for_organisers_of(model: type[Model]) -> Callable[[View], View]:
    """Hand a view the row that its address names, if the user organises that row's benchmark."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: UserRequest, **address: Any) -> HttpResponseBase:
            key = "slug" if model is Benchmark else "pk"
            row: Any = get_object_or_404(model, **{key: address.pop(key)})
            disclosure.require_organiser(request.user, getattr(row, "benchmark", row))
            return view(request, row, **address)

        return private_page(guarded)

    return decorate


def show(request: HttpRequest, template: str, benchmark: Benchmark, **context: Any) -> HttpResponse:
    """Render a page within a benchmark's tabs."""
    frame = {
        "benchmark": benchmark,
        "phase": schedule.phase(benchmark),
        "flagged": set(moderation.flagged(benchmark).values_list("pk", flat=True)),
        "failed_count": benchmark.jobs.filter(failed=True).count(),
        "hold_up": readiness.hold_up(benchmark),
    }
    return render(request, f"console/{template}.html", frame | context)
