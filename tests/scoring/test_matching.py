"""How rows find their place in the gold, and what is warned about."""

import json
import re

import numpy as np
import pytest

from scoring import Refusal, score
from tests.scoring import examples
from tests.scoring.examples import CLICKS, IDS, LABELS, RANKS, SCORES, TRUE_SCORES, lines, mind
from tests.scoring.spellings import LONG

ROWS = list(range(30))
SHUFFLED = np.random.default_rng(0).permutation(30).tolist()


def is_exact(result):
    return result.metrics["mae"] == 0


def test_row_numbers_match_by_position_with_a_warning_where_ids_were_expected(scored, pairs):
    as_ids = scored(pairs, lines("{},{}", ROWS, TRUE_SCORES, header="id,score"))
    as_index = scored(pairs, lines("{},{}", ROWS, TRUE_SCORES, header="index,score"))
    assert is_exact(as_ids)
    assert is_exact(as_index)
    assert "position" in as_ids.warnings[0]
    assert as_index.warnings == ()


def test_row_numbers_that_are_the_golds_ids_are_ids_or_ambiguous(scored, gold_of):
    gold = gold_of(examples.SIMILARITY, examples.scored(ids=SHUFFLED))
    by_id = [TRUE_SCORES[SHUFFLED.index(row)] for row in ROWS]
    assert is_exact(scored(gold, lines("{},{}", ROWS, by_id, header="id,score")))
    for header in ("index,score", ",score", "Unnamed: 0,score", None):
        with pytest.raises(Refusal, match="ambiguous"):
            scored(gold, lines("{},{}", ROWS, by_id, header=header))


def test_a_gold_without_ids_takes_row_numbers_in_any_order(scored, gold_of):
    gold = gold_of(examples.SIMILARITY, lines("{}", TRUE_SCORES))
    assert is_exact(scored(gold, lines("{},{}", ROWS[::-1], TRUE_SCORES[::-1])))
    named = scored(gold, examples.scored())
    assert is_exact(named)
    assert "no ids" in named.warnings[0]


def test_lost_zeros_match_only_where_that_is_unambiguous(scored, gold_of):
    gold = gold_of(examples.SIMILARITY, "id,score\n07,0.1\n007,0.2\n08,0.3\n")
    assert is_exact(scored(gold, "id,score\n8.0,0.3\n007,0.2\n07,0.1\n"))
    with pytest.raises(Refusal, match=r"id 7.: unknown"):
        scored(gold, "id,score\n8,0.3\n7,0.2\n07,0.1\n")


@pytest.mark.parametrize("pattern", ["זוג-{}", "pair {}", "{}" + "0" * 25, "x" * 2000 + "{}"])
def test_ids_are_text(scored, gold_of, pattern):
    ids = [pattern.format(row + 1) for row in ROWS]
    gold = gold_of(examples.SIMILARITY, examples.scored(ids=ids).encode("cp1255"))
    assert is_exact(scored(gold, examples.scored(TRUE_SCORES[::-1], ids[::-1])))


def test_padding_is_counted_once_with_a_warning(scored, pairs, impressions):
    for ids in (IDS, ROWS):
        padded = scored(pairs, examples.scored(TRUE_SCORES + TRUE_SCORES[:2], ids + ids[:2]))
        assert is_exact(padded)
        assert "2 repeated rows" in padded.warnings[-1]
    long = scored(impressions, lines("{},{},{}", *(column + column[:3] for column in LONG)))
    assert long.metrics == score(impressions, SCORES).metrics
    assert "3 repeated rows" in long.warnings[0]


@pytest.mark.parametrize("row", ["", "102 []\n", "102 [9,9,9,9]\n", "102 [nan, x]\n", "102 [.5]\n"])
def test_a_masked_impression_is_optional_and_unchecked(scored, gold_of, row):
    gold = gold_of(examples.RANKING, mind([CLICKS[0], [], CLICKS[2]], [101, 102, 103]))
    result = scored(gold, mind(RANKS[:1], [101]) + row + mind(RANKS[2:3], [103]))
    right = examples.ranking_reference(CLICKS[:3:2], SCORES[:3:2])
    assert (result.metrics["auc"], result.items) == (pytest.approx(right["auc"]), 2)
    assert score(gold, RANKS[:3]).metrics == score(gold, RANKS[:3:2]).metrics == result.metrics


