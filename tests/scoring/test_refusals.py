"""An ambiguous or broken prediction file is refused, with what was found and where."""

import json
import pickle
import re
import tarfile
import zipfile

import numpy as np
import pytest

from scoring import Refusal
from tests.scoring import examples
from tests.scoring.examples import (
    BEST_FIRST,
    CHANCES,
    IDS,
    IMPRESSIONS,
    NEWS,
    ORDERS,
    RANKS,
    SAID,
    SCORES,
    changed,
    gzipped,
    lines,
    listed,
    mind,
    npy,
    npz,
    table,
    workbook,
    zipped,
)
from tests.scoring.spellings import (
    FALLING,
    LONG,
    PIPELINE,
    SORTED_LONG,
    json_lines,
    records,
)

LONG_TABLE = lines("{},{},{}", *LONG, header="impression_id,news_id,score")
NEWS_FILE = lines("N{}\tnews\tworld\tA title of some length\tAn abstract", range(40))
ANY = {
    "empty": ("", "empty"),
    "blank": (" \n\n", "empty"),
    "header only": ("id,prediction\n", "empty"),
    "empty array": ("[]", "empty"),
    "empty object": ("{}", "empty"),
    "empty zip": (zipped({"README.txt": "x"}), "empty archive"),
    "cut-off zip": (zipped({"a": mind(SCORES)})[:-30], "cut-off"),
    "cut-off gzip": (gzipped(mind(SCORES))[:-30], "cut-off"),
    "two files": (zipped({"a.txt": "1", "b/c.txt": "0"}), "a.txt.*b/c.txt"),
    "bzip2 member": (zipped({"a": "1"}, zipfile.ZIP_BZIP2), "deflate"),
    "LFS": (zipped({"a": "version https://git-lfs.github.com/spec/v1\n"}), "Git LFS"),
    "HTML": ("\n<!DOCTYPE html>\n<title>Sign in</title>", "HTML"),
    "HTML in UTF-16": ("<html><body>1</body>".encode("utf-16"), "HTML"),
    "pickle": (pickle.dumps(SAID), "pickle"),
    "old pickle": (pickle.dumps(SAID, 0), "pickle"),
    "pickle in npy": (npy(np.array(RANKS, object), allow_pickle=True), "pickle"),
    "torch.save": (zipped({"x/data.pkl": "", "x/version": "3"}), "pickle"),
    "tar": (gzipped(tarfile.TarInfo("a").tobuf()), "tar"),
    "a definition": ('# Ours\n\nslug = "ours"\nlabel = "A"\n', "a benchmark's definition"),
    "binary": (bytes(range(256)), "binary"),
    "news": (NEWS_FILE, "news file"),
    "translated news": (
        "nid\ttitle\tabstract\n" + "N1\t一个很长很长的新闻标题在这里\t\n" * 5,
        "news file",
    ),
    "cut-off JSON": (json.dumps(PIPELINE, indent=1)[:100], "line 1?\\d.*cut off"),
    "two arrays": (npz(SAID, SAID), "NumPy archive of several arrays: “arr_0”, “arr_1”"),
    "two sheets": (workbook(A=[["id", "score"], [1, 2]], B=[["id", "score"], [1, 2]]), "“A”, “B”"),
}
RANKING = {
    "missing": (mind(RANKS[:-1], IMPRESSIONS[:-1]), "112 is missing"),
    "cut between rows": (mind(RANKS[:-2], IMPRESSIONS[:-2]), "112 are missing.*cut off"),
    "cut after an id": (mind(RANKS[:-1], IMPRESSIONS[:-1]) + "112", "id 112.*cut off"),
    "cut mid-row": (mind(RANKS)[:-6], "line 12 .id 112.*not closed"),
    "cut, no separator": (mind(RANKS).replace(" ", "")[:-6], "line 12 .id 112.*not closed"),
    "unknown": (mind(RANKS, changed(IMPRESSIONS, 3, 999)), "line 4 .id 999.: unknown.*104 is miss"),
    "a line of the log": (mind(RANKS) + "Done\n", "id Done.*remove the row"),
    "another split": (mind(RANKS, range(500, 512)), "another split.*unknown id.\n"),
    "conflict": (mind(RANKS) + mind([RANKS[0][::-1]], [101]), "line 13 .id 101.*line 1\\b"),
    "short": (mind(changed(RANKS, 2, RANKS[2][1:])), "line 3 .id 103.: 13 values for 14"),
    "no values": (mind(changed(RANKS, 2, [])), "id 103.: 0 values"),
    "NaN": (mind(changed(SCORES, 1, [0.5, "nan"])), "line 2 .id 102.*nan"),
    "overflow": (mind(changed(SCORES, 1, [0.5, "1e999"])), "line 2.*finite"),
    "a gap for a 10": (mind(RANKS).replace(",10,", ",,"), "line 3.*empty"),
    "gap": (mind(changed(RANKS, 1, ["", 1])), "line 2.*empty"),
    "shortened": (mind(changed(SCORES, 2, [0.5, "...", 0.1])), "line 3.*shortened"),
    "too few, numbered": (
        json_lines(records(id=range(11), ranks=RANKS[1:])),
        "11 predictions, but 12.*Its ids are not the test set's.*another split",
    ),
    "too few without ids": (lines("{}", RANKS[1:]), "11 predictions, but 12"),
    "by user": (json.dumps({"U1": {"N1": 0.5}, "U2": {"N3": 0.1}}), "user.*write_predictions"),
    "by user in a table": ("user_id,news_id,score\nU1,N1,0.5\n", "user.*write_predictions"),
    "behaviors": (examples.behaviors(), "behaviors file"),
    "two score columns": (json_lines(records(score_a=SCORES, score_b=SCORES)), "score_a.*score_b"),
    "news twice": (mind(changed(BEST_FIRST, 1, BEST_FIRST[1][:1] * 2)), "line 2.*repeated"),
    "foreign news": (mind(changed(BEST_FIRST, 1, ["N9", "N8"])), "line 2.*N9"),
    "bare numbers for news": (
        lines("{},{},{}", *SORTED_LONG, header="impression_id,candidate,score"),
        "ids in full, as in N1.*candidate_index",
    ),
    "bare numbers for a ranking of news": (
        json_lines(records(ranking=[[int(x[1:]) for x in own] for own in BEST_FIRST])),
        "numbers of its news ids. Write ids in full, as in N1",
    ),
    "padded-matrix": (
        npy(np.array([[*own, *[-np.inf] * (30 - len(own))] for own in SCORES])),
        "row 1.*30 values.*no padding.*one flat array",
    ),
    "padded": (mind(changed(SCORES, 2, [*SCORES[2], 0])), "line 3.*15 values.*no padding"),
    "two seeds in one file": (mind(SCORES) + mind(FALLING), "send a file for each"),
    "another impression's news": (mind(changed(BEST_FIRST, 1, BEST_FIRST[4][:2])), "not a cand"),
    "only the top news": (
        lines("{} {}", IMPRESSIONS, listed([x[:2] for x in BEST_FIRST], " ")),
        "2 values.*not only for the best few",
    ),
    "only the top news, beside the candidates": (
        json_lines(records(candidates=NEWS, top=[x[:2] for x in BEST_FIRST])),
        "2 values",
    ),
    "two rankings": (
        json_lines(records(candidates=[x[::-1] for x in NEWS], top=BEST_FIRST)),
        "equally likely.*candidates.*top",
    ),
    "long, missing": (LONG_TABLE.rsplit("\n", 2)[0], f"{LONG[1][-1]} of impression 112 is missing"),
    "long, conflict": (LONG_TABLE + f"101,{LONG[1][0]},9.5", "line 106 .id 101.*another value"),
}
LABELS = {
    "two versions": (
        lines("{0},{1},{1}", IDS, SAID, header="id,prediction,prediction_v2"),
        "prediction_v2”. Keep one, or give the others names",
    ),
    "a third class": (table(changed(SAID, 4, 2)), "line 6 .id 011.: 2 is not"),
    "three spellings": (table([-1, 0] + [0, 1] * 14), "line 2 .id 007.: -1"),
    "a word": (table(changed(SAID, 4, "maybe")), "line 6.*maybe"),
    "not available": (table(changed(SAID, 4, "N/A")), "line 6.*N/A"),
    "an empty cell": (table(changed(SAID, 0, "")), "line 2 .id 007.*empty"),
    "null": (json.dumps(changed(SAID, 4, None)), "record 5.*empty"),
    "an empty id": (table(SAID, changed(IDS, 4, "")), "line 6: the id is empty"),
    "one too many": (lines("{}", [0, *SAID]), "31 predictions, but 30"),
    "row numbers cut short": (table(SAID[:20], range(20)), "20 predictions, but 30"),
    "row numbers shuffled": (table(SAID, [1, 0, *range(2, 30)]), "unknown"),
    "two predictions": (lines("{0},{0}", SAID, header="pred_a,pred_b"), "pred_a.*pred_b"),
    "two unnamed": (lines("{},{},{}", IDS, SAID, examples.LABELS), "column 2.*column 3"),
    "the same name twice": (lines("{0},{0}", SAID, header="label,Label"), "label.*Label"),
    "the truth beside a model's labels": (
        lines("{},{},{}", IDS, examples.LABELS, SAID, header="id,label,model_label"),
        "label.*model_label",
    ),
    "a repeated key": (
        str(dict(zip(IDS, SAID, strict=True)))[:-1] + ", '007': 7}",
        "007.*conflict",
    ),
    "per cent signs": (table(["76.5%"] * 30), "line 2.*probability as a number from 0 to 1"),
    "batches": (lines("tensor({})", [SAID[:10], SAID[10:20], SAID[20:]]), "one value a line"),
    "a total": (table(SAID) + "Total,12\n", "line 32 .id Total"),
    "percentages": (json.dumps([[30.5, 69.5]] * 30), "outside 0 to 1"),
}
SCORED = {
    "infinity": (npy(np.array(changed(CHANCES, 6, np.inf))), "row 7.*inf.*padding"),
    "absurd": (table(changed(CHANCES, 6, 1e300)), "line 8.*too large"),
    "underscore": (table(changed(CHANCES, 6, "1_0")), "line 8.*not a number"),
    "a bare decimal comma": (table(changed(CHANCES, 6, "0,5")), "line 8.*3 cells"),
    "only bare decimal commas": (table(CHANCES, range(30)).replace(".", ","), "line 2.*3 cells"),
    "an open quote": (table(changed(CHANCES, 6, '"0.5')), "line 8.*quote"),
    "a matrix": (npy(np.ones((30, 3)) / 2), "several columns"),
    "all against all": (npy(np.ones((30, 30)) / 2), "its diagonal"),
    "a cube": (npy(np.ones((5, 3, 2))), "shape"),
    "uneven columns": (json.dumps({"id": IDS, "score": CHANCES[1:]}), "same rows"),
    "two scores": (lines("{0},{0}", CHANCES, header="score,similarity"), "score.*similarity"),
    "the truth beside a model's scores": (
        lines("{},{},{}", IDS, CHANCES[::-1], CHANCES, header="id,score,model_score"),
        "score.*model_score",
    ),
    "damaged text": (("id,score\n" + "שלום,0.5\n" * 9).encode() + b"\xd7", "line 11.*damaged"),
}
CASES = {
    f"{gold}: {name}": (gold, *case)
    for gold, own in (("impressions", RANKING), ("sentences", LABELS), ("pairs", SCORED))
    for name, case in (ANY | own).items()
}


