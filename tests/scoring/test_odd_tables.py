"""Whatever columns a table has, and however they are named, it is read or refused."""

import csv
import io
import json
import random

import pytest

from scoring import Refusal
from scoring.errors import Origin
from scoring.files.tables import Table
from tests.scoring import examples, spellings
from tests.scoring.examples import BEST_FIRST, CHANCES, IDS, IMPRESSIONS, NEWS, ORDERS, SAID, SCORES

COLUMNS = {
    "impressions": [IMPRESSIONS, NEWS, SCORES, examples.RANKS, ORDERS, BEST_FIRST],
    "candidates": [*spellings.LONG, spellings.POSITIONS],
    "items": [IDS, SAID, CHANCES, [[-x, x] for x in CHANCES], [f"LABEL_{x}" for x in SAID]],
}
NAMES = ["", "0", "id", "index", "impression_id", "news_id", "ranking", "order", "x"]
NAMES += ["score", "rank", "prediction", "label", "prob", "logits", "document", "distance"]
ODD_CELLS = [None, "", [], {}, "x", [[1]], [None], 1e300, True, ["N1", 2]]


def odd_table(columns, chance):
    ids, *others = [*columns, [""] * len(columns[0])]
    chosen = [ids] * (chance.random() < 0.8) + chance.sample(others, chance.randint(1, 3))
    rows, names = list(map(list, zip(*chosen, strict=True))), chance.choices(NAMES, k=len(chosen))
    if chance.random() < 0.2:
        chance.choice(rows)[-1] = chance.choice(ODD_CELLS)
    if chance.random() < 0.3:
        return json.dumps([dict(zip(names, row, strict=True)) for row in rows])
    text = io.StringIO()
    writer = csv.writer(text, delimiter=chance.choice(",;\t "))
    writer.writerows([names] * (chance.random() < 0.6) + rows)
    return text.getvalue()


@pytest.mark.parametrize(
    ("gold", "rows"),
    [
        ("impressions", "impressions"),
        ("impressions", "candidates"),
        ("sentences", "items"),
        ("pairs", "items"),
    ],
)
def test_no_table_crashes_a_reader(request, scored, gold, rows):
    gold, chance, ends = request.getfixturevalue(gold), random.Random(0), set()
    for _ in range(250):
        try:
            ends.add(scored(gold, odd_table(COLUMNS[rows], chance)).items)
        except Refusal:
            ends.add("refused")
    assert ends == {gold.items, "refused"}


def test_a_column_of_empty_cells_is_refused(scored, gold_of, sentences):
    empty = "guess\n" + '""\n' * len(IDS)
    with pytest.raises(Refusal, match="no column of predictions"):
        scored(sentences, empty)
    with pytest.raises(Refusal, match="no column of labels"):
        gold_of(examples.CLASSIFICATION, empty)


def test_a_column_beyond_the_header_is_called_by_its_number():
    table = Table(Origin("file"), ["id"], [["17", "0.5"]], iter(()))
    assert table.titles([0, 1]) == "“id”, “column 2”"
