"""A reading that the values contradict is told by the check, before it costs quota."""

import json
import math

import numpy as np
import pytest

from scoring import Refusal
from tests.scoring.examples import (
    BEST_FIRST,
    CHANCES,
    CLASSIFICATION,
    IDS,
    IMPRESSIONS,
    LABELS,
    ORDERS,
    RANKING,
    RANKS,
    SAID,
    SCORES,
    TRUE_SCORES,
    lines,
    mind,
    npy,
)
from tests.scoring.spellings import FALLING, json_lines, records

LOGITS = np.subtract(CHANCES, 0.5001).round(4)


@pytest.mark.parametrize(
    ("values", "read_as", "warned"),
    [(RANKS, "scores", 1), (SCORES, "ranks", 1), (RANKS, "ranks", 0), (SCORES, "scores", 0)],
)
def test_ranks_and_scores_that_are_called_each_other(scored, impressions, values, read_as, warned):
    warnings = scored(impressions, mind(values), read_as=read_as).warnings
    assert sum("the result is inverted" in each for each in warnings) == warned


def test_numbers_from_zero_that_are_called_scores(scored, impressions):
    file = mind([[rank - 1 for rank in ranks] for ranks in RANKS])
    assert "come from argsort" in scored(impressions, file, read_as="scores").warnings[0]
    assert not scored(impressions, file, read_as="order").warnings


@pytest.mark.parametrize("key", ["rank_order", "sorted_indices", "ranked_list", "top_k"])
def test_a_key_that_suggests_an_order_is_asked_about(scored, impressions, key):
    file = json_lines(records(id=IMPRESSIONS, **{key: [[n + 1 for n in own] for own in ORDERS]}))
    with pytest.raises(Refusal, match="calls its values an order"):
        scored(impressions, file)
    right = scored(impressions, mind(RANKS)).metrics
    assert scored(impressions, file, read_as="order").metrics == right


def test_a_threshold_in_per_cent_is_asked_again(scored, sentences):
    with pytest.raises(Refusal, match="from 0 to 1, and the threshold 50 does not") as refusal:
        scored(sentences, lines("{}", CHANCES), threshold=50)
    assert refusal.value.question == "threshold"


def test_a_threshold_that_nothing_reaches_is_named(scored, sentences):
    [warning] = scored(sentences, lines("{}", CHANCES), threshold=1).warnings
    assert warning.endswith("every item is negative at the threshold 1.")


@pytest.mark.parametrize("threshold", [0.3, 0.5, 0.8])
@pytest.mark.parametrize("shift", [0, 2.25, 900.5])
def test_two_logits_a_row_score_as_their_softmax(scored, sentences, threshold, shift):
    chances = np.clip(CHANCES, 0.01, 0.99) + 1e-6
    logits = np.log([1 - chances, chances]).T + shift * (np.arange(len(chances)) % 2)[:, None]
    right = scored(sentences, lines("{}", chances), threshold=threshold).metrics
    for content in (npy(logits), json.dumps(logits.tolist()), lines("{} {}", *logits.T)):
        found = scored(sentences, content, threshold=threshold)
        assert (found.metrics, "read as logits" in found.warnings[0]) == (right, True)


@pytest.mark.parametrize("threshold", [None, 0, 1])
def test_two_logits_a_row_ask_for_a_threshold_on_their_softmax(scored, sentences, threshold):
    with pytest.raises(Refusal, match="the larger one wins") as refused:
        scored(sentences, npy(np.array([-LOGITS, LOGITS]).T), threshold=threshold)
    assert refused.value.question == "threshold"


@pytest.mark.parametrize("pair", ["[30.5, 69.5]", "[-2, 7]", "[1, -0.8]"])
def test_percentages_and_whole_numbers_are_no_logits(scored, sentences, pair):
    content = lines('{},"' + pair + '"', IDS, header="id,probs")
    with pytest.raises(Refusal, match="outside 0 to 1"):
        scored(sentences, content, threshold=0.5)


def test_logits_are_advised_the_threshold_0(scored, sentences):
    with pytest.raises(Refusal, match="such as 0 for logits"):
        scored(sentences, lines("{}", LOGITS))
    assert "For logits, 0" in scored(sentences, lines("{}", LOGITS), threshold=0.1).warnings[0]
    assert "For logits" not in scored(sentences, lines("{}", LOGITS), threshold=0).warnings[0]


@pytest.mark.parametrize(
    ("header", "cells"),
    [("naml", '"[{}, {}]"'), ("naml", "{} {}"), ("first,second", "{},{}")],
)
def test_named_ids_win_over_pandas_index_beside_an_unknown_name(scored, gold_of, header, cells):
    gold = gold_of(RANKING, mind([[0, 1], [1, 0], [1, 0]], [1, 2, 3]))
    rows = [(3, 0.9, 0.2), (2, 0.7, 0.1), (1, 0.3, 0.8)]
    body = "".join(f"{n},{id},{cells.format(*own)}\n" for n, (id, *own) in enumerate(rows))
    result = scored(gold, f",impression_id,{header}\n{body}".encode())
    assert (result.metrics["auc"], result.warnings) == (1, ())


