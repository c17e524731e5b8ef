"""The metrics against plain reference code, scikit-learn and SciPy."""

from itertools import chain

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.stats import kendalltau, rankdata
from sklearn import metrics as sklearn

from scoring import score
from scoring.metrics import metrics_of
from tests.scoring import examples
from tests.scoring.examples import lines, mind, ranking_reference, seeded

bits = st.integers(0, 1)
# Few distinct values make ties.
values = st.one_of(st.sampled_from([-1.5, 0.25, 2.5]), st.floats(-9, 9, width=32))
logs = st.lists(st.lists(st.tuples(bits, values), max_size=14), min_size=1, max_size=8).filter(any)


def apart(log):
    return ([[pair[side] for pair in row] for row in log] for side in (0, 1))


@seeded(70)
@given(logs)
@example([[(0, 0.5), (0, 0.25)], [(1, 0.5), (1, 0.25)], []])
@example([[(0, 0.5), (0, 0.5)]])
@example([[(1, 0.5), (0, 0.5), (1, 0.5), (0, 0.5)], [(1, 0.1)]])
def test_ranking_follows_its_definitions(gold_of, scored, log):
    clicks, scores = apart(log)
    ids = range(1, len(log) + 1)
    gold, right = gold_of(examples.RANKING, mind(clicks, ids)), ranking_reference(clicks, scores)
    labels = list(chain(*clicks))
    pooled = sklearn.roc_auc_score(labels, list(chain(*scores))) if len(set(labels)) > 1 else None
    found = scored(gold, mind(scores, ids), read_as="scores")
    assert found.metrics == pytest.approx(right | {"auc_pooled": pooled})
    assert found.items == sum(map(bool, log))
    for method in ("min", "average", "dense"):
        ranks = [rankdata(-np.array(own), method).tolist() for own in scores]
        assert scored(gold, mind(ranks, ids)).metrics == pytest.approx(right | {"auc_pooled": None})


def test_ranking_agrees_with_scikit_learn(impressions):
    rows = list(zip(examples.CLICKS, examples.SCORES, strict=True))
    found = score(impressions, examples.SCORES).metrics
    assert found["auc_mind"] == pytest.approx(np.mean([sklearn.roc_auc_score(*r) for r in rows]))
    for k in (5, 10):
        gains = [sklearn.ndcg_score([clicks], [scores], k=k) for clicks, scores in rows]
        assert found[f"ndcg@{k}"] == pytest.approx(np.mean(gains))


def test_ranking_holds_over_more_impressions_than_one_batch(gold_of, scored):
    clicks, ranks, ids = examples.CLICKS * 1400, examples.RANKS * 1400, range(1, 16_801)
    found = scored(gold_of(examples.RANKING, mind(clicks, ids)), mind(ranks, ids)).metrics
    right = ranking_reference(examples.CLICKS, examples.SCORES)
    assert found == pytest.approx(right | {"auc_pooled": None})


def test_an_impression_may_have_more_candidates_than_a_short_integer_counts(gold_of, scored):
    gold = gold_of(examples.RANKING, mind([[0] * 69_999 + [1]], [1]))
    assert scored(gold, mind([range(1, 70_001)], [1])).metrics["mrr"] == 1 / 70_000


@seeded(40)
@given(st.lists(st.tuples(bits, bits), min_size=1, max_size=40))
def test_classification_agrees_with_scikit_learn(gold_of, rows):
    truth, said = zip(*rows, strict=True)
    found = score(gold_of(examples.CLASSIFICATION, lines("{}", truth)), said).metrics
    right = sklearn.precision_recall_fscore_support(truth, said, average="binary", zero_division=0)
    assert (found["precision"], found["recall"], found["f1"]) == pytest.approx(right[:3])


@seeded(100)
@given(st.lists(st.tuples(values, values), min_size=2, max_size=70))
@example([(0.25, 0.5), (0.75, 0.5)])
def test_similarity_agrees_with_scipy(gold_of, rows):
    truth, said = zip(*rows, strict=True)
    found = score(gold_of(examples.SIMILARITY, lines("{}", truth)), said).metrics
    tau, mae = kendalltau(truth, said).statistic, np.abs(np.subtract(truth, said)).mean()
    right = {"krc": None if np.isnan(tau) else tau, "mae": mae, "mae_per_n": mae / len(rows)}
    assert found == pytest.approx(right)


def test_tau_holds_where_pair_counts_pass_32_bits(gold_of):
    random = np.random.default_rng(0)
    truth = random.random(70_000).round(2)
    said = (truth + random.random(70_000)).round(3)
    found = score(gold_of(examples.SIMILARITY, examples.npy(truth)), said).metrics["krc"]
    assert found == pytest.approx(kendalltau(truth, said).statistic, abs=1e-12)


def test_each_kind_reports_the_metrics_that_it_lists(impressions, sentences, pairs):
    cases = ((impressions, examples.RANKS), (sentences, examples.SAID), (pairs, examples.CHANCES))
    for gold, said in cases:
        result, listed = score(gold, said), metrics_of(gold.task.kind)
        assert list(result.metrics) == [metric.key for metric in listed]
        assert list(result.leave_out) == [m.key for m in listed if not (m.variant or m.per_item_of)]


def test_argsort_in_place_of_ranks_gets_a_hint(gold_of):
    random = np.random.default_rng(1)
    clicks = [random.permutation([1] + [0] * 29).tolist() for _ in range(400)]
    scores = np.array(clicks) + random.normal(size=(400, 30))
    gold, order = gold_of(examples.RANKING, mind(clicks, range(400))), np.argsort(-scores) + 1
    assert "argsort" in score(gold, order).hints[0]
    assert "if the lowest is best, declare them as ranks" in score(gold, -scores).hints[0]
    [hint] = score(gold, np.argsort(np.argsort(scores)) + 1).hints
    assert hint.startswith("The result is clearly below chance.")
    assert hint.index("declare them as scores") < hint.index("argsort")
    [hint] = score(gold, np.argsort(order) + 1, read_as="order").hints
    assert "holds each candidate's rank" in hint
    assert "declare" not in hint
    assert score(gold, order, read_as="order").hints == score(gold, scores).hints == ()


def test_argsort_gets_its_hint_where_short_lists_keep_it_above_chance(gold_of):
    random = np.random.default_rng(1)
    clicks = [random.permutation([1] + [0] * n).tolist() for n in random.integers(1, 9, 2000)]
    orders = [np.argsort(-random.normal(own)) + 1 for own in clicks]
    gold = gold_of(examples.RANKING, mind(clicks, range(2000)))
    mistaken = score(gold, orders)
    assert mistaken.metrics["auc"] > 0.58
    assert "clearly better as an order" in mistaken.hints[0]
    assert score(gold, orders, read_as="order").hints == ()


def test_inverted_labels_and_distances_get_a_hint(sentences, pairs):
    assert "swapped" in score(sentences, 1 - np.array(examples.LABELS)).hints[0]
    assert "distance" in score(pairs, 1 - np.array(examples.TRUE_SCORES)).hints[0]
    assert score(sentences, examples.LABELS).hints == score(pairs, examples.TRUE_SCORES).hints == ()
