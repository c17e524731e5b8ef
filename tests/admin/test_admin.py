"""Django's admin offers no way around the log, immutability or two-factor login."""

import re
import time

import pytest
from allauth.mfa.totp.internal import auth as totp
from django.test import Client
from django.urls import reverse

from leaderboard.admin import owners_site
from leaderboard.models import Benchmark, Job, LogEntry, User
from tests.support.builders import PASSWORD, make_user, upload
from tests.support.organising import fail, logged, pairs_file, submit_pairs

USERS = "/admin/leaderboard/user/"


@pytest.fixture
def admin(client, owner):
    client.force_login(owner)
    return client


def run(admin, action, *rows, address=USERS, **fields):
    selection = {"action": action, "_selected_action": [row.pk for row in rows]}
    return admin.post(address, selection | fields, follow=True).text


def add_two_factor(user):
    """Return a function that gives the code of the moment."""
    secret = totp.generate_totp_secret()
    totp.TOTP.activate(user, secret)
    return lambda: totp.format_hotp_value(totp.hotp_value(secret, int(time.time()) // 30))


def test_every_model_can_be_read_and_none_added_changed_or_deleted(admin, contest, participant):
    submit_pairs(participant, contest, "Entry", 1)
    upload(participant, contest, pairs_file(2))
    assert {model._meta.app_label for model in owners_site._registry} == {"leaderboard"}
    for model in owners_site._registry:
        listing, row = f"/admin/leaderboard/{model._meta.model_name}/", model.objects.first()
        shown = admin.get(listing).text + admin.get(f"{listing}{row.pk}/change/").text
        for secret in (contest.salt, participant.teams.get().invitation, "md5$", "delete_selected"):
            assert secret not in shown
        assert str(model._meta.verbose_name) in shown
        assert "/history/" not in shown
        for step in ("add/", f"{row.pk}/change/", f"{row.pk}/delete/"):
            assert admin.post(listing + step, {"post": "yes"}).status_code == 403


def test_only_an_owner_gets_in(client, organiser):
    for user in (organiser, make_user("staff", is_staff=True)):
        client.force_login(user)
        assert client.get(USERS, follow=True).status_code == 403


@pytest.mark.parametrize("address", ["/admin/", "/console/"])
def test_the_login_asks_for_the_code(client, owner, address, settings):
    settings.MFA_TOTP_TOLERANCE = 1
    code = add_two_factor(owner)
    client.post("/admin/login/", {"username": "owner", "password": PASSWORD})
    login = client.get(address, follow=True).redirect_chain[-1][0]
    assert login.startswith(reverse("account_login"))

    second_step = client.post(login, {"login": "owner", "password": PASSWORD}).url
    assert second_step.startswith(reverse("mfa_authenticate"))
    client.post(second_step, {"code": "no code"})
    assert client.get(address).status_code == 302
    assert client.post(second_step, {"code": code()}).url == address
    assert client.get(address).status_code == 200


def test_the_console_offers_two_factor_login_until_it_is_on(console, organiser):
    assert reverse("mfa_index") in console.get(reverse("console")).text
    add_two_factor(organiser)
    assert "Turn on two-factor login" not in console.get(reverse("console")).text


def test_the_owner_approves_declines_and_reinstates(admin, owner):
    welcome, spam = (make_user(n, awaiting_approval=True, is_active=False) for n in ("a", "b"))
    assert "2 sign-ups" in admin.get(reverse("console")).text
    assert "is not suspended" in run(admin, "reinstate", welcome)
    assert "No mail went to a" in run(admin, "approve", welcome)
    assert "Nobody may suspend their own account" in run(admin, "suspend", spam, owner)
    assert set(User.objects.filter(is_active=True)) == {owner, welcome}
    assert not User.objects.filter(awaiting_approval=True).exists()
    states = re.findall(r'field-state">(\w+)', run(admin, "suspend", welcome))
    assert states == ["Declined", "Suspended", "Active"]
    run(admin, "reinstate", spam)
    for action in ("approve account", "decline account", "suspend account", "reinstate account"):
        assert [actor for actor, _ in logged(action)] == ["owner"]


def test_an_account_with_a_dead_address_gets_in_once_that_is_removed(admin, settings):
    settings.MAIL_IS_CONFIGURED, settings.ACCOUNT_EMAIL_VERIFICATION = True, "mandatory"
    user, browser = make_user("typo"), Client()
    credentials = {"login": "typo", "password": PASSWORD}
    assert "confirm-email" in browser.post(reverse("account_login"), credentials).url
    assert "Must confirm its address" in admin.get(USERS, {"q": "typo"}).text

    run(admin, "remove_address", user, sure="yes")
    assert "Must confirm its address" not in admin.get(USERS, {"q": "typo"}).text
    browser.post(reverse("account_login"), credentials)
    assert browser.get(reverse("my-account")).status_code == 200
    assert logged("remove address") == [("owner", "typo")]


def test_a_reset_password_is_shown_once_and_the_two_factor_stays(admin, organiser):
    add_two_factor(organiser)
    shown = run(admin, "reset_password", organiser, sure="yes")
    password = re.search(r'id="new-password">(\w+)<', shown)[1]
    credentials = {"login": "organiser", "password": password}
    assert Client().post(reverse("account_login"), credentials).url == reverse("mfa_authenticate")

    run(admin, "remove_two_factor", organiser, sure="yes")
    assert Client().post(reverse("account_login"), credentials).url != reverse("mfa_authenticate")
    assert logged("reset password") == logged("remove two-factor login") == [("owner", "organiser")]


@pytest.mark.parametrize("action", ["reset_password", "remove_two_factor", "remove_address"])
def test_what_cannot_be_taken_back_asks_first(admin, organiser, action):
    add_two_factor(organiser)
    assert f'name="action" value="{action}"' in run(admin, action, organiser)
    assert not LogEntry.objects.filter(actor="owner").exists()


def test_times_are_written_as_in_the_console(admin, contest):
    Benchmark.objects.update(closes_at="2026-12-31T00:00Z")
    assert "31 Dec 2026, 00:00" in admin.get("/admin/leaderboard/benchmark/").text


def test_the_owner_hands_the_site_over(admin, owner, rival):
    assert "download every benchmark" in run(admin, "make_owner", rival)
    assert logged("make owner") == [], "it asks first"
    run(admin, "make_owner", rival, sure="yes")
    admin.force_login(rival)
    assert "Another owner must do this" in run(admin, "remove_owner", owner, rival)
    assert logged("make owner") == [("owner", "rival")]
    assert logged("remove owner") == [("rival", "owner")]
    admin.force_login(owner)
    assert admin.get(USERS, follow=True).status_code == 403


def test_requeueing_in_the_admin_is_logged(admin, similarity, participant):
    submission = upload(participant, similarity, pairs_file(1))
    fail(Job.objects.all())
    run(admin, "requeue", *Job.objects.all(), address="/admin/leaderboard/job/")
    assert submission.runs.get().status == "queued"
    assert logged("requeue") == [("owner", "1 score")]


def test_an_action_that_changes_nothing_is_not_called_done(admin, owner, rival):
    for action, user in [
        ("remove_owner", rival),
        ("remove_two_factor", rival),
        ("make_owner", owner),
    ]:
        page = run(admin, action, user, sure="yes")
        assert ("Not done for" in page, "Done for" in page) == (True, False)


def test_the_list_of_accounts_gives_each_its_role(admin, organiser, rival):
    roles = re.findall(r'field-role">(\w+)', admin.get(USERS).text)
    assert sorted(roles) == ["Organiser", "Owner", "Participant"]


def test_a_reset_of_several_passwords_is_refused_before_it_asks(admin, organiser, rival):
    assert "Select one account at a time" in run(admin, "reset_password", organiser, rival)


def test_an_accounts_own_page_offers_the_actions(admin, rival, contest):
    page = admin.get(f"{USERS}{rival.pk}/change/").text
    form = re.search(rf'<form[^>]* action="{USERS}">.*?</form>', page, re.DOTALL)[0]
    assert f'name="_selected_action" value="{rival.pk}"' in form
    assert '<option value="suspend">' in form
    without_actions = admin.get(f"/admin/leaderboard/benchmark/{contest.pk}/change/")
    assert (without_actions.status_code, "_selected_action" in without_actions.text) == (200, False)
