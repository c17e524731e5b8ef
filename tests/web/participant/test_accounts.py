import re
from urllib.parse import unquote, urlsplit

import pytest
from allauth.mfa.totp.internal import auth as totp
from django.core.exceptions import PermissionDenied
from django.core.mail import EmailMessage
from django.test import Client

from leaderboard.domain.entries import submissions
from leaderboard.domain.people import accounts, roles, teams
from leaderboard.models import User
from scoring.errors import Refusal
from tests.support.builders import PASSWORD, submit
from tests.support.entries import GOOD, SWH

pytestmark = pytest.mark.django_db


@pytest.fixture
def with_mail(settings):
    settings.MAIL_IS_CONFIGURED = True
    settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"
    settings.ACCOUNT_SIGNUP_FIELDS = ["username*", "email*", "password1*", "password2*"]


def sign_up(client):
    fields = {"username": "new", "email": "new@example.org"}
    passwords = {"password1": PASSWORD, "password2": PASSWORD}
    return client.post("/accounts/signup/", fields | passwords, follow=True)


def log_in(client, name, password=PASSWORD):
    return client.post("/accounts/login/", {"login": name, "password": password}, follow=True)


def is_logged_in(client):
    return client.get("/my/account/").status_code == 200


def link_in(mail):
    return re.search(r"http://testserver(/\S+)", mail.body)[1]


def test_everyone_starts_with_a_personal_team(client):
    sign_up(client)
    assert is_logged_in(client)
    assert [team.name for team in User.objects.get().teams.all()] == ["new"]


def test_sign_up_can_be_closed(client, settings):
    settings.SIGN_UP = "closed"
    assert "Sign-up is closed" in sign_up(client).text
    assert not User.objects.exists()


def test_sign_up_can_wait_for_approval(client, settings, organiser, owner, mailoutbox):
    settings.SIGN_UP = "approval"
    assert "approval" in sign_up(client).text
    log_in(client, "new")
    assert not is_logged_in(client)
    waiting = accounts.awaiting_approval().get()
    with pytest.raises(PermissionDenied, match="owner"):
        roles.approve(by=organiser, user=waiting)
    roles.approve(by=owner, user=waiting)
    log_in(client, "new")
    assert is_logged_in(client)
    assert [mail.to for mail in mailoutbox] == [["new@example.org"]]


def test_an_approved_account_confirms_its_address_next(
    client, settings, with_mail, owner, mailoutbox
):
    settings.SIGN_UP = "approval"
    sign_up(client)
    roles.approve(by=owner, user=accounts.awaiting_approval().get())
    [approval] = mailoutbox
    assert "first login sends you a link" in approval.body
    log_in(client, "new")
    client.post(link_in(mailoutbox[1]))
    assert is_logged_in(client)


def test_an_address_is_confirmed_and_a_password_reset_by_mail(client, with_mail, mailoutbox):
    sign_up(client)
    assert not is_logged_in(client)
    client.post(link_in(mailoutbox[0]))
    assert is_logged_in(client)

    other = Client()
    assert "Send the link" in other.get("/accounts/password/reset/").text
    other.post("/accounts/password/reset/", {"email": "new@example.org"})
    new = "another long password"
    other.post(other.get(link_in(mailoutbox[1])).url, {"password1": new, "password2": new})
    log_in(other, "new", new)
    assert (is_logged_in(other), is_logged_in(client)) == (True, False)


def test_an_account_from_the_command_line_needs_no_confirmation(client, with_mail):
    log_in(client, "owner", accounts.add_user(name="owner", owner=True)[1])
    assert is_logged_in(client)


def test_mail_that_is_down_is_told_and_loses_no_account(client, with_mail, monkeypatch):
    def refuse(*_, **__):
        raise ConnectionRefusedError

    monkeypatch.setattr(EmailMessage, "send", refuse)
    page = sign_up(client).text
    assert ("could not send mail" in page, "email sent" in page, "have sent" in page) == (
        True,
        False,
        False,
    )
    assert User.objects.exists()


def test_without_mail_the_reset_page_says_whom_to_ask(client):
    assert "polyboard reset-password" in client.get("/accounts/password/reset/").text


def test_logins_are_throttled(client, participant):
    for _ in range(5):
        log_in(client, "participant", "guess")
    assert "Too many failed login attempts" in log_in(client, "participant").text
    assert not is_logged_in(client)


def test_two_factor_login_asks_for_its_code(client, participant):
    log_in(client, "participant")
    assert "/accounts/2fa/" in client.get("/my/account/").text
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    page = client.get("/accounts/2fa/totp/activate/")
    secret = page.context["form"].secret
    assert f"<code>{secret}</code>" in page.text
    assert re.search(f'href="otpauth://[^"]*{secret}', page.text)
    code = totp.format_hotp_value(
        totp.hotp_value(secret, next(totp.yield_hotp_counters_from_time()))
    )
    page = client.post("/accounts/2fa/totp/activate/", {"code": code}, follow=True)
    other = Client()
    log_in(other, "participant")
    assert not is_logged_in(other)
    other.post("/accounts/2fa/authenticate/", {"code": page.context["unused_codes"][0]})
    assert is_logged_in(other)

    roles.remove_two_factor(by=None, user=participant)
    other.logout()
    log_in(other, "participant")
    assert is_logged_in(other)


def test_a_token_is_shown_once_and_revoked(client, participant):
    client.force_login(participant)
    token = re.search(r"data-token>(\w+)", client.post("/my/account/", {"name": "Laptop"}).text)[1]
    assert accounts.user_of_token(token) == participant
    assert token not in client.get("/my/account/").text
    client.post(f"/my/tokens/{participant.tokens.get().pk}/revoke/")
    with pytest.raises(Refusal, match="unknown or revoked"):
        accounts.user_of_token(token)


def test_an_invitation_takes_a_click_to_accept(client, participant, rival):
    client.force_login(participant)
    page = client.post("/my/teams/", {"name": "Lab"}, follow=True)
    link, team = page.context["link"], page.context["team"]
    client.force_login(rival)
    assert "Join <bdi>Lab" in client.get(link).text
    assert teams.members(team) == [participant]
    client.post(link)
    assert teams.members(team) == [participant, rival]


def test_every_way_from_an_invitation_to_an_account_leads_back(client, participant):
    client.force_login(participant)
    link = client.post("/my/teams/", {"name": "Lab"}, follow=True).context["link"]
    client.logout()
    ways = re.findall(r'href="([^"]*)">(?:Sign up|Log in)<', client.get(link, follow=True).text)
    assert len(ways) == 3
    assert all(unquote(way).endswith(f"?next={urlsplit(link).path}") for way in ways)


def test_an_account_is_deleted_with_its_password(client, participant):
    client.force_login(participant)
    assert "not your password" in client.post("/my/account/delete/", {"password": "guess"}).text
    client.post("/my/account/delete/", {"password": PASSWORD})
    assert not User.objects.exists()


def test_deleting_names_a_withdrawn_entry_too(client, ranking, participant):
    entry = submit(participant, ranking, {SWH: GOOD})
    submissions.withdraw(by=participant, submission=entry)
    client.force_login(participant)
    assert "(withdrawn)" in client.get("/my/account/delete/").text
