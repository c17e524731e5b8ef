"""Deleting one's account. What a team shares stays with the team."""

from django.core.cache import cache
from django.db import transaction
from django.db.models import Count, QuerySet

from leaderboard.domain import audit
from leaderboard.domain.entries import runs, submissions
from leaderboard.domain.entries.quotas import QuotaExceeded
from leaderboard.domain.locks import locked
from leaderboard.domain.people import teams
from leaderboard.models import Submission, Team, User
from scoring.errors import Refusal

PASSWORD_TRIES, PASSWORD_TRIES_SECONDS = 5, 300


def submissions_lost(user: User) -> QuerySet[Submission]:
    """Those of the teams that have no other member."""
    return Submission.objects.filter(team__in=_lone_teams(user)).order_by("benchmark", "created_at")


def delete_account(*, user: User, password: str) -> None:
    _require_password(user, password)
    owners = User.objects.filter(is_superuser=True, is_active=True)
    if user.is_superuser and not owners.exclude(pk=user.pk).exists():
        raise Refusal("This is the site's only owner. Make another account an owner first.")
    with transaction.atomic():
        for submission in submissions_lost(user):
            _erase(user, submission)
        for team in user.teams.all():  # As on leaving
            teams.renew_invitation(by=user, team=team)
        _lone_teams(user).update(name=teams.FORMER_TEAM)
        _lone_teams(user).filter(submissions=None).delete()
        audit.record(by=user, benchmark=None, action="delete account", detail="")
        user.delete()


def _lone_teams(user: User) -> QuerySet[Team]:
    theirs = Team.objects.filter(pk__in=user.teams.all())
    lone = theirs.annotate(size=Count("members")).filter(size=1)
    return Team.objects.filter(pk__in=lone.values("pk"))


def _erase(user: User, submission: Submission) -> None:
    """Leave an empty, withdrawn row, which queued jobs and snapshots may still refer to."""
    with locked(submission.benchmark_id):
        submissions.withdraw(by=user, submission=submission)
        submission.runs.all().delete()
        runs.drop_uploads(submission.uploads.all())
        blank = {"description": "", "paper_url": "", "code_url": "", "declarations": {}}
        submissions.change(submission, name="Deleted", errors=[], **blank)


def _require_password(user: User, password: str) -> None:
    key = f"deletion-tries:{user.pk}"
    tries = cache.get(key, 0)
    if tries >= PASSWORD_TRIES:
        raise QuotaExceeded("The password was wrong too often. Try again in five minutes.")
    if not user.check_password(password):
        cache.set(key, tries + 1, PASSWORD_TRIES_SECONDS)
        raise Refusal("password: That is not your password.")
