"""Teams, and which one a user enters a benchmark with."""

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q, QuerySet

from leaderboard.domain import disclosure, names
from leaderboard.domain.entries import sample_files
from leaderboard.domain.locks import mark_changed
from leaderboard.models import Benchmark, Entrant, Run, Submission, Team, User
from leaderboard.models.accounts import new_secret
from scoring.errors import Refusal, listing

MAX_NAME_LENGTH = 150
MAX_TEAMS = 20  # Each brings room for waiting files
FORMER_TEAM = "Deleted account"
RESERVED_NAMES = ("anonymous", FORMER_TEAM.lower())


@transaction.atomic
def personal_team(user: User) -> Team:
    if team := Team.objects.filter(personal_to=user).first():
        return team
    name = user.username
    if _is_taken(name):
        name = f"{name[:130]} ({user.pk})"
    team, _ = Team.objects.get_or_create(personal_to=user, defaults={"name": name})
    team.members.add(user)
    return team


def of_user(user: User) -> QuerySet[Team]:
    if not Team.objects.filter(personal_to=user).exists():
        personal_team(user)
    return user.teams.order_by("pk")


def find(user: User, name: str) -> Team | None:
    """One of a user's teams; None, which stands for the default, if no name is given."""
    if not name:
        return None
    teams = list(of_user(user))
    for team in teams:
        if team.name.casefold() == name.casefold():
            return team
    raise Refusal(f"team: Choose one of yours: {', '.join(team.name for team in teams)}.")


def members(team: Team) -> list[User]:
    """In the order in which they joined."""
    rows = Team.members.through.objects.filter(team=team).select_related("user").order_by("pk")
    return [row.user for row in rows]


@transaction.atomic
def create(*, by: User, name: str) -> Team:
    _require_room(by)
    team = Team.objects.create(name=_free_name(by, name))
    team.members.add(by)
    return team


@transaction.atomic
def rename(*, by: User, team: Team, name: str) -> None:
    disclosure.require_member(by, team)
    team.name = _free_name(by, name, team)
    team.save(update_fields=["name"])
    for benchmark_id in sorted(set(team.submissions.values_list("benchmark", flat=True))):
        mark_changed(benchmark_id)


def invited_to(invitation: str) -> Team:
    if invitation.isprintable() and (team := Team.objects.filter(invitation=invitation).first()):
        return team
    raise Refusal("This invitation is no longer valid. Ask the team for a new link.")


def join(*, by: User, invitation: str) -> Team:
    team = invited_to(invitation)
    if not disclosure.is_member(by, team):
        _require_room(by)
        team.members.add(by)
    return team


def renew_invitation(*, by: User, team: Team) -> None:
    disclosure.require_member(by, team)
    team.invitation = new_secret()
    team.save(update_fields=["invitation"])


def removable(by: User, team: Team) -> list[User]:
    """Oneself, and those who joined later: so a guest cannot take a team over."""
    everyone = members(team)
    later = everyone[everyone.index(by) :] if by in everyone else []
    return [member for member in later if member.pk != team.personal_to_id]


@transaction.atomic
def remove_member(*, by: User, team: Team, member: User) -> None:
    disclosure.require_member(by, team)
    if member.pk == team.personal_to_id:
        raise Refusal("Nobody leaves their personal team.")
    if member not in removable(by, team):
        raise PermissionDenied("You may remove only those who joined after you.")
    if team.members.count() == 1 and team.submissions.filter(withdrawn_at=None).exists():
        raise Refusal("You are the last member. Withdraw the team's submissions before you leave.")
    renew_invitation(by=by, team=team)  # Or the old link would let them back in
    team.members.remove(member)
    if not team.members.exists() and not team.submissions.exists():
        team.delete()


def entered_team(user: User, benchmark: Benchmark) -> Team | None:
    """The team for which the user has sent files, or else one of theirs that has entered.

    A team has entered once a run is waiting or scored, so rejected files bind nobody. Nor does the
    sample, which tells everyone the same, as long as the user has sent files for one team only.
    """
    charged = Q(charged_at__isnull=False) | Q(runs__status__in=Run.PENDING)
    entries = Submission.objects.entries().filter(charged, benchmark=benchmark)
    sent_for = Entrant.objects.filter(user=user, benchmark=benchmark).values("team")
    has_moved = entries.filter(created_by=user).values("team").distinct().count() > 1
    for theirs in (Q(team__in=sent_for), Q(team__in=user.teams.all())):
        for entry in entries.filter(theirs).distinct().order_by("created_at"):
            if has_moved or not sample_files.are_all_of(entry):
                return entry.team
    return None


def default_team(user: User, benchmark: Benchmark) -> Team:
    return choices(user, benchmark)[0]


def only_choice(user: User, benchmark: Benchmark) -> Team:
    """The team for files that name none. Entering binds for good, so it is never guessed."""
    first, *others = choices(user, benchmark)
    if others:
        raise Refusal(
            f"team: You enter {benchmark} with one team only, and you are in "
            f"{listing(team.name for team in [first, *others])}. Name one, as with --team."
        )
    return first


def choices(user: User, benchmark: Benchmark) -> list[Team]:
    """The teams that a user may send files for. One that they have left is never among them."""
    entered = entered_team(user, benchmark)
    if entered and disclosure.is_member(user, entered):
        return [entered]
    return sorted(of_user(user), key=lambda team: team.personal_to_id != user.pk)


def why_not_entrant(user: User, benchmark: Benchmark, team: Team) -> str:
    """The reason why a user may have no file scored for this team; empty if they may."""
    entered = entered_team(user, benchmark)
    if not entered or entered == team:
        return ""
    problem = f"You entered {benchmark} with the team {entered}, and may enter with one only."
    if not disclosure.is_member(user, entered):
        return f"{problem} You have left it: ask a member for an invitation."
    if len(members(team)) == 1:
        return f"{problem} Send the files for {entered}."
    return f"{problem} Invite the others to it, or let one of them send files for {team}."


def require_entrant(user: User, benchmark: Benchmark, team: Team) -> None:
    if reason := why_not_entrant(user, benchmark, team):
        raise Refusal(reason)
    disclosure.require_member(user, team)


def enter(*, by: User, benchmark: Benchmark, team: Team) -> None:
    """Bind a user to a team for good, or changing teams would multiply the quota."""
    require_entrant(by, benchmark, team)
    Entrant.objects.update_or_create(user=by, benchmark=benchmark, defaults={"team": team})


def _require_room(user: User) -> None:
    if user.teams.count() >= MAX_TEAMS:
        raise Refusal(f"An account may be in {MAX_TEAMS} teams. Leave one first.")


def _free_name(by: User, name: str, team: Team | None = None) -> str:
    name = names.one_line("name", name, MAX_NAME_LENGTH)
    somebody_elses = User.objects.filter(username__iexact=name).exclude(pk=by.pk).exists()
    if name != (team and team.name) and (somebody_elses or _is_taken(name, team)):
        raise Refusal(f"name: {name} is taken. Choose another.")
    return name


def _is_taken(name: str, but_for: Team | None = None) -> bool:
    others = Team.objects.exclude(pk=but_for.pk) if but_for else Team.objects.all()
    return name.casefold() in RESERVED_NAMES or others.filter(name__iexact=name).exists()
