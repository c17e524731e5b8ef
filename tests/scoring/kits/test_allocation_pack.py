import pytest

from tests.support.packs import pairs, prepare_allocation, table


def texts(records):
    return {frozenset([each["sentence1"], each["sentence2"]]) for each in records}


@pytest.mark.parametrize(
    ("count", "options", "size"), [(81, [], 40), (2100, [], 1000), (80, ["--test-size", 7], 7)]
)
def test_the_sample_is_1000_pairs_or_half(tmp_path, count, options, size):
    prepared = prepare_allocation(tmp_path, *options, rows=pairs(count))
    assert len(prepared.records("test.jsonl")) == size
    assert len(prepared.records("train.jsonl")) == count - size
    assert prepared.manifest["options"]["test-size"] == str(size)


def test_scores_go_to_the_gold_and_the_training_side(tmp_path):
    prepared, scores = prepare_allocation(tmp_path), {(a, b): score for a, b, score in pairs()}
    test = prepared.records("test.jsonl")
    assert all(each.keys() == {"id", "sentence1", "sentence2"} for each in test)
    assert prepared.gold.read_text().splitlines()[1:] == [
        f"{each['id']},{scores[each['sentence1'], each['sentence2']]}" for each in test
    ]
    for each in prepared.records("train.jsonl"):
        assert each["score"] == scores[each["sentence1"], each["sentence2"]]


def test_no_byte_follows_the_test_scores_or_the_sources_ids_and_order(tmp_path):
    usual = prepare_allocation(tmp_path)
    tested = texts(usual.records("test.jsonl"))
    rows = [[a, b, 1 - score / 7 if {a, b} in tested else score] for a, b, score in pairs()]
    ranked = [[n, *row] for n, row in enumerate(sorted(rows, key=lambda row: row[2]))]
    text = table("id Sentence_A Sentence_B similarity", ranked)
    assert prepare_allocation(tmp_path, text=text).files == usual.files


def test_no_copy_of_a_test_pair_is_trained_on(tmp_path):
    rows = pairs(20) * 2 + [[b, a, score] for a, b, score in pairs(20)]
    prepared = prepare_allocation(tmp_path, "--test-size", 10, rows=rows)
    test, training = prepared.records("test.jsonl"), prepared.records("train.jsonl")
    assert (len({each["id"] for each in test}), len(training)) == (10, 48)
    assert texts(test).isdisjoint(texts(training))
    assert "Left out: 2 repeats of a test pair." in prepared.result.stderr


def test_another_seed_gives_other_pairs_and_no_common_id(tmp_path):
    one, two = (prepare_allocation(tmp_path, "--seed", n).records("test.jsonl") for n in (1, 2))
    assert texts(one) != texts(two)
    assert {each["id"] for each in one}.isdisjoint(each["id"] for each in two)


def test_scores_beyond_the_range_are_pointed_out(tmp_path):
    prepared = prepare_allocation(tmp_path, rows=[[a, b, 5 * score] for a, b, score in pairs()])
    assert "outside the declared range" in prepared.result.stderr
    assert "gold.csv --range 0 5\n" in prepared.result.stdout


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([*pairs(), ["a", "b", "nan"]], [], "line 82: the score “nan”"),
        ([*pairs(), ["a", "b", ""]], [], "line 82: the score “”"),
        (pairs(), ["--test-size", 81], "80 pairs, too few"),
        (pairs(3), [], "3 pairs, too few"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_wrong_input_is_refused_and_leaves_nothing(tmp_path, rows, options, message):
    assert message in prepare_allocation(tmp_path, *options, rows=rows).refusal
