"""Organisers reach their own benchmarks alone, and have no power over one another."""

import pytest
from django.core.exceptions import PermissionDenied
from django.test import Client
from django.urls import URLResolver, reverse

from leaderboard.domain.people import accounts, roles, teams
from leaderboard.domain.results import snapshots
from leaderboard.models import Benchmark, LogEntry, TestSet
from leaderboard.web.console import urls
from scoring.errors import Refusal
from tests.support.builders import drain, make_user
from tests.support.organising import PAIRS, logged, submit_pairs


@pytest.fixture
def outsider(db):
    """An organiser, but of another benchmark."""
    user = make_user("outsider")
    user.organised.add(Benchmark.objects.get(slug="xmind"))
    return user


def logged_in(user):
    client = Client()
    client.force_login(user)
    return client


def addresses(entry, snapshot):
    """Every address of the console that belongs to one benchmark."""
    rows = {"test-sets": TestSet.objects.get(), "submissions": entry, "snapshots": snapshot}
    for route in urls.urlpatterns:
        if isinstance(route, URLResolver):
            for inner in route.url_patterns:
                team = [entry.team_id] * bool(inner.pattern.converters)
                yield reverse(inner.name, args=[PAIRS, *team])
        elif route.pattern.converters:
            yield reverse(route.name, args=[rows[str(route.pattern).split("/")[0]].pk])


def test_every_console_page_is_for_that_benchmarks_organisers(
    contest, participant, organiser, outsider, owner
):
    entry = submit_pairs(participant, contest, "<script>alert(1)</script>", 1)
    snapshot = snapshots.freeze(by=None, benchmark=contest, title="<script>")
    drain()
    clients = {user.username: logged_in(user) for user in (participant, outsider, organiser, owner)}
    lines, found = LogEntry.objects.count(), list(addresses(entry, snapshot))
    assert len(found) >= 15
    for address in found:
        assert Client().post(address).url.startswith("/accounts/login/")
        for name in ("participant", "outsider"):
            assert clients[name].get(address).status_code in (403, 405), address
            assert clients[name].post(address, {"action": "download"}).status_code == 403, address
        for name in ("organiser", "owner"):
            page = clients[name].post(address, {"action": "unknown"}, follow=True)
            assert page.status_code == 200, address
            assert "<script>" not in page.text
    assert LogEntry.objects.count() == lines


def test_the_front_page_lists_ones_own_benchmarks(outsider, participant):
    cards = logged_in(outsider).get(reverse("console")).context["cards"]
    assert [card["benchmark"].slug for card in cards] == ["xmind"]
    for name in ("console", "console-new"):
        assert logged_in(participant).get(reverse(name)).status_code == 403


def test_an_organiser_appoints_another_but_cannot_dismiss_them(console, rival, owner):
    address = reverse("console-organisers", args=[PAIRS])
    assert "no account named nobody" in console.post(address, {"name": "nobody"}).text
    console.post(address, {"name": "RIVAL"})
    assert [each.slug for each in rival.organised.all()] == [PAIRS]
    assert console.post(address, {"action": "dismiss", "name": "rival"}).status_code == 403

    logged_in(owner).post(address, {"action": "dismiss", "name": "rival"})
    assert not rival.organised.exists()
    assert logged("appoint organiser") == [("organiser", "rival")]
    assert logged("dismiss organiser") == [("owner", "rival")]


def test_the_last_organiser_can_leave_a_benchmark_to_the_owner(organiser, owner):
    roles.dismiss(by=organiser, benchmark=Benchmark.objects.get(slug=PAIRS), user=organiser)
    assert not organiser.organised.filter(slug=PAIRS).exists()


def test_without_an_owner_the_last_organiser_cannot_step_down(organiser, rival):
    benchmark = Benchmark.objects.get(slug=PAIRS)
    with pytest.raises(Refusal, match="last organiser"):
        roles.dismiss(by=organiser, benchmark=benchmark, user=organiser)
    roles.appoint(by=organiser, benchmark=benchmark, user=rival)
    roles.dismiss(by=organiser, benchmark=benchmark, user=organiser)
    assert list(benchmark.organisers.all()) == [rival]
    assert logged("step down") == [("organiser", "organiser")]


def test_a_suspension_ends_sessions_and_tokens_until_it_is_lifted(console, similarity, participant):
    entry = submit_pairs(participant, similarity, "Entry", 1)
    session, token = logged_in(participant), accounts.issue_token(user=participant, name="Mine")
    address = reverse("console-team", args=[PAIRS, entry.team_id])
    console.post(address, {"action": "suspend", "user": "participant", "reason": "Two accounts"})
    assert session.get(reverse("my-submissions")).status_code == 302
    refused = session.get("/api/v1/account/", headers={"Authorization": f"Token {token}"})
    assert (refused.status_code, "account is suspended" in refused.text) == (401, True)
    assert logged("suspend account") == [("organiser", "participant: Two accounts")]

    console.post(address, {"action": "reinstate", "user": "participant"})
    assert accounts.user_of_token(token) == participant


def test_an_organiser_suspends_only_their_own_participants(
    similarity, participant, rival, organiser, outsider, owner
):
    submit_pairs(participant, similarity, "Entry", 1)
    teams.personal_team(participant).members.add(organiser, outsider, owner)
    attempts = [(organiser, user) for user in (organiser, outsider, owner, rival)]
    for by, user in [*attempts, (outsider, participant), (owner, owner)]:
        with pytest.raises(PermissionDenied):
            roles.suspend(by=by, user=user, reason="No", benchmark=similarity)


def test_only_the_owner_lifts_the_owners_suspension(similarity, participant, organiser, owner):
    submit_pairs(participant, similarity, "Entry", 1)
    roles.suspend(by=organiser, user=participant, reason="First", benchmark=similarity)
    roles.reinstate(by=organiser, user=participant, benchmark=similarity)
    roles.suspend(by=owner, user=participant, reason="Second", benchmark=similarity)
    with pytest.raises(PermissionDenied):
        roles.reinstate(by=organiser, user=participant, benchmark=similarity)
    team = reverse("console-team", args=[PAIRS, participant.teams.get().pk])
    assert "Ask the site's owner to lift it" in logged_in(organiser).get(team).text
    roles.reinstate(by=owner, user=participant)
    participant.refresh_from_db()
    assert participant.is_active
    assert similarity.log.first().action == "reinstate account"


def test_a_competitor_is_appointed_only_on_a_second_word(console, similarity, participant):
    submit_pairs(participant, similarity, "Entry", 1)
    address = f"/console/benchmarks/{similarity.slug}/organisers/"
    assert "would see its labels" in console.post(address, {"name": "participant"}).text
    assert not participant.organised.exists()
    console.post(address, {"name": "participant", "competes": "on"})
    assert participant.organised.get() == similarity
