from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from leaderboard.admin.base import ReadOnly, for_each, owner, owners_site
from leaderboard.domain.people import roles
from leaderboard.models import Team, User

Action = Callable[[Any, HttpRequest, QuerySet[User]], HttpResponse | None]


class OrganisedFilter(admin.RelatedFieldListFilter):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.title = "benchmark organised"


def _one_at_a_time(action: Action) -> Action:
    @wraps(action)
    def counting(self: Any, request: HttpRequest, users: QuerySet[User]) -> HttpResponse | None:
        if len(users) == 1:
            return action(self, request, users)
        messages.error(request, "Select one account at a time for that.")
        return None

    return counting


def _asks_first(title: str, consequence: str) -> Callable[[Action], Action]:
    """For an action that the owner cannot take back."""

    def decorate(action: Action) -> Action:
        @wraps(action)
        def asking(self: Any, request: HttpRequest, users: QuerySet[User]) -> HttpResponse | None:
            if "sure" in request.POST:
                return action(self, request, users)
            context = owners_site.each_context(request) | {"title": title, "users": users}
            context |= {"consequence": consequence, "action": action.__name__}
            return render(request, "admin/confirm.html", context)

        return asking

    return decorate


@admin.register(User, site=owners_site)
class UserAdmin(ReadOnly):
    list_display = ["username", "state", "role", "email", "date_joined"]
    list_filter = ["awaiting_approval", "is_active", ("organised", OrganisedFilter)]
    search_fields = ["username", "email"]
    ordering = ["-awaiting_approval", "-date_joined"]
    also_shown = ["last_login", "two_factor", "organises"]
    actions = [
        "approve",
        "suspend",
        "reinstate",
        "reset_password",
        "remove_two_factor",
        "remove_address",
        "make_owner",
        "remove_owner",
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).prefetch_related("organised")

    def state(self, user: User) -> str:
        if user.awaiting_approval:
            return "Waits for approval"
        if not user.is_active:
            return "Declined" if roles.was_declined(user) else "Suspended"
        return "Must confirm its address" if roles.must_confirm_address(user) else "Active"

    def role(self, user: User) -> str:
        if user.is_superuser:
            return "Owner"
        return "Organiser" if user.organised.all() else "Participant"

    @admin.display(boolean=True, description="two-factor login")
    def two_factor(self, user: User) -> bool:
        return roles.with_two_factor().filter(pk=user.pk).exists()

    def organises(self, user: User) -> str:
        return ", ".join(map(str, user.organised.all())) or "-"

    @admin.action(description="Approve the sign-up")
    def approve(self, request: HttpRequest, users: QuerySet[User]) -> None:
        def approve(user: User) -> None:
            if not roles.approve(by=owner(request), user=user):
                self.message_user(
                    request, f"No mail went to {user}: tell them yourself.", "warning"
                )

        for_each(request, users, approve)

    @admin.action(description="Suspend, or decline the sign-up")
    def suspend(self, request: HttpRequest, users: QuerySet[User]) -> None:
        by, reason = owner(request), "by the site's owner"
        for_each(request, users, lambda user: roles.suspend(by=by, user=user, reason=reason))

    @admin.action(description="Lift the suspension")
    def reinstate(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for_each(request, users, lambda user: roles.reinstate(by=owner(request), user=user))

    @admin.action(description="Reset the password")
    @_one_at_a_time
    @_asks_first(
        "Reset the password?", "Its sessions end. Copy the new password: it is shown once."
    )
    def reset_password(self, request: HttpRequest, users: QuerySet[User]) -> HttpResponse | None:
        # A page rather than a message, which would pass through a cookie.
        password = roles.reset_password(by=owner(request), user=users[0])
        context = {"title": f"New password for {users[0]}", "password": password}
        return render(request, "admin/password.html", owners_site.each_context(request) | context)

    @admin.action(description="Turn two-factor login off")
    @_asks_first("Turn two-factor login off?", "The password alone then logs in.")
    def remove_two_factor(self, request: HttpRequest, users: QuerySet[User]) -> None:
        by = owner(request)
        for_each(request, users, lambda user: roles.remove_two_factor(by=by, user=user))

    @admin.action(description="Remove the address, so that it logs in without confirming one")
    @_asks_first("Remove the address?", "The account then gets no mail, until its user adds one.")
    def remove_address(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for_each(request, users, lambda user: roles.remove_address(by=owner(request), user=user))

    @admin.action(description="Make an owner of the site")
    @_asks_first(
        "Make owners?",
        "An owner can download every benchmark's gold, and manage every account, yours included.",
    )
    def make_owner(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for_each(request, users, lambda user: roles.make_owner(by=owner(request), user=user))

    @admin.action(description="Stop from being an owner")
    def remove_owner(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for_each(request, users, lambda user: roles.remove_owner(by=owner(request), user=user))


@admin.register(Team, site=owners_site)
class TeamAdmin(ReadOnly):
    list_display = ["name", "personal_to", "created_at"]
    search_fields = ["name", "members__username"]
    also_shown = ["members"]
