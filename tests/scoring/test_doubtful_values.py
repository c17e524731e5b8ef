"""Values that could be read in several ways raise a question or a warning."""

import json
import re

import numpy as np
import pytest

from scoring import Refusal
from tests.scoring import examples
from tests.scoring.examples import (
    CHANCES,
    IDS,
    IMPRESSIONS,
    ORDERS,
    RANKS,
    SAID,
    SCORES,
    changed,
    lines,
    mind,
    table,
)
from tests.scoring.spellings import (
    CONFIDENCE,
    FALLING,
    json_lines,
    records,
)


@pytest.mark.parametrize(
    "content",
    [
        mind(ORDERS),
        mind([[10 * rank for rank in own] for own in RANKS]),
        mind(changed(RANKS, 1, [1, 3])),
        mind(changed(RANKS, 1, [1, 1.25])),
        mind(examples.CLICKS),
        json_lines(records(order=RANKS)),
        "Model scores\n" + mind(RANKS),
    ],
    ids=[
        "from 0",
        "counts",
        "one out of range",
        "one fraction",
        "labels",
        "called an order",
        "a title",
    ],
)
def test_doubtful_values_raise_a_question(scored, impressions, content):
    with pytest.raises(Refusal, match="ranks") as refused:
        scored(impressions, content)
    assert refused.value.question == "as"


def test_the_submitters_word_beats_the_header_which_beats_the_values(scored, impressions):
    right = scored(impressions, mind(RANKS)).metrics["auc"]
    called_scores = json_lines(records(scores=RANKS))
    assert scored(impressions, called_scores).metrics["auc"] == pytest.approx(1 - right)
    assert scored(impressions, called_scores, read_as="ranks").metrics["auc"] == right
    unseparated = lines("{}{}", IMPRESSIONS, RANKS, header="id scores")
    assert scored(impressions, unseparated).metrics["auc"] == pytest.approx(1 - right)
    from_zero = json_lines(records(rank=[[rank - 1 for rank in own] for own in RANKS]))
    assert scored(impressions, from_zero).metrics["auc"] == right


def test_halves_that_are_not_mean_ranks_are_scores(scored, impressions):
    halves = [[1 + label / 2 for label in own] for own in examples.CLICKS]
    assert scored(impressions, mind(halves)).metrics["auc"] == 1


def test_scores_that_are_called_an_order_raise_the_question(scored, impressions):
    rows = zip(IMPRESSIONS, examples.NEWS, examples.SCORES, strict=True)
    long = "".join(f"{id},{n},{s}\n" for id, *own in rows for n, s in zip(*own, strict=True))
    for content in (mind(examples.SCORES), "impression_id,news_id,score\n" + long):
        with pytest.raises(Refusal, match="said to be an order") as refused:
            scored(impressions, content, read_as="order")
        assert refused.value.question == "as"


def test_an_order_lists_each_index_once(scored, impressions):
    with pytest.raises(Refusal, match=r"line 2 .id 102.: this is not an order"):
        scored(impressions, mind(changed(ORDERS, 1, [1, 1])), read_as="order")


@pytest.mark.parametrize(
    "content",
    [
        table(CHANCES),
        json.dumps(records(label=["LABEL_1"] * 30, score=CHANCES)),
        lines("{},{},{}", IDS, examples.LABELS, CHANCES, header="id,label,prob"),
        lines("{},{},{}", IDS, examples.LABELS, CHANCES, header="id,label,score"),
        json.dumps(records(label=examples.LABELS, probs=[[1 - x, x] for x in CHANCES])),
        lines("{};{};{}", IDS, examples.LABELS, CHANCES, header="id;label;prob").replace(".", ","),
    ],
    ids=["a column", "one label", "truth", "truth and score", "truth and pairs", "decimal commas"],
)
def test_probabilities_need_a_threshold(scored, sentences, content):
    with pytest.raises(Refusal, match="threshold") as refused:
        scored(sentences, content)
    assert refused.value.question == "threshold"
    strict = scored(sentences, content, threshold=sorted(CHANCES)[-3])
    top = [int(chance >= sorted(CHANCES)[-3]) for chance in CHANCES]
    assert strict.metrics == scored(sentences, table(top)).metrics