@pytest.mark.parametrize(
    "header",
    ["p_yes,p_no", "P(pos),P(neg)", "p_conclusion,p_non_conclusion", "prob_conclusion,prob_other"],
)
def test_names_say_which_probability_is_the_positive_one(scored, sentences, header):
    file = lines("{},{:.3f}", CHANCES, np.subtract(1, CHANCES), header=header)
    right = scored(sentences, lines("{}", SAID)).metrics
    assert scored(sentences, file, threshold=0.5).metrics == right


def test_numbered_classes_may_stand_in_either_order(scored, sentences):
    file = lines("{},{},{:.3f}", IDS, CHANCES, np.subtract(1, CHANCES), header="id,1,0")
    right = scored(sentences, lines("{}", SAID)).metrics
    assert scored(sentences, file, threshold=0.5).metrics == right


@pytest.mark.parametrize("name", ["prob_0", "p0", "prob_neg", "p_no", "prob_non_conclusion"])
def test_a_lone_probability_of_the_negative_class_is_refused(scored, sentences, name):
    with pytest.raises(Refusal, match="for the negative class"):
        scored(sentences, lines("{},{}", IDS, CHANCES, header=f"id,{name}"), threshold=0.5)
    assert scored(sentences, lines("{},{}", IDS, CHANCES, header="id,pred_0"), threshold=0.5)


def test_a_zero_shot_pipelines_scores_go_with_its_labels(scored, sentences):
    def record(chance, names=("conclusion", "non-conclusion")):
        best_first = sorted(zip((chance, 1 - chance), names, strict=True), reverse=True)
        scores, labels = zip(*best_first, strict=True)
        return {"sequence": "Some text, here.", "labels": labels, "scores": scores}

    right = scored(sentences, lines("{}", SAID)).metrics
    assert scored(sentences, json_lines(map(record, CHANCES)), threshold=0.5).metrics == right
    with pytest.raises(Refusal, match="are not the two classes"):
        scored(sentences, json_lines(record(x, ("claim", "fact")) for x in CHANCES), threshold=0.5)


def test_a_threshold_that_labels_leave_unused_is_named(scored, sentences):
    file = lines("{},{}", SAID, CHANCES, header="prediction,probability")
    assert "threshold was not used" in scored(sentences, file, threshold=0.3).warnings[0]
    assert not scored(sentences, file).warnings


@pytest.mark.parametrize(
    ("scale", "advice"),
    [
        (lambda p: 100 * p + 0.01, "such as 50 for percentages. The values run"),
        (lambda p: math.log(p + 1e-9) - 1e-6, "such as -0.693 for log-probabilities"),
        (lambda p: 5 * p + 0.01, "is positive. The values run from"),
    ],
)
def test_the_advised_threshold_suits_the_values(scored, sentences, scale, advice):
    with pytest.raises(Refusal, match=advice):
        scored(sentences, lines("{}", map(scale, CHANCES)))


def with_cell(cells, value):
    return [*cells[:8], value, *cells[9:]]


ANSWERS = ["yes" if said else "no" for said in SAID]


@pytest.mark.parametrize(
    ("answers", "warned"),
    [
        (with_cell(ANSWERS, "unsure"), True),
        (with_cell(ANSWERS, ""), True),
        ([f"Answer: {each}" for each in ANSWERS], True),
        (["Conclusion." if said else "Not a conclusion" for said in SAID], True),
        ([f"Answer: {label}" for label in LABELS], False),
        ([f"Report {n} has no title" for n in IDS], False),
    ],
)
def test_untidy_answers_beside_a_copy_of_the_labels(scored, sentences, answers, warned):
    result = scored(sentences, lines("{},{},{}", IDS, LABELS, answers, header="id,label,gpt4"))
    assert ["and not “gpt4”" in each for each in result.warnings] == [True] * warned


@pytest.mark.parametrize("name", ["score", "label"])
@pytest.mark.parametrize(
    ("ratings", "warned"),
    [
        ([round(4 * x + y) for x, y in zip(TRUE_SCORES, CHANCES, strict=True)], True),
        ([round(5 * x) for x in TRUE_SCORES], False),
        ([n % 3 for n in range(30)], False),
    ],
)
def test_whole_ratings_beside_a_copy_of_the_scores(scored, pairs, name, ratings, warned):
    result = scored(pairs, lines("{},{},{}", IDS, TRUE_SCORES, ratings, header=f"id,{name},gpt4"))
    assert ["and not “gpt4”" in each for each in result.warnings] == [True] * warned


def test_a_gap_hides_no_model_beside_a_copy_of_the_scores(scored, pairs):
    file = lines("{},{},{}", IDS, TRUE_SCORES, with_cell(CHANCES, "nan"), header="id,score,labse")
    assert "and not “labse”" in scored(pairs, file).warnings[0]


