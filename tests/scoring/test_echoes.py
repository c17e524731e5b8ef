"""A record that lists its articles twice is scored rightly, or is refused as ambiguous."""

from itertools import product

import pytest

from scoring import Refusal
from tests.scoring.examples import (
    BEST_FIRST,
    CLICKS,
    IMPRESSIONS,
    NEWS,
    RANKS,
    SCORES,
    ranking_reference,
)
from tests.scoring.spellings import FALLING, json_lines, records

VALUES = ["none", "scores", "ranks", "sorted scores", "scores and indexes", "order"]


def keys_of(input_key, step, ranking_key, values):
    news, scores, ranks = ([own[::step] for own in lists] for lists in (NEWS, SCORES, RANKS))
    orders = [list(map(own.index, best)) for own, best in zip(news, BEST_FIRST, strict=True)]
    labelled = [[f"{each}-0" for each in own] for own in news]
    keys = {input_key: labelled if input_key == "impressions" else news, ranking_key: BEST_FIRST}
    return {key: lists for key, lists in keys.items() if key} | {
        "none": {},
        "scores": {"scores": scores},
        "ranks": {"ranks": ranks},
        "sorted scores": {"scores": FALLING},
        "scores and indexes": {"scores": FALLING, "indices": orders},
        "order": {"order": orders},
    }[values]


@pytest.mark.parametrize("values", VALUES)
def test_the_input_is_never_taken_for_the_ranking(impressions, scored, values):
    right, outcomes = ranking_reference(CLICKS, SCORES)["auc"], {}
    inputs = [("", 1), *product(["candidates", "pool", "impressions"], [1, -1])]
    rankings = ["top", "prediction", "news_ids", *[""] * (values not in ("none", "sorted scores"))]
    for (input_key, step), ranking_key, key_step in product(inputs, rankings, [1, -1]):
        keys = dict(list(keys_of(input_key, step, ranking_key, values).items())[::key_step])
        content = json_lines(records(id=IMPRESSIONS, **keys))
        try:
            result = scored(impressions, content, read_as="order" if values == "order" else None)
            outcome = "right" if result.metrics["auc"] == pytest.approx(right) else "wrong"
        except Refusal as refusal:
            outcome = "ambiguous" if "equally likely" in str(refusal) else str(refusal)
        outcomes[input_key, step, ranking_key, key_step] = outcome

    assert {case: x for case, x in outcomes.items() if x not in ("right", "ambiguous")} == {}
    assert {x for (_, step, *_), x in outcomes.items() if step == 1} == {"right"}


def test_scores_that_sort_neither_of_two_lists_are_ambiguous(impressions, scored):
    backwards = [own[::-1] for own in NEWS]
    rows = records(id=IMPRESSIONS, candidates=NEWS, news_ids=backwards, scores=SCORES)
    with pytest.raises(Refusal, match="“candidates”, “news_ids”"):
        scored(impressions, json_lines(rows))


@pytest.mark.parametrize("key", ["history", "past"])
def test_a_history_is_not_taken_for_the_ranking(impressions, scored, key):
    rows = records(id=IMPRESSIONS, **{key: [NEWS[0][:2]] * len(NEWS)}, top=BEST_FIRST)
    auc = scored(impressions, json_lines(rows)).metrics["auc"]
    assert auc == pytest.approx(ranking_reference(CLICKS, SCORES)["auc"])
