"""Every route, as a visitor, a stranger, a team member and an organiser.

A route that is added without an expectation here fails.
"""

import re
from copy import deepcopy
from urllib.parse import urlsplit

import pytest
from django.core.files.base import ContentFile
from django.db import connection, transaction
from django.test import Client
from django.urls import URLResolver, get_resolver

from leaderboard import storage
from leaderboard.domain.locks import mark_changed
from leaderboard.domain.people import accounts, teams
from leaderboard.domain.results import snapshots
from leaderboard.models import Benchmark, Pack, PackAcceptance, Submission
from tests.support import builders
from tests.support.builders import drain
from tests.support.entries import GOOD, SWH
from tests.support.xmind import ZERO_SHOT

# The stranger organises another benchmark, which must gain them nothing in this one.
ANYONE = {"visitor", "stranger", "member", "organiser"}
USERS = ANYONE - {"visitor"}
INSIDERS = {"member", "organiser"}
MEMBER, ORGANISER, NOBODY = {"member"}, {"organiser"}, set()
ANY_ORGANISER = {"stranger", "organiser"}

# Who may use each route, where the submission in its address is private.
AUDIENCES = [
    (ANYONE, "home benchmark overview table compare snapshot snapshot-table pack healthz readyz"),
    (ANYONE, "benchmarks choose-benchmark api-docs api-schema api-table api-packs"),
    (ANYONE, "api-benchmark-list api-benchmark-detail"),
    (USERS, "submit sample my-submissions my-account delete-account create-team invitation"),
    (USERS, "pack-accept pack-download api-pack-accept api-pack-download"),
    (USERS, "api-benchmark-quota api-benchmark-sample api-submission-list api-submission-plan"),
    (USERS, "api-account api-account-delete api-token-list api-team-list api-team-join"),
    (INSIDERS, "submission my-submission my-file"),
    (INSIDERS, "api-submission-detail api-submission-file"),
    (MEMBER, "edit-submission withdraw-submission answer-question enter-check choose-final"),
    (MEMBER, "dismiss-not-taken"),
    (MEMBER, "api-submission-runs api-submission-finish api-submission-answer"),
    (MEMBER, "api-submission-enter api-submission-withdraw api-submission-final"),
    (MEMBER, "my-team renew-invitation remove-member revoke-token api-token-detail"),
    (MEMBER, "api-team-detail api-team-invitation api-team-remove"),
    (ANY_ORGANISER, "console console-new"),
    (ORGANISER, "console-benchmark console-import console-submissions console-submission"),
    (ORGANISER, "console-teams console-team console-queue console-competition console-log"),
    (ORGANISER, "console-snapshots console-takedown console-definition console-organisers"),
    (ORGANISER, "console-test-set console-test-set-act console-pack console-pack-remove"),
    (ANYONE, "account_signup account_inactive account_logout account_email_verification_sent"),
    (ANYONE, "account_confirm_email account_reset_password account_reset_password_done"),
    (ANYONE, "account_reset_password_from_key account_reset_password_from_key_done account_login"),
    (USERS, "account_email account_change_password account_set_password account_reauthenticate"),
    (USERS, "mfa_index mfa_reauthenticate mfa_activate_totp mfa_generate_recovery_codes"),
    (USERS, "account_request_reauthentication_code account_confirm_reauthentication_code"),
    # These need a login that is under way, or two-factor login turned on.
    (USERS, "account_confirm_login_code mfa_authenticate"),
    (NOBODY, "mfa_deactivate_totp mfa_view_recovery_codes mfa_download_recovery_codes"),
    (NOBODY, "badge citation api-not-found"),
]
EXPECTED = {name: audience for audience, names in AUDIENCES for name in names.split()}
TO_CHANGE = {
    "my-submission": MEMBER,
    "api-submission-detail": MEMBER,
    "account_confirm_email": NOBODY,  # Without its key
}
TO_READ_IF_PUBLIC = {
    **dict.fromkeys(["submission", "badge", "citation", "api-submission-detail"], ANYONE),
    "my-submission": USERS,  # Which sends outsiders on to the public page
}
WRITES = re.compile(r'(INSERT INTO|UPDATE|DELETE FROM) "leaderboard_')


