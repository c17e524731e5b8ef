"""The account page, with its tokens and teams."""

from django.contrib import auth, messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from leaderboard.domain import disclosure
from leaderboard.domain.people import accounts, leaving, teams
from leaderboard.models import Team
from leaderboard.transfers import absolute
from leaderboard.web.base import UserRequest, form_target, posted, reported
from leaderboard.web.participant.forms import NameForm, PasswordForm
from scoring.errors import Refusal


def my_account(request: UserRequest) -> HttpResponse:
    """A new token is shown in the reply itself, so that no session or cookie ever holds it."""
    token = ""
    if request.method == "POST":
        with reported(request):
            name = request.POST.get("name", "").strip() or "Token"
            token = accounts.issue_token(user=request.user, name=name)
    context = {
        "new_token": token,
        "tokens": request.user.tokens.order_by("pk"),
        "teams": teams.of_user(request.user).prefetch_related("members"),
    }
    return render(request, "participant/account.html", context)


@form_target
def revoke_token(request: UserRequest, pk: int) -> HttpResponse:
    get_object_or_404(request.user.tokens, pk=pk).delete()
    messages.success(request, "The token is revoked.")
    return redirect("my-account")


def delete_account(request: UserRequest) -> HttpResponse:
    form = PasswordForm(**posted(request))
    if form.is_valid():
        with reported(request, form=form):
            leaving.delete_account(user=request.user, password=form.cleaned_data["password"])
            auth.logout(request)
            messages.success(request, "Your account is deleted.")
            return redirect("home")
    lost = leaving.submissions_lost(request.user).filter(check_only=False)
    context = {"form": form, "lost": lost.select_related("benchmark")}
    return render(request, "participant/delete.html", context)


@form_target
def create_team(request: UserRequest) -> HttpResponse:
    with reported(request):
        team = teams.create(by=request.user, name=request.POST.get("name", ""))
        return redirect("my-team", team.pk)
    return redirect("my-account")


def my_team(request: UserRequest, pk: int) -> HttpResponse:
    team = _own_team(request, pk)
    form = NameForm(**posted(request), initial={"name": team.name})
    if form.is_valid():
        with reported(request, form=form):
            teams.rename(by=request.user, team=team, name=form.cleaned_data["name"])
            return redirect("my-team", pk)
    context = {
        "team": team,
        "form": form,
        "members": teams.members(team),
        "removable": teams.removable(request.user, team),
        "link": absolute(request, reverse("invitation", args=[team.invitation])),
    }
    return render(request, "participant/team.html", context)


@form_target
def renew_invitation(request: UserRequest, pk: int) -> HttpResponse:
    with reported(request, "The old link no longer works."):
        teams.renew_invitation(by=request.user, team=_own_team(request, pk))
    return redirect("my-team", pk)


@form_target
def remove_member(request: UserRequest, pk: int, member_id: int) -> HttpResponse:
    team = _own_team(request, pk)
    member = get_object_or_404(team.members, pk=member_id)
    with reported(request, f"{member} is no longer in {team}."):
        teams.remove_member(by=request.user, team=team, member=member)
    return redirect("my-account") if member == request.user else redirect("my-team", pk)


def invitation(request: UserRequest, code: str) -> HttpResponse:
    try:
        team = teams.invited_to(code)
    except Refusal as refusal:
        context = {"problem": str(refusal)}
        return render(request, "participant/invitation.html", context, status=404)
    if request.method == "POST":
        with reported(request):
            teams.join(by=request.user, invitation=code)
    if disclosure.is_member(request.user, team):
        return redirect("my-team", team.pk)
    return render(request, "participant/invitation.html", {"team": team})


def _own_team(request: UserRequest, pk: int) -> Team:
    return get_object_or_404(request.user.teams, pk=pk)
