import pytest

from leaderboard.domain.entries import submissions
from leaderboard.domain.locks import locked
from leaderboard.domain.results import standings, tables
from leaderboard.domain.results.rankings import Estimate
from tests.support import builders
from tests.support.boards import enter, open_board, seeds, tracks
from tests.support.builders import drain
from tests.support.xmind import LANGUAGES, LOW_RESOURCE, ZERO_SHOT


@pytest.fixture
def board(db):
    return open_board("xmind")


def rows(benchmark, language="swh", setting=ZERO_SHOT):
    return tables.whole(benchmark, setting, language).rows


def places(benchmark, *where):
    return [(row.name, row.rank, row.rank_range) for row in rows(benchmark, *where)]


def hide(submission):
    with locked(submission.benchmark_id):
        submissions.change(submission, visibility="private")


def test_a_row_has_the_mean_and_sample_deviation_of_its_seeds(board):
    enter(board, "A", [0.60, 0.62, 0.67])
    [row] = rows(board)
    assert (row.seeds, row.metrics["auc"].mean, row.metrics["auc"].sd) == (3, 0.63, 0.0361)
    assert row.metrics["auc"].low < 0.55 < 0.71 < row.metrics["auc"].high
    assert row.metrics["auc_mind"].low is None


def test_rank_ranges_join_the_entries_that_cannot_be_told_apart(board):
    for name, mean in {"A": 0.7, "B": 0.699, "C": 0.6}.items():
        enter(board, name, mean)
    assert places(board) == [("A", 1, (1, 2)), ("B", 2, (1, 2)), ("C", 3, (3, 3))]


def test_scores_that_round_alike_share_a_rank_and_the_earlier_is_first(board):
    for name, mean in {"Early": 0.70001, "Late": 0.70004, "Third": 0.5}.items():
        enter(board, name, mean)
    assert [place[:2] for place in places(board)] == [("Early", 1), ("Late", 1), ("Third", 3)]


def test_too_few_seeds_are_provisional_and_outside_the_ranges_unless_deterministic(board):
    enter(board, "Few", [0.7, 0.701])
    enter(board, "Fixed", [0.7], deterministic=True)
    enter(board, "Full", 0.6)
    assert places(board) == [("Few", 1, None), ("Fixed", 2, (2, 2)), ("Full", 3, (3, 3))]
    assert [row.provisional for row in rows(board)] == [True, False, False]


def test_the_same_file_under_two_seeds_counts_once(ranking, participant):
    files = {f"swh_zs_mono_{seed}.txt": builders.RANKING.predictions(1) for seed in (1, 2, 3)}
    builders.submit(participant, ranking, files)
    [row] = rows(ranking)
    assert (row.seeds, row.provisional, row.metrics["auc"].sd) == (1, True, None)


def test_an_average_needs_every_language_and_leaves_the_reference_out(board):
    enter(board, "Whole", tracks(0.6, swh=0.74, eng=0.9))
    enter(board, "Partial", tracks(0.8, LANGUAGES[1:]))
    assert [(row.name, row.metrics["auc"].mean) for row in rows(board, "all")] == [("Whole", 0.61)]
    assert [row.name for row in rows(board, "high-resource")] == ["Whole"]
    assert [row.name for row in rows(board, LOW_RESOURCE[0])] == ["Partial", "Whole"]


def test_an_average_has_as_many_seeds_as_its_poorest_language(board):
    enter(board, "A", tracks(0.6) | {(ZERO_SHOT, "som"): [0.599, 0.6]})
    [row] = rows(board, "all")
    assert (row.seeds, row.provisional, row.metrics["auc"].mean) == (2, True, 0.5995)


def test_a_null_score_ranks_last(db):
    board = open_board("mevaker-allocation")
    enter(board, "Constant", [None])
    enter(board, "Backwards", [-0.4])
    assert places(board, "heb", "default") == [("Backwards", 1, (1, 1)), ("Constant", 2, None)]
    assert rows(board, "heb", "default")[1].metrics["krc"] == Estimate()


def test_a_hidden_entry_leaves_the_ranks_at_once_and_the_ranges_after_its_refresh(board):
    first, *_ = (
        enter(board, name, mean) for name, mean in {"A": 0.7, "B": 0.699, "C": 0.6}.items()
    )
    hide(first)
    assert places(board) == [("B", 1, (1, 2)), ("C", 2, (2, 2))]
    drain()
    assert places(board) == [("B", 1, (1, 1)), ("C", 2, (2, 2))]


def test_ranges_cover_the_top_alone_and_refreshes_agree_with_a_rebuild(board, monkeypatch):
    monkeypatch.setattr(standings, "RANGED_ENTRIES", 3)
    means = [0.65, 0.7, 0.651, 0.5, 0.699, 0.4]
    entries = [enter(board, str(mean), mean) for mean in means]
    assert [place[2] for place in places(board)] == [(1, 2), (1, 2), (3, 3), None, None, None]
    assert standings.plan_refresh(entries[-1]).tables == []
    hide(entries[1])
    drain()
    refreshed = places(board)
    assert [place[2] for place in refreshed] == [(1, 1), (2, 3), (2, 3), None, None]
    standings.store(standings.plan_rebuild(board))
    assert places(board) == refreshed


def test_a_private_entry_moves_no_range(board):
    enter(board, "Public", 0.7)
    enter(board, "Private", seeds(0.7001), visibility="private")
    assert places(board) == [("Public", 1, (1, 1))]