def routes(patterns=None, prefix=""):
    """Each route's name and its whole pattern."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        pattern = prefix + str(each.pattern)
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, pattern)
        else:
            yield "choose-benchmark" if pattern == "submit/" else each.name or pattern, pattern


class World:
    def __init__(self, benchmark, member, stranger, organiser):
        stranger.organised.add(Benchmark.objects.exclude(pk=benchmark.pk).first())
        self.team = teams.create(by=member, name="Lab")
        self.submission = builders.submit(member, benchmark, {SWH: GOOD}, team=self.team)
        snapshot = snapshots.freeze(by=organiser, benchmark=benchmark, title="Frozen")
        drain()
        test_set = benchmark.test_sets.get()
        stored = storage.store("packs", ContentFile(b"pack"))
        pack = Pack.objects.create(test_set=test_set, stored_name=stored.name, terms="Terms")
        self.clients = {"visitor": Client()}
        for role, user in {"member": member, "stranger": stranger, "organiser": organiser}.items():
            PackAcceptance.objects.create(pack=pack, user=user)
            self.clients[role] = Client()
            self.clients[role].force_login(user)
        token = accounts.record_of(accounts.issue_token(user=member, name="Token"))
        self.subjects = {
            "submissions": self.submission,
            "teams": self.team,
            "tokens": token,
            "snapshots": snapshot,
            "test-sets": test_set,
            "packs": pack,
        }
        self.values = {
            **dict.fromkeys(["slug", "benchmark"], benchmark.slug),
            "setting": ZERO_SHOT,
            "language": "swh",
            "file_id": self.submission.uploads.get().pk,
            "team_id": self.team.pk,
            "member_id": member.pk,
            "code": self.team.invitation,
        }

    def address(self, pattern):
        subject = next((v for k, v in self.subjects.items() if f"{k}/" in pattern), None)
        values = self.values | {"pk": subject and subject.pk}
        path = re.sub(r"\(\?P<\w+>[^)]*\)", "1", pattern.replace(".*", "1/"))
        path = path.replace("^", "").replace("$", "")
        return "/" + re.sub(r"<(?:\w+:)?(\w+)>", lambda name: str(values.get(name[1], 1)), path)

    def admitted(self, method, address):
        """The roles that get in; None if the route takes no such method."""
        replies = {role: self.ask(client, method, address) for role, client in self.clients.items()}
        if any(reply.status_code == 405 for reply in replies.values()):
            assert all(is_denied(r) or r.status_code == 405 for r in replies.values()), address
            return None
        return {role for role, reply in replies.items() if not is_denied(reply)}

    def ask(self, client, method, address):
        cookies = deepcopy(client.cookies)
        queries = []

        def note(execute, sql, *rest):
            queries.append(sql)
            return execute(sql, *rest)

        with transaction.atomic(), connection.execute_wrapper(note):
            reply = client.generic(method, address)
            reply.getvalue()
            transaction.set_rollback(True)
        client.cookies = cookies  # Or logging out would last
        if is_denied(reply):
            changes = list(filter(WRITES.match, queries))
            assert changes == [], f"{method} {address} is denied, and yet writes"
        return reply


def is_denied(reply):
    to_login = urlsplit(reply.get("Location", "")).path.endswith("/login/")
    return reply.status_code in (401, 403, 404) or to_login


@pytest.fixture
def world(ranking, participant, rival, organiser):
    for user in (participant, rival, organiser):
        teams.personal_team(user)
    return World(ranking, participant, rival, organiser)


def test_every_route_has_an_expectation():
    names = {name for name, pattern in routes() if not pattern.startswith("admin/")}
    assert names == set(EXPECTED)


def test_every_route_admits_its_audience_and_no_one_else(world):
    surprises = []

    def compare(name, pattern, readers):
        address, tried = world.address(pattern), 0
        for method in ["GET", "POST", *(["PATCH", "DELETE"] if "api" in name else [])]:
            admitted = world.admitted(method, address)
            expected = readers if method == "GET" else TO_CHANGE.get(name, readers)
            tried += admitted is not None
            if admitted not in (None, expected):
                surprises.append(f"{name}: {method} {address} admits {admitted}")
        assert tried, address

    ours = [(name, pattern) for name, pattern in routes() if name in EXPECTED]
    ours = [(name, pattern) for name, pattern in ours if not pattern.startswith("admin/")]
    for name, pattern in ours:
        if "submissions/<" in pattern:
            compare(name, pattern, TO_READ_IF_PUBLIC.get(name, EXPECTED[name]))
    Submission.objects.update(visibility="private")
    mark_changed(world.submission.benchmark_id)
    for name, pattern in ours:
        compare(name, pattern, EXPECTED[name])
    assert not surprises, "\n".join(surprises)


def test_the_admin_is_for_the_owner_alone(world):
    for _, pattern in routes():
        if pattern.startswith("admin/") and pattern not in ("admin/login/", "admin/logout/"):
            assert world.admitted("GET", world.address(pattern)) == NOBODY, pattern