def test_a_column_named_as_in_gold_beside_an_unknown_one_gives_a_warning(scored, sentences, pairs):
    for gold, name, values in [(sentences, "label", SAID), (pairs, "score", CHANCES)]:

        def warnings(header, other, gold=gold, values=values):
            return scored(gold, lines("{},{},{}", IDS, values, other, header=header)).warnings

        [warning] = warnings(f"id,{name},alephbert", values[::-1])
        assert re.search(f"{name}.* was scored, and not .*alephbert", warning)
        assert not warnings("id,prediction,alephbert", values[::-1])
        assert not warnings(f"id,{name},gold", values[::-1])
        assert not warnings(f"id,{name},{name}_copy", values)
        assert not warnings(f"id,{name},length", range(30))


@pytest.mark.parametrize("name", ["alephbert", "p", "sigmoid", "model_output", "positive"])
def test_probabilities_of_an_unknown_name_are_never_passed_over_in_silence(scored, sentences, name):
    content = lines("{},{},{}", IDS, examples.LABELS, CHANCES, header=f"id,label,{name}")
    [warning] = scored(sentences, content).warnings
    assert re.search(f"label.* was scored, and not .*{name}", warning)
    result = scored(sentences, content, threshold=0.5)
    assert result.metrics == scored(sentences, table(CHANCES), threshold=0.5).metrics
    assert re.search(f"applied to .{name}., and .label. was passed over", *result.warnings)
    own = lines("{},{},{}", IDS, SAID, CHANCES, header=f"id,label,{name}")
    assert not scored(sentences, own).warnings


def test_a_threshold_leaves_other_measures_beside_the_labels_alone(scored, sentences):
    seconds = [1 + chance for chance in CHANCES[::-1]]
    content = lines("{},{},{}", IDS, SAID, seconds, header="id,label,seconds")
    result = scored(sentences, content, threshold=0.5)
    assert result.metrics == scored(sentences, table(SAID)).metrics
    assert re.search(r"label.* was scored, and not .seconds", *result.warnings)


def test_logits_beside_the_truth_need_a_threshold(scored, sentences):
    logits = [round(8 * chance - 4, 3) for chance in CHANCES]
    content = lines("{},{},{}", IDS, examples.LABELS, logits, header="id,label,logit")
    with pytest.raises(Refusal, match="0 for logits"):
        scored(sentences, content)
    assert scored(sentences, content, threshold=0).metrics == scored(sentences, table(SAID)).metrics
    pairs = json.dumps(records(label=examples.LABELS, logits=[[-x, x] for x in logits]))
    assert re.search(r"was scored, and not .logits", *scored(sentences, pairs).warnings)


def test_a_copy_of_the_truth_shows_after_many_rows_of_one_class(scored, gold_of):
    labels, chances = [0] * 300 + examples.LABELS, [0.1] * 300 + CHANCES
    gold = gold_of(examples.CLASSIFICATION, lines("{}", labels))
    with pytest.raises(Refusal, match="copy of the truth"):
        scored(gold, lines("{},{}", labels, chances, header="label,prob"))


def test_probabilities_that_may_be_the_labels_own_are_refused(scored, sentences):
    with pytest.raises(Refusal, match="may say how sure"):
        scored(sentences, lines("{},{}", SAID, CONFIDENCE, header="label,prob"), threshold=0.5)


def test_sorted_scores_that_name_no_candidates_give_a_warning(scored, impressions):
    [warning] = scored(impressions, mind(FALLING)).warnings
    assert "if you sorted them" in warning
    assert not scored(impressions, mind(SCORES)).warnings


def ranking_tables(**columns):
    """The same columns as records of lists, and with a row for each candidate."""
    rows = records(impression_id=IMPRESSIONS, **columns)
    long = [
        {"impression_id": row["impression_id"], **dict(zip(columns, cells, strict=True))}
        for row in rows
        for cells in zip(*(row[name] for name in columns), strict=True)
    ]
    return json_lines(rows), json_lines(long)


@pytest.mark.parametrize(
    ("truth", "model"),
    [
        *[("score", "prediction"), ("relevance_score", "y_hat"), ("clicked", "p")],
        *[("label", model) for model in ("bert", "sentiment_bert", "iteration_3")],
    ],
)
def test_a_copy_of_the_clicks_is_passed_over(scored, impressions, truth, model):
    right = scored(impressions, mind(SCORES))
    for content in ranking_tables(**{truth: examples.CLICKS, model: SCORES}):
        result = scored(impressions, content)
        assert (result.metrics, result.warnings) == (right.metrics, right.warnings)


def test_columns_that_agree_with_the_scores_or_count_things_are_no_rivals(scored, impressions):
    beside = {
        "prediction": RANKS,
        "sigmoid": [[round(0.5 + x / 10, 1) for x in own] for own in SCORES],
        "words": [own[::-1] for own in RANKS],
    }
    for content in ranking_tables(score=SCORES, **beside):
        assert not scored(impressions, content).warnings
    for content in ranking_tables(model_score=SCORES, bm25=[own[::-1] for own in SCORES]):
        assert not scored(impressions, content).warnings


