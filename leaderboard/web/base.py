"""What all views share: the login, forms, refusals and pagination."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.paginator import Page, Paginator
from django.forms import Form
from django.http import HttpRequest, HttpResponseBase, HttpResponseNotAllowed
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache

from leaderboard.models import User
from leaderboard.storage import StorageUnavailable
from scoring.errors import Refusal

View = Callable[..., HttpResponseBase]
ROWS_PER_PAGE = 50
LOGGED_OUT = "You had been logged out, so nothing was saved or done. Log in, and do it again."


class UserRequest(HttpRequest):
    """A request that has passed `private_page`."""

    user: User


def private_page(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if request.user.is_authenticated:
            return view(request, **arguments)
        if request.method != "POST":
            return redirect_to_login(request.get_full_path())
        # The login cannot send the form again, so it leads back to the page that had it.
        messages.warning(request, LOGGED_OUT)
        came_from = request.headers.get("Referer", "")
        is_ours = url_has_allowed_host_and_scheme(came_from, request.get_host())
        return redirect_to_login(came_from if is_ours else "/")

    return never_cache(guarded)


def form_target(view: View) -> View:
    """An address that only takes a form. A browser that opens it gets a page that says so."""

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if request.method == "POST":
            return view(request, **arguments)
        return HttpResponseNotAllowed(["POST"], render_to_string("405.html", request=request))

    return guarded


def private_file(view: View, *, page: str) -> View:
    """A download that `page` offers. The route of that page takes the download's first argument."""

    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if request.user.is_authenticated:
            return view(request, **arguments)
        # A login that led straight to a file would leave its own form on the screen.
        return redirect_to_login(reverse(page, args=[*arguments.values()][:1]))

    return never_cache(guarded)


def page_of(request: HttpRequest, rows: Any, key: str = "page") -> Page[Any]:
    return Paginator(rows, ROWS_PER_PAGE).get_page(request.GET.get(key))


def posted(request: HttpRequest, action: str = "") -> dict[str, Any]:
    """The arguments that bind a form, if it was sent. `action` tells a page's forms apart."""
    if request.method == "POST" and request.POST.get("action", "") == action:
        return {"data": request.POST, "files": request.FILES}
    return {}


@contextmanager
def reported(request: HttpRequest, success: str = "", form: Form | None = None) -> Iterator[None]:
    """Confirm the block's deed, or show its refusal: in the form, so that nothing typed is lost."""
    try:
        yield
    except (Refusal, StorageUnavailable) as refusal:
        for problem in getattr(refusal, "problems", [str(refusal)]):
            if form is None:
                messages.error(request, problem)
            else:
                _add_beside_its_field(form, problem)
    else:
        if success:
            messages.success(request, success)


def _add_beside_its_field(form: Form, problem: str) -> None:
    """A problem about a field starts with its name. Any other goes above the form."""
    name, _, rest = problem.partition(": ")
    field = next((each for each in form.fields if each.rpartition(".")[2] == name), None)
    form.add_error(field, rest if field else problem)
