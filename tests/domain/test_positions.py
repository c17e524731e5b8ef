"""A run without ids gets no wrong score from a correction, unless the organiser is warned."""

import pytest

from leaderboard.domain.gold import preview, switching
from tests.support.builders import SIMILARITY, load_gold, read_gold, submit
from tests.support.organising import PAIRS, ranked

HEADER, *ROWS = SIMILARITY.gold().splitlines()
BARE = "\n".join(map(str, SIMILARITY.truth)).encode()


def gold(rows):
    return b"\n".join([HEADER, *rows])


def order_warnings(rows):
    return [x for x in preview.cautions(read_gold(PAIRS, gold(rows))) if "another order" in x]


@pytest.fixture
def board(similarity, participant):
    submit(participant, similarity, {"bare.txt": BARE}, name="Bare")
    assert ranked(similarity) == {"Bare": 1}
    return similarity


def test_it_is_unranked_while_an_item_is_replaced(board):
    load_gold(PAIRS, gold([*ROWS[1:], b"new" + ROWS[0]]))
    assert ranked(board) == {}
    [misfit] = switching.misfits(board.tracks.get().test_set)
    assert "was sent for a version with other items" in misfit.errors[0]
    load_gold(PAIRS, gold(ROWS) + b"\n")
    assert ranked(board) == {"Bare": 1}


def test_it_stays_ranked_when_the_gold_gains_ids(db, participant):
    benchmark = load_gold(PAIRS, b"score\n" + BARE)
    submit(participant, benchmark, {"bare.txt": BARE}, name="Bare")
    load_gold(PAIRS, gold(ROWS))
    assert ranked(benchmark) == {"Bare": 1}


def test_order_is_judged_by_the_version_that_it_was_sent_for(board):
    load_gold(PAIRS, gold(ROWS[:-1]))
    [warning] = order_warnings(ROWS[::-1])
    assert "than those of version 1" in warning
    load_gold(PAIRS, gold(ROWS[::-1]))
    assert order_warnings(ROWS) == []
