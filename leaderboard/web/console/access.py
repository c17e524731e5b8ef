"""What every console view shares: who may open it, and how a refusal is shown."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.forms import Form
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.cache import never_cache

from leaderboard.domain import disclosure, readiness
from leaderboard.domain.organising import moderation, schedule
from leaderboard.models import Benchmark, Heartbeat, User
from leaderboard.storage import StorageUnavailable
from scoring.errors import Refusal

View = Callable[..., HttpResponseBase]
ROWS_PER_PAGE = 50


def private_page(view: View) -> View:
    return never_cache(login_required(view))


def for_organisers_of(model: type[Model]) -> Callable[[View], View]:
    """Hand a view the row that its address names, if the user organises that row's benchmark."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, **address: Any) -> HttpResponseBase:
            key = "slug" if model is Benchmark else "pk"
            row: Any = get_object_or_404(model, **{key: address.pop(key)})
            disclosure.require_organiser(organiser(request), getattr(row, "benchmark", row))
            return view(request, row, **address)

        return private_page(guarded)

    return decorate


def organiser(request: HttpRequest) -> User:
    return cast(User, request.user)


def show(request: HttpRequest, template: str, benchmark: Benchmark, **context: Any) -> HttpResponse:
    """Render a page within a benchmark's tabs."""
    frame = {
        "benchmark": benchmark,
        "phase": schedule.phase(benchmark),
        "flagged_count": moderation.flagged(benchmark).count(),
        "failed_count": benchmark.jobs.filter(failed=True).count(),
        "is_unattended": _is_unattended(benchmark),
    }
    return render(request, f"console/{template}.html", frame | context)


def page_of(request: HttpRequest, rows: QuerySet[Any] | list[Any], key: str = "page") -> Page[Any]:
    return Paginator(rows, ROWS_PER_PAGE).get_page(request.GET.get(key))


def posted(request: HttpRequest, action: str = "") -> dict[str, Any]:
    """The arguments that bind a form, if it was sent. `action` tells a page's forms apart."""
    if request.method == "POST" and request.POST.get("action", "") == action:
        return {"data": request.POST, "files": request.FILES}
    return {}


@contextmanager
def reported(request: HttpRequest, success: str, form: Form | None = None) -> Iterator[None]:
    """Confirm the block's deed, or show its refusal: in the form, so that nothing typed is lost."""
    try:
        yield
    except (Refusal, StorageUnavailable) as refusal:
        for problem in getattr(refusal, "problems", [str(refusal)]):
            if form is None:
                messages.error(request, problem)
            else:
                form.add_error(None, problem)
    else:
        if success:
            messages.success(request, success)


def _is_unattended(benchmark: Benchmark) -> bool:
    overdue = benchmark.jobs.waiting().filter(due_at__lt=timezone.now() - readiness.SILENCE)
    return overdue.exists() and not readiness.alive(Heartbeat.Role.WORKER).exists()
