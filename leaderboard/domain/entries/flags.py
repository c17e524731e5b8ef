"""Marks submissions that organisers should look at. It reads the public share alone."""

from leaderboard.domain import disclosure
from leaderboard.domain.entries import sample_files
from leaderboard.models import Flag, Score, Submission

_ONLY_THE_FIRST = "Only the first such run is named."


def review(score: Score) -> None:
    submission = score.run.submission
    _flag_if_too_good(submission, score)
    twins = Score.objects.filter(
        fingerprint=score.fingerprint, test_set=score.test_set, private=False
    ).exclude(run__submission__team=submission.team_id)
    twin = twins.select_related("run__submission__team").first()
    if twin and not _is_the_sample(score):
        earlier, later = sorted([score.run, twin.run], key=lambda run: run.pk)
        for run, other, when in (
            (earlier, later.submission, "later"),
            (later, earlier.submission, "earlier"),
        ):
            detail = (
                f"Its run {run} has the same predictions as {other}, by {other.team}, whose file "
                f"arrived {when}. {_ONLY_THE_FIRST}"
            )
            _flag(run.submission, Flag.Kind.IDENTICAL, detail)


def on_live_gold(flag: Flag) -> str:
    """What has changed since. A flag outlasts its test set, which may have leaked or been wrong."""
    if flag.kind != Flag.Kind.TOO_GOOD:
        return ""
    scores = _too_good_now(flag.submission)
    if not scores:
        return (
            "It has no such score on the live test set. Dismiss this if that version was the wrong "
            "file. If it was only corrected, a match with its old labels points to a leak."
        )
    is_named = any(_reached(score) in flag.detail for score in scores)
    return (
        "" if is_named else f"On the live test set, its run {scores[0].run} is suspiciously good."
    )


def _too_good_now(submission: Submission) -> list[Score]:
    live = Score.objects.filter(disclosure.ON_LIVE_TEST_SET, run__submission=submission)
    public = live.filter(private=False).select_related("run__track", "test_set").defer("deviations")
    return [score for score in public.order_by("run") if _is_too_good(submission, score)]


def _is_the_sample(score: Score) -> bool:
    """Whether these predictions have arrived as the sample file, which everyone may try."""
    sample = sample_files.checksum(score.test_set)
    same = score.test_set.scores.filter(fingerprint=score.fingerprint)
    return bool(sample) and same.filter(run__upload__checksum=sample).exists()


def _flag_if_too_good(submission: Submission, score: Score) -> None:
    if _is_too_good(submission, score):
        _flag(submission, Flag.Kind.TOO_GOOD, f"{_reached(score)} {_ONLY_THE_FIRST}")


def _reached(score: Score) -> str:
    primary = score.test_set.benchmark.definition.primary
    value = f"{primary.title} {disclosure.rounded(score.metrics[primary.key])}"
    return f"Its run {score.run} scored {value} on {score.test_set} of the test set."


def _is_too_good(submission: Submission, score: Score) -> bool:
    definition = submission.benchmark.definition
    primary, bound = definition.primary, definition.suspicious_score
    value = score.metrics.get(primary.key)
    if bound is None or value is None:
        return False
    return bool(value > bound if primary.higher_is_better else value < bound)


def _flag(submission: Submission, kind: str, detail: str) -> None:
    Flag.objects.get_or_create(submission=submission, kind=kind, defaults={"detail": detail})