@pytest.mark.parametrize("truth", ["sts_score", "original_score", "orig_sim"])
def test_a_score_of_any_name_beside_an_unknown_column_gives_a_warning(scored, pairs, truth):
    content = lines("{},{},{}", IDS, examples.TRUE_SCORES, CHANCES, header=f"id,{truth},bert")
    assert f"“{truth}” was scored, and not “bert”" in scored(pairs, content).warnings[0]
    assert not scored(pairs, content.replace(truth, "model_score")).warnings


@pytest.mark.parametrize(
    "columns",
    [
        {"score": examples.CLICKS, "bert": SCORES},
        {"score": examples.CLICKS, "nrms": RANKS},
        {"score": [own[::-1] for own in SCORES], "prediction": SCORES},
    ],
)
def test_a_score_beside_a_likelier_column_is_refused(scored, impressions, columns):
    for content in ranking_tables(**columns):
        with pytest.raises(Refusal, match="equally likely.*“{}”, “{}”".format(*columns)):
            scored(impressions, content)


def test_a_feature_is_never_taken_for_the_predictions(scored, impressions):
    feature = [own[::-1] for own in SCORES]
    for beside in ({"nrms": RANKS}, {}):
        for content in ranking_tables(label=examples.CLICKS, **beside, popularity=feature):
            with pytest.raises(Refusal):
                scored(impressions, content)
    for content in ranking_tables(score=examples.CLICKS, prediction_ms=feature):
        assert scored(impressions, content).metrics["auc"] == 1


def test_a_column_that_estimates_the_truth_is_refused_and_an_unrelated_one_is_not(scored, gold_of):
    truth, noise = np.random.default_rng(1).random((2, 300)).round(3)
    truth, model = truth.round(1), (0.6 * truth + 0.4 * noise).round(3)
    labels, said, coin = ((each > 0.5).astype(int) for each in (truth, model, noise))
    for task, name, right, alike, unrelated in [
        (examples.SIMILARITY, "similarity", truth, model, noise),
        (examples.SIMILARITY, "sts_score", truth, model, noise),
        (examples.CLASSIFICATION, "label", labels, said, coin),
        (examples.CLASSIFICATION, "label", labels, model, noise),
    ]:
        gold, header = gold_of(task, lines("{}", right)), f"{name},labse"
        with pytest.raises(Refusal, match=f"“{name}”.*“labse”"):
            scored(gold, lines("{},{}", right, alike, header=header))
        clean = scored(gold, lines("{}", right)).metrics
        for other, title in [(unrelated, "labse"), (alike, "entropy"), (alike, "has_cue")]:
            content = lines("{},{}", right, other, header=f"{name},{title}")
            assert scored(gold, content).metrics == clean
    gold = gold_of(examples.SIMILARITY, lines("{}", truth))
    content = lines("{},{}", model, (model + noise / 9).round(3), header="score,jaccard")
    assert scored(gold, content).metrics == scored(gold, lines("{}", model)).metrics


def test_pandas_numbered_header_is_told_by_the_count_of_rows(scored, sentences, pairs):
    two = [f"{1 - x:.3f},{x}" for x in CHANCES]
    for gold, header, rows, options in [
        (pairs, "0", CHANCES, {}),
        (sentences, "0", CHANCES, {"threshold": 0.5}),
        (sentences, "0,1", two, {"threshold": 0.5}),
    ]:
        result = scored(gold, lines("{}", rows, header=header), **options)
        clean = scored(gold, table(CHANCES), **options)
        assert (result.metrics, result.warnings) == (clean.metrics, ())
    with pytest.raises(Refusal, match="a header such as “0”"):
        scored(sentences, lines("{}", SAID, header="0"))


def test_a_first_logit_may_be_fixed_at_zero_but_is_never_a_label(scored, sentences):
    logits = np.log(np.divide(CHANCES, np.subtract(1, CHANCES)))
    result = scored(sentences, examples.npy(np.c_[0 * logits, logits]), threshold=0.5)
    assert result.metrics == scored(sentences, table(CHANCES), threshold=0.5).metrics
    for columns in [(examples.LABELS, logits), (0 * logits, CHANCES)]:
        with pytest.raises(Refusal):
            scored(sentences, examples.npy(np.column_stack(columns)), threshold=0.5)
