"""Who organises a benchmark, and what organisers and the site's owner may do to an account."""

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.core.mail import send_mail
from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse

from leaderboard.domain import audit, disclosure
from leaderboard.domain.locks import locked
from leaderboard.domain.organising.moderation import required_reason
from leaderboard.domain.people import accounts
from leaderboard.models import Benchmark, Entrant, LogEntry, User
from scoring.errors import Refusal

SUSPEND, DECLINE = "suspend account", "decline account"


def appoint(*, by: User | None, benchmark: Benchmark, user: User) -> None:
    disclosure.require_organiser(by, benchmark)
    if not user.is_active:
        raise Refusal(f"The account {user} is suspended, or still waits for approval.")
    with locked(benchmark.pk):
        if benchmark.organisers.filter(pk=user.pk).exists():
            raise Refusal(f"{user} organises {benchmark} already.")
        benchmark.organisers.add(user)
        _log(by, benchmark, "appoint organiser", user)


def appointment_warning(benchmark: Benchmark, user: User) -> str:
    takes_part = user in participants(benchmark) and user not in benchmark.organisers.all()
    return f"{user} takes part in {benchmark}, and would see its labels." * takes_part


def may_dismiss(by: User, user: User) -> bool:
    """Organisers are equals, so none can lock another out."""
    return by.is_superuser or by == user


def dismiss(*, by: User, benchmark: Benchmark, user: User) -> None:
    disclosure.require_organiser(by, benchmark)
    if not may_dismiss(by, user):
        raise PermissionDenied("Only the site's owner may dismiss another organiser.")
    with locked(benchmark.pk):
        has_owner = User.objects.filter(is_superuser=True, is_active=True).exists()
        if not (has_owner or benchmark.organisers.exclude(pk=user.pk).exists()):
            raise Refusal("You are the last organiser, and the site has no owner. Appoint another.")
        benchmark.organisers.remove(user)
        _log(by, benchmark, "step down" if by == user else "dismiss organiser", user)


def participants(benchmark: Benchmark) -> QuerySet[User]:
    members = User.objects.filter(teams__submissions__benchmark=benchmark).values("pk")
    entrants = Entrant.objects.filter(benchmark=benchmark).values("user")
    return User.objects.filter(Q(pk__in=members) | Q(pk__in=entrants))


def may_suspend(by: User, user: User, benchmark: Benchmark | None) -> bool:
    """A suspension holds on the whole site, so organisers reach only their own participants."""
    if by == user:
        return False
    if by.is_superuser:
        return True
    if benchmark is None or user.is_superuser or user.organised.exists():
        return False
    takes_part = participants(benchmark).filter(pk=user.pk).exists()
    return takes_part and disclosure.is_organiser(by, benchmark)


def may_reinstate(by: User, user: User) -> bool:
    """Only the owner lifts a suspension that the owner or another benchmark imposed."""
    imposed = _last_suspension(user)
    if by.is_superuser or imposed is None or imposed.benchmark is None:
        return by.is_superuser
    by_an_owner = User.objects.filter(username=imposed.actor, is_superuser=True).exists()
    return not by_an_owner and disclosure.is_organiser(by, imposed.benchmark)


@transaction.atomic
def suspend(*, by: User, user: User, reason: str, benchmark: Benchmark | None = None) -> None:
    """End an account's sessions, logins and tokens. Its submissions stay."""
    if not may_suspend(by, user, benchmark):
        raise PermissionDenied(
            "Nobody may suspend their own account."
            if by == user
            else "Only the site's owner may suspend an organiser, or an account that has not "
            "entered this benchmark."
        )
    reachable = User.objects.filter(Q(is_active=True) | Q(awaiting_approval=True), pk=user.pk)
    if not reachable.update(is_active=False, awaiting_approval=False):
        raise Refusal(f"The account {user} is suspended already.")
    _log(
        by, benchmark, DECLINE if user.awaiting_approval else SUSPEND, user, required_reason(reason)
    )