@pytest.mark.parametrize("pattern", ["{}[{}]", "q-{}[{}]", "q[{}]\t[{}]"])
def test_an_id_ends_where_its_list_begins(scored, gold_of, pattern):
    gold = gold_of(examples.RANKING, lines(pattern, [5, 6, 7], ["0,1", "", "1,0"]))
    result = scored(gold, lines(pattern, [7, 5], ["1,2", "1,2"], header="id\tranks"))
    assert (result.metrics["mrr"], result.items) == (0.75, 2)


def test_an_article_shown_twice_takes_its_values_in_order(scored, gold_of):
    gold = gold_of(examples.RANKING, "1\tU1\tnoon\t\tN1-0 N2-0 N1-1\n")
    assert scored(gold, "1 N1 N1 N2").metrics["mrr"] == 1 / 2
    assert scored(gold, "id,news,score\n1,N1,0.1\n1,N1,0.9\n1,N2,0.5").metrics["mrr"] == 1


def test_news_ids_need_a_gold_that_has_them(scored, gold_of):
    with pytest.raises(Refusal, match="truth file"):
        scored(gold_of(examples.RANKING, mind(CLICKS)), mind(examples.BEST_FIRST))


def test_tied_ranks_always_warn_and_tied_scores_beyond_five_percent(gold_of):
    gold = gold_of(examples.RANKING, mind([[0, 1]] * 40, range(40)))
    assert "ties in 1 of 40" in score(gold, [[1, 1]] + [[1, 2]] * 39).warnings[0]
    assert score(gold, [[0.5, 0.5]] * 2 + [[0.1, 0.2]] * 38).warnings == ()
    assert "ties in 3 of 40" in score(gold, [[0.5, 0.5]] * 3 + [[0.1, 0.2]] * 37).warnings[0]


def test_constants_and_other_scales_warn(pairs, sentences):
    assert "constant" in score(pairs, [0.5] * 30).warnings[0]
    assert "constant" in score(sentences, [0] * 30).warnings[0]
    assert "MAE" in score(pairs, np.array(TRUE_SCORES) * 5).warnings[0]
    assert score(pairs, np.array(TRUE_SCORES) - 0.1).warnings == ()


def test_missing_ids_are_one_problem(gold_of, scored):
    gold = gold_of(examples.SIMILARITY, "id,score\n" + "".join(f"p{n},0.{n}\n" for n in range(25)))
    with pytest.raises(Refusal) as refusal:
        scored(gold, "id,prediction\np0,0.1\np1,0.2\np2,0.3\n")
    [problem] = refusal.value.problems
    assert re.search(r"ids p3, p4, .*, p22 and 2 more are missing \(22 of 25", problem)


