"""Reading a test set, and what its organiser is told."""

import hashlib
import json
import re

import numpy as np
import pytest

from scoring import Refusal, load_gold, score
from scoring.gold import open_gold
from scoring.task import Task
from tests.scoring import examples
from tests.scoring.examples import (
    CHANCES,
    CLASSIFICATION,
    CLICKS,
    IDS,
    IMPRESSIONS,
    LABELS,
    RANKING,
    SAID,
    SCORES,
    SIMILARITY,
    TRUE_SCORES,
    behaviors,
    labelled,
    lines,
    mind,
)
from tests.scoring.spellings import json_lines, records

CELLS = [line.split("\t") for line in behaviors().splitlines()]
WORDS = [("לא", "כן")[label] for label in LABELS]
DOCUMENTS = [row // 5 for row in range(30)]
# A gold file, and its number of clusters.
SPELLINGS = {
    "behaviors": (RANKING, behaviors(), 7),
    "behaviors, named": (
        RANKING,
        "Impression ID\tUser ID\tTime\tHistory\tImpressions\n" + behaviors(),
        7,
    ),
    "behaviors, commas": (RANKING, behaviors().replace("\t", ","), 7),
    "behaviors, reversed": (RANKING, lines("\t".join, [row[::-1] for row in CELLS]), 7),
    "behaviors, other users": (RANKING, behaviors().replace("\tU", "\treader-"), 7),
    "behaviors, a workbook": (RANKING, examples.workbook(Log=CELLS), 7),
    "behaviors, zipped UTF-16": (RANKING, examples.zipped({"b": behaviors().encode("utf-16")}), 7),
    "behaviors, a repeat": (RANKING, behaviors() + behaviors().splitlines()[0], 7),
    "behaviors, spaces": (RANKING, behaviors().replace("\t", " "), 7),
    "truth, no brackets": (RANKING, lines("{} {}", IMPRESSIONS, examples.listed(CLICKS, " ")), 12),
    "truth": (RANKING, mind(CLICKS), 12),
    "truth, no separator": (RANKING, mind(CLICKS).replace(" ", ""), 12),
    "truth, no separator in the first row": (RANKING, mind(CLICKS).replace(" ", "", 1), 12),
    "truth, printed": (
        RANKING,
        lines("{} {}", IMPRESSIONS, [np.array(x, float) for x in CLICKS]),
        12,
    ),
    "truth, records": (RANKING, json_lines(records(impression_id=IMPRESSIONS, labels=CLICKS)), 12),
    "truth, records with news": (
        RANKING,
        json_lines(records(impression_id=IMPRESSIONS, candidates=examples.NEWS, labels=CLICKS)),
        12,
    ),
    "labels": (CLASSIFICATION, labelled(), 6),
    "labels, Hebrew Windows": (CLASSIFICATION, labelled(WORDS).encode("cp1255"), 6),
    "labels, no header": (CLASSIFICATION, lines("{}\t{}", IDS, LABELS), 30),
    "labels, no header, all columns": (CLASSIFICATION, labelled().split("\n", 1)[1], 6),
    "labels, records": (
        CLASSIFICATION,
        json.dumps(records(Label=WORDS, doc_id=DOCUMENTS, ID=IDS)),
        6,
    ),
    "labels, stray quotes": (
        CLASSIFICATION,
        lines('{}\t"An open quote\t{}', IDS, LABELS, header="id\ttext\tlabel"),
        30,
    ),
    "scores": (SIMILARITY, examples.scored(), 30),
    "scores, called labels": (
        SIMILARITY,
        lines("{1};{0}", IDS, TRUE_SCORES, header="label;pair_id"),
        30,
    ),
    "scores, by id": (SIMILARITY, json.dumps(dict(zip(IDS, TRUE_SCORES, strict=True))), 30),
}


@pytest.mark.parametrize(("task", "content", "clusters"), SPELLINGS.values(), ids=SPELLINGS)
def test_a_spelling_gives_the_same_test_set(gold_of, tmp_path, task, content, clusters):
    clean, ids, said = {
        RANKING: (behaviors(), IMPRESSIONS, SCORES),
        CLASSIFICATION: (labelled(), IDS, SAID),
        SIMILARITY: (examples.scored(), IDS, CHANCES),
    }[task]
    gold_of(task, content).save(tmp_path)
    gold = open_gold(tmp_path)
    assert (gold.task, gold.ids, gold.clusters) == (task, list(map(str, ids)), clusters)
    assert gold.checksum == hashlib.sha256(examples.as_bytes(content)).hexdigest()
    assert score(gold, said, ids=ids).metrics == score(gold_of(task, clean), said).metrics


@pytest.mark.parametrize(
    ("task", "content", "pattern"),
    [
        (RANKING, re.sub(r"-[01]", "", behaviors()), "unlabelled"),
        (RANKING, behaviors() + "113\tU1\tnoon\t\tN1-0 N2-777\n", "line 13 .id 113"),
        (RANKING, behaviors() + "113\tU1\tnoon\tN4", "line 13 .id 113"),
        (RANKING, behaviors() + "101\tU1\tnoon\t\tN1-0 N2-1\n", "line 13.*conflicts with line 1"),
        (RANKING, mind(CLICKS) + "113 [0,777]\n", "line 13"),
        (RANKING, mind(CLICKS)[:-4], "line 12"),
        (RANKING, "1 []\n2 []\n", "masked"),
        (RANKING, "impression_id,news_id,label\n1,N1,0\n1,N2,1\n", "not ranking gold"),
        (RANKING, labelled(), "not ranking gold"),
        (CLASSIFICATION, labelled([777, *LABELS[1:]]), "line 2 .id 007"),
        (CLASSIFICATION, lines("{},{}", IDS, ["x777", *LABELS[1:]]), "line 1 .id 007"),
        (CLASSIFICATION, labelled() + "099,,text,1", "line 32.*document is empty"),
        (CLASSIFICATION, "id,sentence\n1,One\n2,Two\n", "no column"),
        (SIMILARITY, examples.scored() + "099,0.777x\n", "line 32"),
        (SIMILARITY, examples.scored() + "007,0.777\n", "conflicts"),
        (SIMILARITY, examples.scored() + "Total,777\n", "summary"),
        (SIMILARITY, '{"a": 0.777, "b": {"score": 0.777 0.777}}', "JSON"),
    ],
)
def test_bad_gold_is_refused_without_quoting_a_label(gold_of, task, content, pattern):
    with pytest.raises(Refusal, match=pattern) as refused:
        gold_of(task, content, name="hidden.csv")
    assert str(refused.value).startswith("hidden.csv")
    assert "777" not in str(refused.value)


@pytest.mark.parametrize(
    ("task", "content", "words"),
    [
        (RANKING, mind([[0, 0], *CLICKS[1:]]), "1 impression with no click"),
        (RANKING, mind([[1, 1], *CLICKS[1:]]), "1 impression with only clicks"),
        (RANKING, mind([sorted(own)[::-1] for own in CLICKS]), "position"),
        (RANKING, mind(CLICKS) + mind(CLICKS), "12 duplicate rows"),
        (CLASSIFICATION, labelled([0, 1] * 15), "artificially balanced"),
        (CLASSIFICATION, labelled([0] * 30), "one class"),
        (CLASSIFICATION, labelled(sorted(LABELS)), "position"),
        (CLASSIFICATION, "text,label\nSame,1\nOther,0\nSame,1\n", "1 duplicate row"),
        (SIMILARITY, examples.scored([0.5] * 30), "constant"),
        (SIMILARITY, examples.scored([3, *TRUE_SCORES[1:]]), "1 score outside"),
        (SIMILARITY, examples.scored(sorted(TRUE_SCORES)), "position"),
    ],
)
def test_the_organiser_is_warned_of_a_flaw(gold_of, task, content, words):
    [flaw] = gold_of(task, content).flaws()
    assert words in flaw


def test_sound_gold_has_facts_and_no_flaws(impressions, sentences, pairs):
    assert impressions.flaws() == sentences.flaws() == pairs.flaws() == []
    assert impressions.describe()["Candidates"] == "104"
    assert sentences.describe()["Positive"].startswith(f"{sum(LABELS)} (")
    assert pairs.describe()["Score range"] == f"{min(TRUE_SCORES):g} to {max(TRUE_SCORES):g}"


def test_classes_may_be_numbered_otherwise(gold_of):
    gold = gold_of(Task("classification", ("2",), ("1",)), "label\n1\n2\n2\n")
    assert score(gold, [2, 2, 1]).metrics == {"f1": 0.5, "precision": 0.5, "recall": 0.5}


def test_progress_rises_to_the_end(gold_of):
    seen = []
    gold_of(SIMILARITY, "0.25\n0.75\n" * 200_000, progress=seen.append)
    assert seen == sorted(seen)
    assert 0 < seen[0] < seen[-1] == 1


def test_a_benchmark_is_a_name_or_a_definition(file_of):
    definition = file_of('[task]\nkind = "similarity"\nrange = [1, 5]\n')
    assert load_gold(definition, file_of("1\n5\n")).task == Task("similarity", range=(1, 5))
    with pytest.raises(Refusal, match=r"no benchmark “nope”. Name one of"):
        load_gold("nope", definition)
    for text, field in (("[task", "not a benchmark"), ('[task]\nkind = "x"', "task.kind")):
        with pytest.raises(Refusal, match=field):
            load_gold(file_of(text), definition)


def test_another_tasks_file_or_a_systems_output_is_not_taken_for_gold(gold_of):
    for task in (examples.SIMILARITY, examples.CLASSIFICATION):
        with pytest.raises(Refusal, match="belongs to a ranking benchmark"):
            gold_of(task, examples.behaviors())
        output = gold_of(task, "id,prediction\na,1\nb,0\nc,0\n")
        assert any("a system's output" in flaw for flaw in output.flaws())


def test_predictions_in_the_golds_place_are_called_so(gold_of):
    with pytest.raises(Refusal, match="Is it a prediction file"):
        gold_of(RANKING, mind(SCORES))


def test_a_private_share_is_described_side_by_side_and_a_thin_side_is_a_flaw(gold_of):
    rows = "".join(f"s{n},d{n // 5},{int(n % 4 == 0)}\n" for n in range(60))
    gold = gold_of(CLASSIFICATION, f"id,document,label\n{rows}").with_private_share(0.5, "salt")
    items = int(gold.shares[1].rows.sum())
    assert gold.describe()["Private side"] == f"{items} items in {items // 5} clusters"
    assert f"The private side has only {items // 5} clusters" in " ".join(gold.flaws())


def test_a_bad_label_is_told_with_the_column_that_was_read(gold_of):
    with pytest.raises(Refusal, match=r"line 2.*the label in “score” is"):
        gold_of(examples.CLASSIFICATION, "id,score\na,0.3\nb,0.8\n")
    with pytest.raises(Refusal, match=r"line 2.*the score in “label” is"):
        gold_of(examples.SIMILARITY, "id,label\na,yes\nb,no\n")


def test_a_definition_may_be_saved_as_utf_16(file_of):
    definition = file_of('[task]\nkind = "similarity"\n'.encode("utf-16"))
    assert load_gold(definition, file_of("id,score\na,1\nb,0\n")).items == 2


@pytest.mark.parametrize(("name", "ids"), [("session_id", IMPRESSIONS), ("timestamp", range(12))])
def test_pandas_index_yields_only_to_a_column_of_ids(gold_of, name, ids):
    file = lines('{},{},"{}"', range(12), IMPRESSIONS, CLICKS, header=f",{name},labels")
    assert gold_of(examples.RANKING, file).labels.ids.texts() == list(map(str, ids))