@pytest.mark.parametrize(("gold", "content", "pattern"), CASES.values(), ids=CASES)
def test_the_refusal_names_the_file_and_the_cause(request, scored, gold, content, pattern):
    with pytest.raises(Refusal, match=re.compile(pattern, re.DOTALL)) as refused:
        scored(request.getfixturevalue(gold), content)
    assert re.search(r"file\d", refused.value.problems[0])
    assert refused.value.question is None


def test_formulas_without_values_are_named_only_where_they_matter(scored, sentences):
    def sheet(values, notes):
        return workbook(A=[["id", "prediction", "note"], *zip(IDS, values, notes, strict=True)])

    formulas = ["=IF(1>0,1,0)"] * len(IDS)
    assert (
        scored(sentences, sheet(SAID, formulas)).metrics == scored(sentences, table(SAID)).metrics
    )
    with pytest.raises(Refusal, match="formulas without a stored value"):
        scored(sentences, sheet(formulas, IDS))
    with pytest.raises(Refusal, match="empty") as refused:
        scored(sentences, sheet(changed(SAID, 3, None), IDS))
    assert "formula" not in str(refused.value)


@pytest.mark.parametrize("key", ["ranking", "candidates", "top_k"])
def test_sorted_scores_need_gold_with_news_ids(scored, gold_of, key):
    truth = gold_of(examples.RANKING, mind(examples.CLICKS))
    with pytest.raises(Refusal, match="its gold is a truth file"):
        scored(truth, json_lines(records(id=IMPRESSIONS, scores=FALLING, **{key: BEST_FIRST})))
    in_order = json_lines(records(id=IMPRESSIONS, scores=SCORES, **{key: examples.NEWS}))
    if key != "ranking":
        assert scored(truth, in_order).metrics == scored(truth, mind(SCORES)).metrics


