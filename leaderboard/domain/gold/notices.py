"""Tells teams whose runs a switch takes off the tables, or puts back."""

from django.db.models import QuerySet

from leaderboard.domain import disclosure, mail
from leaderboard.domain.organising import schedule
from leaderboard.models import Score, Submission, TestSet

NOT_RESCORED = "The site could not rescore this file, and the organisers have left it out."


def why_unranked(score: Score) -> list[str]:
    """For the team of a run that has no metrics on the live test set."""
    if score.errors == [NOT_RESCORED]:
        return [f"{NOT_RESCORED} It is not ranked on {score.test_set}. {_advice([score])}"]
    return [
        f"This file does not fit {score.test_set} of the test set, so it is no longer ranked. "
        + _advice([score]),
        *score.errors,
    ]


def _advice(scores: list[Score]) -> str:
    benchmark = scores[0].run.submission.benchmark
    if all(score.errors == [NOT_RESCORED] for score in scores):
        return "That is no fault of yours: ask the organisers to rescore it, or to grant you quota."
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
            "advice": _advice(unfit),
            "runs": [(str(score.run), score.errors[0]) for score in unfit],
        }
        mail.send_to_team(submission.team, test_set.benchmark, template, context)