@transaction.atomic
def reinstate(*, by: User, user: User, benchmark: Benchmark | None = None) -> None:
    if not may_reinstate(by, user):
        raise PermissionDenied("Only the site's owner may lift a suspension that others imposed.")
    suspended = User.objects.filter(pk=user.pk, is_active=False, awaiting_approval=False)
    if not suspended.update(is_active=True):
        raise Refusal(f"The account {user} is not suspended.")
    imposed = _last_suspension(user)
    _log(by, benchmark or (imposed.benchmark if imposed else None), "reinstate account", user)


def _last_suspension(user: User) -> LogEntry | None:
    return audit.history(user).filter(action__in=[SUSPEND, DECLINE]).first()


def was_declined(user: User) -> bool:
    """For an inactive account: whether it was never let in."""
    last = _last_suspension(user)
    return last is not None and last.action == DECLINE


def approve(*, by: User, user: User) -> bool:
    """Whether a mail tells the user so."""
    _require_owner(by)
    with transaction.atomic():
        waiting = accounts.awaiting_approval().filter(pk=user.pk)
        if not waiting.update(awaiting_approval=False, is_active=True):
            raise Refusal(f"{user} is not waiting for approval.")
        _log(by, None, "approve account", user)
    subject = f"{settings.ACCOUNT_EMAIL_SUBJECT_PREFIX}Your account is approved"
    body = (
        f"You can now log in as {user}: {settings.SITE_URL}{reverse('account_login')}\n\n"
        "Your first login sends you a link to confirm this address."
    )
    sent = send_mail(subject, body, None, [user.email], fail_silently=True)
    return settings.MAIL_IS_CONFIGURED and bool(sent)


@transaction.atomic
def make_owner(*, by: User | None, user: User) -> None:
    _require_owner(by)
    others = User.objects.filter(pk=user.pk, is_superuser=False)
    if not others.update(is_staff=True, is_superuser=True):
        raise Refusal(f"{user} is an owner already.")
    _log(by, None, "make owner", user)


@transaction.atomic
def remove_owner(*, by: User, user: User) -> None:
    _require_owner(by)
    if by == user:
        raise Refusal("Another owner must do this, so that the site keeps one.")
    owners = User.objects.filter(pk=user.pk, is_superuser=True)
    if not owners.update(is_staff=False, is_superuser=False):
        raise Refusal(f"{user} is not an owner.")
    _log(by, None, "remove owner", user)


@transaction.atomic
def reset_password(*, by: User | None, user: User) -> str:
    """Return the new password. Two-factor login stays on."""
    _require_owner(by)
    _log(by, None, "reset password", user)
    return accounts.reset_password(user)


@transaction.atomic
def remove_two_factor(*, by: User | None, user: User) -> None:
    """For someone who has lost both their device and their recovery codes."""
    _require_owner(by)
    if by == user:
        raise Refusal("Turn your own two-factor login off on your account page.")
    if not Authenticator.objects.filter(user=user).delete()[0]:
        raise Refusal(f"{user} has no two-factor login.")
    _log(by, None, "remove two-factor login", user)


@transaction.atomic
def remove_address(*, by: User, user: User) -> None:
    """For someone whose address gets no mail, and so cannot be confirmed."""
    _require_owner(by)
    if not User.objects.filter(pk=user.pk).exclude(email="").update(email=""):
        raise Refusal(f"{user} has no address.")
    EmailAddress.objects.filter(user=user).delete()
    _log(by, None, "remove address", user)


def must_confirm_address(user: User) -> bool:
    confirmed = EmailAddress.objects.filter(user=user, verified=True)
    return bool(settings.MAIL_IS_CONFIGURED and user.email) and not confirmed.exists()


def with_two_factor() -> QuerySet[User]:
    devices = Authenticator.objects.filter(type=Authenticator.Type.TOTP)
    return User.objects.filter(pk__in=devices.values("user"))


def _require_owner(by: User | None) -> None:
    if by and not by.is_superuser:
        raise PermissionDenied("Only the site's owner may do this.")


def _log(
    by: User | None, benchmark: Benchmark | None, action: str, user: User, reason: str = ""
) -> None:
    detail = ": ".join(filter(None, [user.username, reason]))
    audit.record(by=by, benchmark=benchmark, action=action, detail=detail, on=user)