@pytest.mark.parametrize("indexes", [[0, 0], [0], [1, 2]])
def test_a_wrong_index_beside_sorted_scores_is_refused(scored, impressions, indexes):
    rows = records(id=IMPRESSIONS, scores=FALLING, indices=changed(ORDERS, 1, indexes))
    with pytest.raises(Refusal, match=r"line 2.*each candidate's index once, counting from 0"):
        scored(impressions, json_lines(rows))


@pytest.mark.parametrize(
    "file", [mind(RANKS[1:], IMPRESSIONS[1:]), mind([ranks[:1] for ranks in RANKS])]
)
def test_a_file_that_lacks_more_than_its_end_is_not_called_cut_off(scored, impressions, file):
    with pytest.raises(Refusal, match=r"missing|best few") as refusal:
        scored(impressions, file)
    assert "cut off" not in str(refusal.value)


def test_a_ranking_sent_to_another_kind_of_benchmark_is_named(scored, sentences, pairs):
    for gold in (sentences, pairs):
        with pytest.raises(Refusal, match="belongs to a ranking benchmark"):
            scored(gold, "1 [3,1,2]\n2 [1,4,2,3]\n3 [2,1,3]\n")


@pytest.mark.parametrize("ids", [IDS, range(len(IDS)), [f"other{n}" for n in range(len(IDS))]])
def test_unclear_columns_do_not_hide_that_a_file_is_for_other_items(scored, sentences, pairs, ids):
    file = lines("{},{},{},{}", ids, CHANCES, CHANCES[::-1], CHANCES, header="id,a,b,c")
    for gold in (sentences, pairs):
        with pytest.raises(Refusal, match="equally likely") as refused:
            scored(gold, file)
        assert ("another benchmark" in str(refused.value)) == (ids[0] == "other0")


