"""Fits django-allauth to the site: who may sign up, and mail that may be down."""

import logging
from typing import Any

from allauth.account import forms
from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.stages import EmailVerificationStage
from allauth.core import context
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from leaderboard.domain.people import accounts
from leaderboard.models import User

logger = logging.getLogger(__name__)


class LoginForm(forms.LoginForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["login"].label = "Username or e-mail"
        self.fields["remember"].label = "Remember me"
        for field in self.fields.values():
            field.widget.attrs.pop("placeholder", None)


class AddressStage(EmailVerificationStage):  # type: ignore[misc]
    def handle(self) -> Any:
        """An account from the command line, as the owner's is, has no address to confirm."""
        return (
            super().handle() if self.login.user is None or self.login.user.email else (None, True)
        )


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return accounts.takes_sign_ups()

    def get_login_stages(self) -> list[str]:
        ours = {"allauth.account.stages.EmailVerificationStage": f"{__name__}.AddressStage"}
        return [ours.get(stage, stage) for stage in super().get_login_stages()]

    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        super().save_user(request, user, form, commit=False)
        accounts.sign_up(user)
        return user

    def respond_user_inactive(self, request: HttpRequest, user: User) -> HttpResponse:
        query = {"waits": "1"} if user.awaiting_approval else {}
        return redirect(reverse("account_inactive", query=query))

    def send_mail(self, template_prefix: str, email: str, details: dict[str, Any]) -> None:
        try:
            super().send_mail(template_prefix, email, details)
        except OSError as error:  # SMTP's errors too
            logger.warning("Account mail was not sent: %s", type(error).__name__)
            problem = "The site could not send mail just now. Try again in a few minutes."
            messages.error(context.request, problem)
            context.request.mail_failed = True

    def add_message(self, request: HttpRequest, level: int, *args: Any, **options: Any) -> None:
        template = args[0] if args else options.get("message_template") or ""
        if not (template.endswith("_sent.txt") and hasattr(context.request, "mail_failed")):
            super().add_message(request, level, *args, **options)
