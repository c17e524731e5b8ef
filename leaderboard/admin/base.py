"""An admin that reads rows, and changes them only through actions that call the domain."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar, cast

from allauth.account.decorators import secure_admin_login
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html

from leaderboard.models import User
from scoring.errors import Refusal, listing

Row = TypeVar("Row")


class OwnersSite(admin.AdminSite):
    """A site of its own, so that no library's models, such as TOTP secrets, appear in it."""

    site_header = site_title = "Polyboard admin"
    enable_nav_sidebar = False
    index_title = "Accounts and records"

    def has_permission(self, request: HttpRequest) -> bool:
        return isinstance(request.user, User) and request.user.is_superuser

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """Django's own form would skip two-factor login, the throttle and the approval."""
        return cast(HttpResponse, secure_admin_login(self._enter)(request))

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("account_change_password")

    def _enter(self, request: HttpRequest) -> HttpResponse:
        if not self.has_permission(request):
            raise PermissionDenied
        return redirect("admin:index")


owners_site = OwnersSite()
owners_site.disable_action("delete_selected")


class ReadOnly(admin.ModelAdmin):  # type: ignore[type-arg]
    also_shown: Sequence[str] = ()  # On a row's own page, beside the list's columns

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return [*self.list_display, *self.also_shown]

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *arguments: Any, **options: Any
    ) -> HttpResponse:
        """A row's own page offers the actions of its list."""
        context["action_choices"] = self.get_action_choices(request) if self.actions else []
        return super().render_change_form(request, context, *arguments, **options)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


def owner(request: HttpRequest) -> User:
    return cast(User, request.user)


def for_each(request: HttpRequest, rows: Iterable[Row], deed: Callable[[Row], object]) -> None:
    """Apply a domain function to each selected row, and report what it refuses."""
    done = []
    for row in rows:
        try:
            deed(row)
            done.append(str(row))
        except (Refusal, PermissionDenied) as refusal:
            messages.error(request, f"Not done for {listing([str(row)])}: {refusal}")
    if done:
        messages.success(request, f"Done for {listing(done)}.")


def console_link(name: str, *arguments: object) -> str:
    return format_html('<a href="{}">Manage in the console</a>', reverse(name, args=arguments))
