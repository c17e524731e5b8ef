"""Accounts and their API tokens."""

import hashlib
import secrets
from datetime import timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from leaderboard.domain import names
from leaderboard.domain.people import teams
from leaderboard.models import ApiToken, User
from scoring.errors import Refusal

MAX_TOKENS = 50
MAX_TOKEN_NAME_LENGTH = 100


def find(name: str) -> User:
    if user := User.objects.filter(username__iexact=name).first():
        return user
    raise Refusal(f"There is no account named {name}.")


def is_taken(name: str) -> bool:
    return User.objects.filter(username__iexact=name).exists()


def add_user(*, name: str, owner: bool = False) -> tuple[User, str]:
    """Create an account, and return it with its generated password."""
    user = User(username=name, is_staff=owner, is_superuser=owner)
    if is_taken(name):
        raise Refusal(f"The name {name} is taken. Choose another.")
    try:
        user.full_clean(exclude=["password"])
    except ValidationError as error:
        raise Refusal(*error.messages) from None
    password = reset_password(user)
    teams.personal_team(user)
    return user, password


def takes_sign_ups() -> bool:
    return settings.SIGN_UP != "closed"


def approves_sign_ups() -> bool:
    return settings.SIGN_UP == "approval"


@transaction.atomic
def sign_up(user: User) -> None:
    """Store a new account. Where the site asks for approval, it cannot log in until then."""
    user.awaiting_approval = approves_sign_ups()
    user.is_active = not user.awaiting_approval
    user.save()
    teams.personal_team(user)


def awaiting_approval() -> QuerySet[User]:
    return User.objects.filter(awaiting_approval=True).order_by("date_joined")


def reset_password(user: User) -> str:
    """Give an account a generated password, and return it."""
    password = secrets.token_hex(10)
    user.set_password(password)
    user.save()
    return password


def issue_token(*, user: User, name: str) -> str:
    """Return a new token. Only its hash is kept, so this is the one time that it can be shown."""
    name = names.one_line("name", name, MAX_TOKEN_NAME_LENGTH)
    if user.tokens.count() >= MAX_TOKENS:
        raise Refusal(f"An account may have {MAX_TOKENS} tokens. Revoke one first.")
    token = secrets.token_hex(24)
    ApiToken.objects.create(user=user, name=name, digest=_digest(token))
    return token


def record_of(token: str) -> ApiToken:
    return ApiToken.objects.get(digest=_digest(token))


def user_of_token(token: str) -> User:
    found = ApiToken.objects.filter(digest=_digest(token)).select_related("user").first()
    if found is None:
        raise Refusal("This token is unknown or revoked. Make a new one on your account page.")
    if not found.user.is_active:
        raise Refusal("This token's account is suspended. Ask the organisers why.")
    now = timezone.now()
    if found.last_used_at is None or now - found.last_used_at > timedelta(hours=1):
        ApiToken.objects.filter(pk=found.pk).update(last_used_at=now)
    return found.user


def _digest(token: str) -> str:
    # A token is long and random, so a fast hash is enough.
    return hashlib.sha256(token.encode()).hexdigest()
