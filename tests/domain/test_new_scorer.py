"""A release whose scorer gives other numbers takes the path of corrected gold."""

import pytest
from django.db.models import Q

from leaderboard.domain.gold import switching, test_sets, upgrades
from leaderboard.models import Job, Score, Standing, TestSet
from scoring.errors import Refusal
from scoring.scorer import SCORER_VERSION
from tests.support.builders import RANKING, drain, grid, load_gold, upload
from tests.support.organising import logged, pairs_file, ranked, submit_pairs


@pytest.fixture
def old(contest, participant):
    """A test set as an earlier scorer left it, with a number that today's does not give."""
    submit_pairs(participant, contest, "Old", 2)
    TestSet.objects.update(scorer_version=SCORER_VERSION - 1)
    wrong = {"mean": 0.0123, "sd": None, "low": None, "high": None}
    Standing.objects.update(metrics={"krc": wrong})
    Score.objects.update(metrics={"krc": 0.0123, "mae": 0.5})
    return TestSet.objects.get()


def test_every_run_is_rescored_on_a_successor_with_the_same_file(old):
    upgrades.follow_scorer()
    upgrades.follow_scorer()
    assert Job.objects.count() == 1
    drain()
    new = test_sets.live(old.benchmark).get()
    assert (new.version, new.scorer_version) == (2, SCORER_VERSION)
    assert (new.checksum, new.private_share) == (old.checksum, 0.5)
    assert ranked(old.benchmark)["Old"] > 0.3
    assert len(logged("upgrade scorer")) == 1


def test_a_table_never_holds_the_numbers_of_two_scorers(old, rival):
    upgrades.follow_scorer()
    upload(rival, old.benchmark, pairs_file(1, 9), name="New")
    drain(Job.objects.exclude(kind="rescore"))
    assert ranked(old.benchmark) == {"Old": 0.0123}
    drain()
    assert list(ranked(old.benchmark)) == ["Old", "New"]


def test_each_language_waits_for_its_own_successor(db, participant):
    for language in ("swh", "fin"):
        benchmark = load_gold("xmind", RANKING.gold(), languages=[language])
    TestSet.objects.update(scorer_version=SCORER_VERSION - 1)
    upgrades.follow_scorer()
    first, second = TestSet.objects.filter(scorer_version=SCORER_VERSION)
    upload(participant, benchmark, grid(1, languages=["swh", "fin"]))
    drain(Job.objects.exclude(kind__in=["rescore", "switch"]))
    for successor, tables in ((None, 0), (first, 1), (second, 2)):
        drain(Job.objects.filter(Q(test_set=successor) | Q(kind="refresh")))
        assert Standing.objects.count() == tables


def test_there_is_no_way_back_to_a_scorer_that_is_gone(old):
    upgrades.follow_scorer()
    with pytest.raises(Refusal, match="must go live"):
        switching.unstage(by=None, test_set=TestSet.objects.get(version=2))
    drain()
    with pytest.raises(Refusal, match="another version of the scorer"):
        switching.stage(by=None, test_set=old, switch_when_ready=True)


def test_nothing_happens_while_the_scorer_stays(contest):
    upgrades.follow_scorer()
    assert (TestSet.objects.count(), Job.objects.count()) == (1, 0)
