"""A reading that the values contradict is told by the check, before it costs quota."""

import math

import numpy as np
import pytest

from scoring import Refusal
from tests.scoring.examples import (
    CHANCES,
    IDS,
    IMPRESSIONS,
    ORDERS,
    RANKING,
    RANKS,
    SAID,
    SCORES,
    lines,
    mind,
)
from tests.scoring.spellings import json_lines, records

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
