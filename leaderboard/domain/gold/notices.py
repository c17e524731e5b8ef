"""Tells teams whose runs a switch takes off the tables, or puts back."""

from django.db.models import QuerySet

from leaderboard.domain import disclosure, mail
from leaderboard.domain.organising import schedule
from leaderboard.models import Benchmark, Score, Submission, TestSet


def advice_on_misfits(benchmark: Benchmark) -> str:
    if schedule.has_closed(benchmark) or benchmark.revealed_at:
        return "The benchmark has closed, and takes no new entry. Ask its organisers what to do."
    return "Start a new submission with predictions for that version."


def tell_of_misfits(test_set: TestSet, scores: QuerySet[Score]) -> None:
    _tell("misfits", test_set, scores)


def tell_of_returns(test_set: TestSet) -> None:
    """Just before a switch. These teams were told to start anew, and now need not."""
    returning = Score.objects.misfits().filter(
        disclosure.ON_LIVE_TEST_SET,
        run__track__next_test_set=test_set,
        run__submission__withdrawn_at=None,
        run__in=test_set.scores.exclude(pk__in=test_set.scores.misfits()).values("run"),
    )
    _tell("returns", test_set, returning.select_related("run__track", "run__submission__team"))


def _tell(template: str, test_set: TestSet, scores: QuerySet[Score]) -> None:
    by_submission: dict[Submission, list[Score]] = {}
    for score in scores:
        by_submission.setdefault(score.run.submission, []).append(score)
    for submission, unfit in by_submission.items():
        context = {
            "name": submission.name,
            "submission_id": submission.pk,
            "benchmark": str(test_set.benchmark),
            "version": test_set.version,
            "advice": advice_on_misfits(test_set.benchmark),
            "runs": [(str(score.run), score.errors[0]) for score in unfit],
        }
        mail.send_to_team(submission.team, test_set.benchmark, template, context)