def test_a_file_with_none_of_the_ids_is_not_taken_for_a_part(scored, impressions):
    with pytest.raises(Refusal, match="another split") as refused:
        scored(impressions, mind(RANKS, range(500, 512)))
    assert "missing" not in str(refused.value)


def test_twenty_problems_are_listed_and_the_rest_counted(scored, pairs):
    with pytest.raises(Refusal) as refused:
        scored(pairs, table(["nan"] * 27 + CHANCES[27:]))
    assert refused.value.problems[20:] == ("… and 7 more problems.",)


def test_a_refusal_cannot_steer_a_terminal(scored, pairs):
    with pytest.raises(Refusal, match=r"\\x1b\[2J") as refused:
        scored(pairs, table(changed(CHANCES, 4, "\x1b[2J" + "x" * 5000)))
    assert len(str(refused.value)) < 300


def test_a_news_file_is_told_where_this_kind_keeps_its_labels(scored, impressions, pairs):
    for gold, place in [(impressions, "behaviors.tsv"), (pairs, "a table with a label")]:
        with pytest.raises(Refusal, match=f"Labels are in {place}"):
            scored(gold, NEWS_FILE)


@pytest.mark.parametrize("keys", [("news", "p"), ("story", "score")])
def test_unknown_keys_of_listed_articles_are_named(scored, impressions, keys):
    tops = [
        [dict(zip(keys, pair, strict=True)) for pair in zip(*own, strict=True)]
        for own in zip(BEST_FIRST, FALLING, strict=True)
    ]
    with pytest.raises(Refusal, match="with the keys “{}”, “{}”".format(*keys)):
        scored(impressions, json_lines(records(id=IMPRESSIONS, recommendations=tops)))


def test_a_label_left_on_a_news_id_is_named(scored, impressions):
    file = lines("{} {}-0", IMPRESSIONS, listed(BEST_FIRST, "-0 "))
    with pytest.raises(Refusal, match=f"Leave out the label at its end: {BEST_FIRST[0][0]}"):
        scored(impressions, file)


def test_a_sign_between_news_ids_is_not_blamed_on_the_split(scored, impressions):
    with pytest.raises(Refusal, match=r"“>” is no candidate's news id\. Put only spaces or commas"):
        scored(impressions, lines("{} {}", IMPRESSIONS, listed(BEST_FIRST, " > ")))


def test_a_pivot_table_is_named(scored, impressions):
    articles = sorted({each for own in BEST_FIRST for each in own})
    rows = [[0.5 if each in own else "" for each in articles] for own in BEST_FIRST]
    pivot = lines("{},{}", IMPRESSIONS, listed(rows), header=",".join(["impr_id", *articles]))
    with pytest.raises(Refusal, match="has a column for each article"):
        scored(impressions, pivot)


def test_scattered_rows_must_name_their_candidates(scored, impressions):
    rows = np.random.default_rng(0).permutation(np.transpose([LONG[0], LONG[2]]))
    with pytest.raises(Refusal, match="rows of an impression are not together"):
        scored(impressions, lines("{:.0f},{}", *rows.T, header="impression_id,score"))


@pytest.mark.parametrize("header", ["impression_id,news_id", None])
def test_rows_of_candidates_without_values_are_asked_for_some(scored, impressions, header):
    with pytest.raises(Refusal, match=r"no value for it\. Add a column “score” or “rank”"):
        scored(impressions, lines("{},{}", *LONG[:2], header=header))


@pytest.mark.parametrize(("shift", "side"), [(-1, "lower"), (1, "higher")])
def test_ids_that_are_off_by_one_are_named_so(scored, impressions, shift, side):
    ids = [each + shift for each in examples.IMPRESSIONS]
    with pytest.raises(Refusal, match=f"all one {side} than the test set's") as refused:
        scored(impressions, examples.mind(examples.RANKS[::-1], ids[::-1]))
    assert len(refused.value.problems) == 1
