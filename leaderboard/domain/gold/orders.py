"""Tells when two test sets hold the same items in another order.

Files that match by position fit both, and are right for one only. Which one is not known here: a
correction may as well restore the order of the inputs as leave it.
"""

from leaderboard.models import TestSet
from scoring.gold import ROW_ORDER_CAPTION
from scoring.ranking.gold import CANDIDATE_ORDER_CAPTION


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
