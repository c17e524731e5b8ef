import pytest
from django.core.exceptions import PermissionDenied
from django.core.files.storage import default_storage

from leaderboard import storage
from leaderboard.domain import disclosure
from leaderboard.domain.entries import sample_files, uploads
from leaderboard.domain.entries.quotas import QuotaExceeded
from leaderboard.domain.people import leaving, teams
from leaderboard.models import Benchmark, Score, Team, User
from scoring.errors import Refusal
from tests.support.builders import PASSWORD, SIMILARITY, delivery, drain, make_user, submit, upload
from tests.support.entries import CUT_SHORT, FIN, GOOD, SWH


@pytest.fixture
def lab(participant, rival):
    team = teams.create(by=participant, name="The lab")
    teams.join(by=rival, invitation=team.invitation)
    return team


def test_a_user_enters_with_one_team_and_rejected_files_bind_nobody(ranking, participant, lab):
    with pytest.raises(Refusal, match="you are in “participant”, “The lab”"):
        upload(participant, ranking, {SWH: GOOD})
    submit(participant, ranking, {SWH: CUT_SHORT}, team=participant.personal_team)
    submit(participant, ranking, {SWH: GOOD}, team=lab)
    assert upload(participant, ranking, {SWH: GOOD}).team == lab
    teams.remove_member(by=participant, team=lab, member=participant)
    with pytest.raises(Refusal, match=r"The lab, and may enter with one only\. You have left it"):
        upload(participant, ranking, {SWH: GOOD}, team=teams.personal_team(participant))


def test_the_sample_binds_nobody_and_opens_no_second_quota(ranking, participant, rival, lab):
    with storage.open_stored(sample_files.find(ranking).stored_name) as file:
        sample = {SWH: file.read()}
    tried = submit(rival, ranking, sample, team=teams.personal_team(rival))
    submit(participant, ranking, {SWH: GOOD}, team=lab)
    assert upload(rival, ranking, {SWH: GOOD}).team == lab
    with pytest.raises(Refusal, match="The lab, and may enter with one only"):
        uploads.add_files(by=rival, submission=tried, delivery=delivery({FIN: GOOD}))


def test_the_sample_is_not_scored_for_team_after_team(ranking, participant, lab):
    with storage.open_stored(sample_files.find(ranking).stored_name) as file:
        sample = {SWH: file.read()}
    for team in (teams.personal_team(participant), lab):
        submit(participant, ranking, sample, team=team)
    with pytest.raises(Refusal, match="The lab, and may enter with one only"):
        upload(participant, ranking, sample, team=teams.create(by=participant, name="Third"))


def test_a_file_of_ones_own_beside_the_sample_binds(ranking, participant, lab):
    own = teams.personal_team(participant)
    with storage.open_stored(sample_files.find(ranking).stored_name) as file:
        submit(participant, ranking, {SWH: file.read(), FIN: GOOD}, team=own)
    with pytest.raises(Refusal, match="one only"):
        upload(participant, ranking, {SWH: GOOD}, team=lab)


def test_members_cannot_multiply_their_teams_quota(ranking, participant, rival, lab):
    upload(participant, ranking, {SWH: GOOD}, team=lab)
    with pytest.raises(Refusal, match="one only"):
        upload(rival, ranking, {SWH: GOOD}, team=teams.personal_team(rival))


def test_a_removed_member_cannot_return_or_take_over(participant, rival, lab):
    link = lab.invitation
    with pytest.raises(PermissionDenied):
        teams.remove_member(by=rival, team=lab, member=participant)
    teams.remove_member(by=participant, team=lab, member=rival)
    with pytest.raises(Refusal, match="no longer valid"):
        teams.join(by=rival, invitation=link)


def test_no_submission_is_left_without_a_member(ranking, participant):
    team = teams.create(by=participant, name="Alone")
    upload(participant, ranking, {SWH: GOOD}, team=team)
    with pytest.raises(Refusal, match="last member"):
        teams.remove_member(by=participant, team=team, member=participant)


@pytest.mark.parametrize("name", ["the  LAB", "Rival", "anonymous", " ", "a\0b", "x" * 151])
def test_a_team_cannot_pose_as_another(participant, lab, name):
    with pytest.raises(Refusal, match="name: "):
        teams.create(by=participant, name=name)


def test_a_personal_team_cannot_pose_as_another(participant):
    teams.create(by=participant, name="famous")
    assert teams.personal_team(make_user("famous")).name != "famous"


def test_renaming_outdates_the_cached_pages(ranking, participant):
    team = upload(participant, ranking, {SWH: GOOD}).team
    before = Benchmark.objects.get(pk=ranking.pk).revision
    teams.rename(by=participant, team=team, name="צוות")
    assert Benchmark.objects.get(pk=ranking.pk).revision > before


def test_deleting_an_account_erases_its_own_and_keeps_what_is_shared(
    ranking, similarity, participant, rival, lab, django_capture_on_commit_callbacks
):
    shared = submit(participant, ranking, {SWH: GOOD}, team=lab)
    files = {"p.csv": SIMILARITY.predictions(1)}
    own = submit(
        participant,
        similarity,
        files,
        name="Secret",
        team=teams.default_team(participant, similarity),
    )
    own_file = own.uploads.get().stored_name
    with django_capture_on_commit_callbacks(execute=True):
        leaving.delete_account(user=participant, password=PASSWORD)
    drain()
    own.refresh_from_db()
    assert list(User.objects.all()) == teams.members(lab) == [rival]
    assert [row.submission for row in disclosure.visible_standings()] == [shared]
    assert {score.run.submission for score in Score.objects.all()} == {shared}
    assert (own.name, default_storage.exists(own_file)) == ("Deleted", False)
    assert not Team.objects.filter(name="participant").exists()
    with pytest.raises(Refusal, match="no longer valid"):
        teams.invited_to(lab.invitation)


def test_deletion_takes_the_password_and_few_guesses(participant):
    for _ in range(leaving.PASSWORD_TRIES):
        with pytest.raises(Refusal, match="not your password"):
            leaving.delete_account(user=participant, password="guess")
    with pytest.raises(QuotaExceeded):
        leaving.delete_account(user=participant, password=PASSWORD)


def test_the_only_owner_stays(db):
    with pytest.raises(Refusal, match="only owner"):
        leaving.delete_account(user=make_user("owner", is_superuser=True), password=PASSWORD)


def test_a_removed_member_loses_sight_of_the_teams_quota(ranking, participant, rival, lab):
    upload(rival, ranking, {SWH: GOOD}, team=lab)
    teams.remove_member(by=participant, team=lab, member=rival)

    assert teams.default_team(rival, ranking) == rival.personal_team
    assert upload(rival, ranking, {SWH: GOOD}, check_only=True).team == rival.personal_team
    with pytest.raises(Refusal, match="You have left it"):
        upload(rival, ranking, {SWH: GOOD})