@pytest.mark.parametrize(
    "name",
    ["cosine_distance", "pred_dist", "l2", "loss", "dissimilarity", "negative_log_likelihood_loss"],
)
def test_distances_are_no_similarities(scored, pairs, name):
    with pytest.raises(Refusal, match=f"“{name}” is named as distances are"):
        scored(pairs, lines("{},{}", IDS, CHANCES, header=f"id,{name}"))


@pytest.mark.parametrize("name", ["neg_distance", "1-distance", "distance_sim", "l2_cosine"])
def test_distances_that_were_turned_round_are_similarities(scored, pairs, name):
    turned, plain = (lines("{},{}", IDS, CHANCES, header=f"id,{x}") for x in (name, "score"))
    assert scored(pairs, turned) == scored(pairs, plain)


RISING = [[round(9 - score, 4) for score in own] for own in FALLING]
NEAREST = [  # Impression, news, rank, distance
    (impression, news, rank, distance)
    for impression, *lists in zip(IMPRESSIONS, BEST_FIRST, RISING, strict=True)
    for rank, (news, distance) in enumerate(zip(*lists, strict=True), 1)
]


@pytest.mark.parametrize(
    "file",
    [
        json_lines(records(id=IMPRESSIONS, news_ids=BEST_FIRST, distances=RISING)),
        json_lines(records(id=IMPRESSIONS, loss=[np.subtract(9, own).tolist() for own in SCORES])),
        lines("{} Q0 {} {} {} run", *zip(*NEAREST, strict=True)),
        lines("{},{},{},{}", *zip(*NEAREST, strict=True), header="id,news_id,rank,score"),
    ],
    ids=["distances", "losses", "TREC", "ranks beside"],
)
def test_values_whose_lowest_may_be_best_are_asked_about(scored, impressions, file):
    with pytest.raises(Refusal, match="lowest is best") as refusal:
        scored(impressions, file)
    assert refusal.value.question == "as"
    right = scored(impressions, mind(RANKS)).metrics
    assert scored(impressions, file, read_as="ranks").metrics == right


def test_a_threshold_may_come_as_text(scored, sentences):
    file = lines("{}", CHANCES)
    assert (
        scored(sentences, file, threshold="0.5").metrics
        == scored(sentences, file, threshold=0.5).metrics
    )
    with pytest.raises(Refusal, match="threshold must be a finite number"):
        scored(sentences, file, threshold="half")


def test_gold_that_holds_predictions_may_be_swapped(gold_of):
    gold = gold_of(CLASSIFICATION, lines("{},{}", LABELS, SAID, header="y_true,y_pred"))
    assert "predictions too, in “y_pred”" in gold.flaws()[0]


def test_the_hint_for_news_ids_asks_for_no_other_reading(scored, impressions):
    [hint] = scored(impressions, mind([own[::-1] for own in BEST_FIRST])).hints
    assert ("read as best first" in hint, "argsort" in hint) == (True, False)


@pytest.mark.parametrize(
    ("gold", "file", "option"),
    [
        ("impressions", mind(RANKS), {"threshold": 0}),
        ("sentences", lines("{}", SAID), {"read_as": "ranks"}),
        ("pairs", lines("{}", TRUE_SCORES), {"read_as": "order"}),
        ("pairs", lines("{}", TRUE_SCORES), {"threshold": 0.5}),
    ],
)
def test_an_option_of_another_task_is_passed_over_aloud(request, scored, gold, file, option):
    gold = request.getfixturevalue(gold)
    plain, given = scored(gold, file), scored(gold, file, **option)
    [warning] = set(given.warnings) - set(plain.warnings)
    assert warning.endswith(f"was not used: a {gold.task.kind} task takes none.")
    assert given.metrics == plain.metrics


@pytest.mark.parametrize(("rows", "is_part"), [(slice(0, None, 2), True), (slice(1, None), False)])
def test_half_a_run_is_told_to_join_its_parts(scored, pairs, rows, is_part):
    with pytest.raises(Refusal, match="missing") as refusal:
        scored(pairs, lines("{},{}", IDS[rows], TRUE_SCORES[rows], header="id,score"))
    assert ("join the parts" in str(refusal.value)) == is_part


def test_predicted_clicks_are_not_called_ranks_from_zero(scored, impressions):
    clicks = [[int(rank == 1) for rank in own] for own in RANKS]
    with pytest.raises(Refusal, match="If 1 is best, they are scores") as refusal:
        scored(impressions, mind(clicks))
    assert refusal.value.question == "as"


@pytest.mark.parametrize(("gold", "value"), [("impressions", "1"), ("pairs", "yes")])
def test_another_benchmarks_file_is_first_told_that(request, scored, gold, value):
    file = lines("s{},{}", range(60), [value] * 60, header="id,prediction")
    with pytest.raises(Refusal) as refusal:
        scored(request.getfixturevalue(gold), file)
    assert "60 of its 60 ids are not in this test set" in refusal.value.problems[0]
