"""Teams: their quota, and suspending an account."""

from django.db.models import Count, Max, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from leaderboard.domain import audit
from leaderboard.domain.entries import quotas
from leaderboard.domain.organising import moderation
from leaderboard.domain.people import roles
from leaderboard.models import Benchmark, Team, User
from leaderboard.web.base import UserRequest, page_of, posted, reported
from leaderboard.web.console import forms
from leaderboard.web.console.access import for_organisers_of, show


@for_organisers_of(Benchmark)
def teams(request: UserRequest, benchmark: Benchmark) -> HttpResponse:
    search = forms.SearchForm(request.GET)
    matching = Team.objects.filter(
        Q(name__icontains=search.text) | Q(members__username__icontains=search.text)
    )
    found = _teams(benchmark).filter(pk__in=matching).prefetch_related("members")
    page = page_of(request, found)
    rows = [(team, quotas.allowance(team, benchmark)) for team in page]
    return show(request, "teams", benchmark, search=search, page=page, rows=rows)


@for_organisers_of(Benchmark)
def team(request: UserRequest, benchmark: Benchmark, team_id: int) -> HttpResponse:
    by, team = request.user, get_object_or_404(_teams(benchmark), pk=team_id)
    here = redirect("console-team", benchmark.slug, team.pk)
    members = {user.username: user for user in team.members.order_by("username")}
    within_reach = [
        name
        for name, user in members.items()
        if user.is_active and roles.may_suspend(by, user, benchmark)
    ]
    grant = forms.GrantForm(**posted(request, "grant"))
    suspension = forms.SuspendForm(within_reach, **posted(request, "suspend"))
    if grant.is_valid():
        with reported(request, "The quota has been granted, until the next reset.", grant):
            moderation.grant_quota(by=by, benchmark=benchmark, team=team, **grant.cleaned_data)
            return here
    elif suspension.is_valid():
        with reported(request, "The account has been suspended.", suspension):
            user, reason = (
                members[suspension.cleaned_data["user"]],
                suspension.cleaned_data["reason"],
            )
            roles.suspend(by=by, user=user, reason=reason, benchmark=benchmark)
            return here
    elif posted(request, "reinstate") and request.POST.get("user") in members:
        with reported(request, "The suspension has been lifted."):
            roles.reinstate(by=by, user=members[request.POST["user"]], benchmark=benchmark)
        return here
    return show(
        request,
        "team",
        benchmark,
        team=team,
        members=[(user, _can_return(by, user)) for user in members.values()],
        allowance=quotas.allowance(team, benchmark),
        entries=benchmark.submissions.entries().filter(team=team).order_by("-created_at")[:20],
        history=audit.history(team, *members.values()).filter(benchmark=benchmark)[:20],
        grant=grant,
        suspension=suspension if within_reach else None,
    )


def _teams(benchmark: Benchmark) -> QuerySet[Team]:
    entered = Team.objects.filter(submissions__benchmark=benchmark, submissions__check_only=False)
    counted = entered.annotate(entries=Count("submissions"), latest=Max("submissions__created_at"))
    return counted.order_by("-latest")


def _can_return(by: User, user: User) -> bool:
    return not user.is_active and roles.may_reinstate(by, user)
