from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from leaderboard.domain.entries import follow_ups, quotas, reports, runs, submissions, uploads
from leaderboard.domain.entries.quotas import QuotaExceeded
from leaderboard.domain.organising import moderation
from leaderboard.domain.people import teams
from leaderboard.models import Submission, Upload
from scoring.errors import Refusal
from tests.support.builders import delivery, drain, grid, submit, upload
from tests.support.entries import CUT_SHORT, FIN, GOOD, SWH, from_zero, with_quota
from tests.support.xmind import LANGUAGES


def left(user, benchmark):
    allowance = quotas.allowance(teams.personal_team(user), benchmark)
    return allowance.submissions_left, allowance.runs_left


def test_only_scored_runs_cost_and_a_withdrawal_refunds_nothing(ranking, participant, monkeypatch):
    submit(participant, ranking, {SWH: CUT_SHORT})
    submit(participant, ranking, {SWH: GOOD}, check_only=True)
    failed = upload(participant, ranking, {SWH: GOOD})
    failed.jobs.all().delete()
    runs.fail(failed.runs.get())
    assert left(participant, ranking) == (5, 600)

    submission = upload(participant, ranking, {SWH: GOOD, FIN: CUT_SHORT})
    assert left(participant, ranking) == (4, 598)  # Held while they wait
    drain()
    submissions.withdraw(by=participant, submission=submission)
    assert left(participant, ranking) == (4, 599)

    reset = quotas.allowance(submission.team, ranking).resets_at
    assert timedelta(0) < reset - timezone.now() <= timedelta(days=1)
    monkeypatch.setattr(timezone, "now", lambda: reset)
    assert left(participant, ranking) == (5, 600)


def test_what_is_spent_or_granted_is_one_teams_in_one_benchmark_for_one_day(
    ranking, similarity, participant, rival, owner, monkeypatch
):
    untouched = left(rival, ranking), left(participant, similarity)
    team = submit(participant, ranking, {SWH: GOOD}).team
    moderation.grant_quota(by=owner, benchmark=ranking, team=team, submissions=3, runs=11)
    assert left(participant, ranking) == (7, 610)
    assert (left(rival, ranking), left(participant, similarity)) == untouched

    reset = quotas.allowance(team, ranking).resets_at
    monkeypatch.setattr(timezone, "now", lambda: reset)
    assert left(participant, ranking) == (5, 600)


def test_every_way_into_the_queue_meets_the_quota(ranking, participant):
    benchmark = with_quota(ranking, runs_per_day=1)
    check = submit(participant, benchmark, {SWH: GOOD}, check_only=True)
    asking = submit(participant, benchmark, {SWH: from_zero(GOOD)})
    scored = submit(participant, benchmark, {SWH: GOOD})
    for attempt in (
        lambda: upload(participant, benchmark, {SWH: GOOD}),
        lambda: uploads.add_files(
            by=participant, submission=scored, delivery=delivery({FIN: GOOD})
        ),
        lambda: follow_ups.enter_check(by=participant, submission=check),
        lambda: follow_ups.answer(by=participant, submission=asking, read_as="ranks"),
    ):
        with pytest.raises(QuotaExceeded, match="needs 1 run, and today your team has 0 left"):
            attempt()
    assert (Submission.objects.count(), Upload.objects.count()) == (3, 3)


@pytest.mark.django_db(transaction=True)
def test_concurrent_uploads_cannot_overspend(ranking, participant):
    teams.personal_team(participant)

    def attempt(_):
        try:
            return bool(upload(participant, ranking, {SWH: GOOD}))
        except QuotaExceeded:
            return False
        finally:
            connection.close()

    with ThreadPoolExecutor(10) as pool:
        assert sum(pool.map(attempt, range(10))) == Submission.objects.count() == 5


def test_a_track_takes_five_seeds(ranking, participant):
    submission = upload(participant, ranking, grid(1, seeds=range(5)))
    with pytest.raises(Refusal, match="takes 5 seeds"):
        uploads.add_files(
            by=participant, submission=submission, delivery=delivery(grid(1, seeds=[9]))
        )


def test_waiting_bytes_are_bounded(ranking, participant, settings):
    settings.MAX_WAITING_BYTES = len(GOOD) + 1
    upload(participant, ranking, {SWH: GOOD})
    with pytest.raises(QuotaExceeded, match="files that are not scored"):
        upload(participant, ranking, {SWH: GOOD})
    drain()
    assert upload(participant, ranking, {SWH: GOOD}).runs.count() == 1


def test_checks_are_rate_limited_even_if_withdrawn(ranking, participant, monkeypatch):
    monkeypatch.setattr(quotas, "CHECKS_PER_HOUR", 1)
    check = upload(participant, ranking, {SWH: GOOD}, check_only=True)
    submissions.withdraw(by=participant, submission=check)
    with pytest.raises(QuotaExceeded, match="checks an hour") as refusal:
        upload(participant, ranking, {SWH: GOOD}, check_only=True)
    assert refusal.value.until == check.created_at + timedelta(hours=1)


def test_a_large_entry_does_not_starve_a_single_file(ranking, participant, rival):
    upload(participant, ranking, grid(1, languages=LANGUAGES))
    [run] = reports.report(upload(rival, ranking, {SWH: GOOD}), insider=True).runs
    assert run.place == 2


def test_files_added_to_a_check_are_rate_limited_too(ranking, participant, monkeypatch):
    monkeypatch.setattr(quotas, "CHECKED_FILES_PER_HOUR", 2)
    check = upload(participant, ranking, grid(1, seeds=(1, 2)), check_only=True)

    with pytest.raises(quotas.QuotaExceeded, match="2 files an hour"):
        uploads.add_files(by=participant, submission=check, delivery=delivery(grid(1, seeds=(3,))))


def test_one_teams_checks_and_waiting_files_limit_no_other(
    ranking, participant, rival, monkeypatch, settings
):
    monkeypatch.setattr(quotas, "CHECKS_PER_HOUR", 1)
    monkeypatch.setattr(quotas, "CHECKED_FILES_PER_HOUR", 1)
    settings.MAX_WAITING_BYTES = len(GOOD) + 1
    upload(participant, ranking, {SWH: GOOD}, check_only=True)
    assert upload(rival, ranking, {SWH: GOOD}, check_only=True).runs.count() == 1


def test_a_charged_submission_can_be_completed_after_the_quota_is_lowered(ranking, participant):
    submit(participant, ranking, {SWH: GOOD})
    charged = submit(participant, ranking, {SWH: GOOD})
    with_quota(ranking, submissions_per_day=1)
    charged = Submission.objects.get(pk=charged.pk)
    uploads.add_files(by=participant, submission=charged, delivery=delivery({FIN: GOOD}))
    assert charged.runs.count() == 2
