"""The order of work, and when standings follow."""

from leaderboard.domain import queue
from leaderboard.domain.entries import reports, uploads
from leaderboard.jobs import runner
from leaderboard.models import Job
from tests.support.builders import delivery, drain, grid, upload

ENTRY = grid(1, languages=("swh", "fin", "tam"), seeds=(1, 2, 3))


def status(submission):
    return reports.report(submission, insider=True).status


def test_a_single_file_does_not_wait_for_another_teams_entry(ranking, participant, rival):
    upload(participant, ranking, ENTRY)
    runner.work_once()
    single = upload(rival, ranking, grid(1)).runs.get()

    assert queue.places()[single.pk] == 2


def test_a_team_gains_no_turns_by_sending_more(ranking, participant, rival):
    first = upload(participant, ranking, grid(1, seeds=(1, 2)))
    second = upload(participant, ranking, grid(1, seeds=(1, 2)))
    other = upload(rival, ranking, grid(1, seeds=(1, 2, 3)))

    order = [job.submission for job in Job.objects.all()]

    assert order == [first, other, first, other, second, other, second]


def test_an_entrys_standings_are_refreshed_once_and_before_it_is_called_scored(
    ranking, participant
):
    submission = upload(participant, ranking, ENTRY)
    assert status(submission) == "queued"

    for _ in ENTRY:
        assert not Job.objects.filter(kind="refresh").exists()
        runner.work_once()
    assert (status(submission), submission.standings.count()) == ("scoring", 0)

    runner.work_once()
    assert (status(submission), submission.standings.count()) == ("scored", 3)


def test_standings_wait_for_announced_files(ranking, participant):
    submission = upload(participant, ranking, grid(1), fields={"more": True})
    drain()
    assert not submission.standings.exists()

    last = delivery(grid(1, languages=("fin",)))
    uploads.add_files(by=participant, submission=submission, delivery=last)
    drain()

    assert submission.standings.count() == 2
    assert not Job.objects.exists()
