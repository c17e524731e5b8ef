"""An ordinary file gives the same score as a clean one."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.scoring import examples, spellings
from tests.scoring.examples import (
    BEST_FIRST,
    CHANCES,
    CLICKS,
    IMPRESSIONS,
    NEWS,
    SAID,
    SCORES,
    lines,
    seeded,
)

KINDS = {
    "ranking": ("impressions", spellings.RANKING, {}),
    "labels": ("sentences", spellings.CLASSIFICATION, {}),
    "probabilities": ("sentences", spellings.PROBABILITIES, {"threshold": 0.5}),
    "similarity": ("pairs", spellings.SIMILARITY, {}),
}
CASES = [(kind, name) for kind, (_, named, _) in KINDS.items() for name in named]


@pytest.fixture(scope="module")
def check(request, scored, sentences, pairs):
    labels = scored(sentences, lines("{}", SAID)).metrics
    right = {
        "impressions": examples.ranking_reference(CLICKS, SCORES),
        "sentences": labels,
        "pairs": scored(pairs, lines("{}", CHANCES)).metrics,
    }

    def check(kind, content):
        gold, _, options = KINDS[kind]
        metrics = scored(request.getfixturevalue(gold), content, **options).metrics
        assert {key: metrics[key] for key in right[gold]} == pytest.approx(right[gold])

    return check


@pytest.mark.parametrize(("kind", "name"), CASES)
def test_a_spelling_scores_as_the_clean_file(check, kind, name):
    check(kind, KINDS[kind][1][name])


@seeded(200)
@given(
    st.sampled_from(CASES),
    st.sampled_from(list(spellings.SAVINGS)),
    st.sampled_from(list(spellings.PACKINGS)),
)
def test_however_it_was_saved_and_packed(check, case, saving, packing):
    content = KINDS[case[0]][1][case[1]]
    saved = spellings.SAVINGS[saving](content) if isinstance(content, str) else content
    check(case[0], spellings.PACKINGS[packing](saved))


@pytest.mark.parametrize("base", [0, 1])
@pytest.mark.parametrize("form", ["backwards", "backwards, long", "in order", "already sorted"])
def test_an_order_counts_the_news_ids_beside_it(impressions, scored, form, base):
    news = {"in order": NEWS, "already sorted": BEST_FIRST}.get(form, [x[::-1] for x in NEWS])
    counted = NEWS if form == "already sorted" else news
    pairs = zip(counted, BEST_FIRST, strict=True)
    orders = [[own.index(each) + base for each in best] for own, best in pairs]
    rows = spellings.records(id=IMPRESSIONS, news_id=news, order=orders)
    if "long" in form:
        rows = [
            {"id": row["id"], "news_id": each, "order": index}
            for row in rows
            for each, index in zip(row["news_id"], row["order"], strict=True)
        ]
    result = scored(impressions, spellings.json_lines(rows), read_as="order")
    right = examples.ranking_reference(CLICKS, SCORES)
    assert {key: result.metrics[key] for key in right} == pytest.approx(right)
    assert result.signature.endswith("as:order")
