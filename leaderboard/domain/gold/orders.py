"""What a change of gold means for files that match by position.

With other items they are refused. With the same items in another order they fit both test sets, and
are right for one only. Which one is not known here: a correction may as well restore the order of
the inputs as leave it.
"""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef

from leaderboard.models import Run, Score, TestSet
from scoring.gold import ROW_ORDER_CAPTION
from scoring.ranking.gold import CANDIDATE_ORDER_CAPTION


def was_sent_for_other_items(run: Run, test_set: TestSet) -> bool:
    """Gold without ids cannot tell: a correction may add them to the same rows."""
    first = run.scores.select_related("test_set").order_by("pk").first()
    if first is None or first.test_set.ids_checksum == test_set.ids_checksum:
        return False
    return all(ROW_ORDER_CAPTION in dict(each.facts) for each in (first.test_set, test_set))


def cautions(test_set: TestSet, replaced: Iterable[TestSet]) -> list[str]:
    """Against the versions that its tracks' runs were sent for, or else those that it replaces."""
    versions = test_set.benchmark.test_sets.exclude(version=None).order_by("version")
    if not any(changes(test_set, each) for each in versions):
        return []
    earlier = Score.objects.filter(run=OuterRef("run"), pk__lt=OuterRef("pk"))
    firsts = Score.objects.filter(run__track__in=test_set.tracks.all()).exclude(Exists(earlier))
    sent_for = [each for each in versions if firsts.filter(test_set=each).exists()]
    return [warning for other in sent_for or replaced for warning in changes(test_set, other)]


def changes(test_set: TestSet, other: TestSet) -> list[str]:
    """A warning for each order that differs."""
    if test_set.ids_checksum != other.ids_checksum:
        return []
    ours, theirs = dict(test_set.facts), dict(other.facts)
    differing = {caption for caption in ours.keys() & theirs if ours[caption] != theirs[caption]}
    found = []
    if ROW_ORDER_CAPTION in differing:
        found.append(
            f"Its rows are in another order than those of {other}. Runs without ids match by "
            "position, so those made for that order would get wrong scores. Keep the order of the "
            "inputs."
        )
    # Masking an impression takes its candidates away, and moves no other.
    if CANDIDATE_ORDER_CAPTION in differing and test_set.items == other.items:
        found.append(
            f"Its impressions have their candidates in another order than in {other}, or have "
            "others. Runs without news ids, as in MIND's format, match by position, so those made "
            "for that order would get wrong scores. Keep the order of the inputs."
        )
    return found