@pytest.mark.parametrize(
    ("pattern", "header"),
    [
        ("{1},{2},{3}", "document,position,prediction"),
        ("{3},{1}.0", "prediction,Doc ID"),
        ("{0},{1},{3}", ",document,prediction"),
        ("{1},{3}", "report,prediction"),
    ],
)
def test_documents_give_moved_rows_away(scored, sentences, pattern, header):
    def file(order):
        rows = [(at, row // 5, row % 5, LABELS[row]) for at, row in enumerate(order)]
        return lines(pattern, *zip(*rows, strict=True), header=header)

    assert scored(sentences, file(ROWS)).metrics["f1"] == 1
    with pytest.raises(Refusal, match=r"line 7.*seem sorted or shuffled.*column “id”"):
        scored(sentences, file(ROWS[:5] + ROWS[10:] + ROWS[5:10]))


@pytest.mark.parametrize("ids", [IDS, ROWS, [f"s{row}" for row in ROWS]])
@pytest.mark.parametrize(
    ("pattern", "header"),
    [("{1},{2}", "sentence_index,prediction"), ("{},{},{}", ",pair_idx,prediction")],
)
def test_ids_under_an_unclear_name_give_moved_rows_away(scored, gold_of, ids, pattern, header):
    gold = gold_of(examples.CLASSIFICATION, lines("{},{}", ids, LABELS, header="id,label"))

    def file(order):
        rows = [(at, ids[row], LABELS[row]) for at, row in enumerate(order)]
        return lines(pattern, *zip(*rows, strict=True), header=header)

    assert scored(gold, file(ROWS)).metrics["f1"] == 1
    with pytest.raises(Refusal, match=r"holds the test set's ids, in another order"):
        scored(gold, file(ROWS[::2] + ROWS[1::2]))


def test_a_count_or_a_rank_is_not_taken_for_moved_ids(scored, gold_of):
    gold = gold_of(examples.CLASSIFICATION, lines("{},{}", ROWS, LABELS, header="id,label"))
    moved = [LABELS[row] for row in SHUFFLED]
    for file in (
        lines("{},{},{}", ROWS, SHUFFLED, moved, header="position,idx,prediction"),
        lines("{},{}", LABELS, SHUFFLED, header="prediction,rank_index"),
    ):
        assert scored(gold, file).metrics["f1"] == 1


def test_documents_may_move_with_their_ids_or_be_numbered_anew(scored, sentences):
    moved = [(IDS[row], row // 5, LABELS[row]) for row in SHUFFLED]
    for file in (
        lines("{},{},{}", *zip(*moved, strict=True), header="id,document,prediction"),
        lines("{},{}", [row // 5 + 1 for row in ROWS], LABELS, header="document,prediction"),
    ):
        result = scored(sentences, file)
        assert (result.metrics["f1"], result.warnings) == (1, ())


@pytest.mark.parametrize(
    ("pattern", "header", "warned"),
    [("{2}", None, True), ("{0},{2}", ",score", True), ("{1},{2}", "id,score", False)],
)
def test_sorted_predictions_without_ids_are_doubted(scored, pairs, pattern, header, warned):
    result = scored(pairs, lines(pattern, ROWS, IDS, sorted(TRUE_SCORES)[::-1], header=header))
    assert ["are sorted" in each for each in result.warnings] == [True] * warned


@pytest.mark.parametrize(
    ("first", "second", "warned"), [("0", "0.5", True), ("0.0", "0.5", False), ("0", "1", False)]
)
def test_a_header_in_the_place_of_a_lost_row_is_doubted(scored, pairs, first, second, warned):
    result = scored(pairs, lines("{}", [first, second, *np.linspace(0.9, 0.1, len(IDS) - 2)]))
    assert any("the header that pandas writes" in each for each in result.warnings) == warned


def test_a_rare_label_at_the_end_is_no_sorting(scored, sentences):
    assert scored(sentences, lines("{}", [0] * 28 + [1, 1])).warnings == ()


def test_keys_from_zero_are_ids_where_no_record_has_another(scored, gold_of):
    labels = [LABELS[row] for row in SHUFFLED]
    gold = gold_of(examples.CLASSIFICATION, lines("{},{}", SHUFFLED, labels, header="id,label"))
    by_id = {row: {"label": f"LABEL_{LABELS[row]}", "score": 0.9} for row in ROWS}
    assert scored(gold, json.dumps(by_id)).metrics["f1"] == 1
    two_maps = {"predictions": dict(enumerate(LABELS)), "latency": dict.fromkeys(ROWS, 0.1)}
    with pytest.raises(Refusal, match="ambiguous"):
        scored(gold, json.dumps(two_maps))


@pytest.mark.parametrize("name", ["human_scores", "target_score", "gt_score", "actual_score"])
def test_a_copy_of_the_truth_is_not_scored(scored, pairs, sentences, impressions, name):
    labels = lines("{},{}", LABELS[::-1], LABELS, header=f"results,{name}")
    assert scored(sentences, labels).metrics["f1"] < 1
    file = lines("{},{}", TRUE_SCORES[::-1], TRUE_SCORES, header=f"results,{name}")
    assert not is_exact(scored(pairs, file))
    lists = lines('"{}","{}"', CLICKS, SCORES, header=f"{name},prediction")
    assert scored(impressions, lists).metrics == scored(impressions, mind(SCORES)).metrics
