"""The public functions, and the table reader that the kits use."""

import io
import subprocess
import sys

import numpy as np
import pytest

import scoring
from scoring import Limits, Refusal, score, write_predictions
from scoring.files.archives import list_members
from scoring.files.reader import open_table
from scoring.samples import write_sample
from scoring.scorer import read_predictions
from tests.scoring import examples
from tests.scoring.examples import CHANCES, IDS, IMPRESSIONS, RANKS, SAID, SCORES, mind, zipped
from tests.scoring.spellings import NEWS_SCORES, PIPELINE, keyed, records


def test_values_in_memory_score_as_their_file(scored, impressions, sentences):
    right = scored(impressions, mind(SCORES))
    assert score(impressions, [np.array(own) for own in SCORES]) == right
    assert score(impressions, np.concatenate(SCORES)) == right
    assert score(impressions, keyed(np.array(IMPRESSIONS), NEWS_SCORES)) == right
    assert score(impressions, iter(SCORES[::-1]), ids=np.array(IMPRESSIONS[::-1])) == right
    right = score(sentences, SAID).metrics
    assert score(sentences, PIPELINE).metrics == right
    both = np.c_[1 - np.array(CHANCES), CHANCES]
    assert score(sentences, both, threshold=0.5).metrics == right


class Index(list):
    names = (None,)


class Frame:
    """What is used of a pandas data frame, since pandas is no dependency."""

    def __init__(self, index, name=None, /, **columns):
        self.index, self.columns = Index(index), columns
        self.index.names = (name,)

    def reset_index(self, drop):
        added = {} if drop else {self.index.names[0] or "index": self.index}
        return Frame(range(len(self.index)), **added, **self.columns)

    def to_dict(self, orient):
        return {"records": records(**self.columns)}[orient]


def test_a_frames_index_holds_ids_if_it_has_a_name_or_text(pairs, impressions):
    right = score(pairs, CHANCES)
    assert score(pairs, Frame(IDS[::-1], similarity=CHANCES[::-1])) == right
    assert score(pairs, Frame(IDS[::-1], "id", id=IDS[::-1], score=CHANCES[::-1])) == right
    assert score(pairs, Frame(range(90, 0, -3), prediction=CHANCES)) == right
    arrays = Frame(IMPRESSIONS[::-1], "impression_id", scores=list(map(np.array, SCORES[::-1])))
    assert score(impressions, arrays) == score(impressions, SCORES)


def test_pairs_of_id_and_entry_score_as_a_mapping_does(impressions, pairs):
    for gold, ids, values in ((impressions, IMPRESSIONS, SCORES), (pairs, IDS, CHANCES)):
        by_id = dict(zip(ids[::-1], values[::-1], strict=True))
        for given in (by_id.items(), list(by_id.items()), iter(by_id.items())):
            assert score(gold, given) == score(gold, values)


def test_an_open_file_is_told_to_be_given_by_its_path(pairs, file_of):
    with file_of("0.5\n").open() as file, pytest.raises(Refusal, match="Give its path"):
        score(pairs, file)


def test_values_in_memory_are_checked(pairs):
    with pytest.raises(Refusal, match=r"entry 2 .id 008.*nan"):
        score(pairs, [0.5, np.nan, *CHANCES[2:]], ids=IDS)
    with pytest.raises(Refusal, match="29 ids for 30"):
        score(pairs, CHANCES, ids=IDS[1:])
    with pytest.raises(Refusal, match="empty"):
        score(pairs, [])


@pytest.mark.parametrize(
    ("gold", "values", "options"),
    [
        ("impressions", SCORES, {}),
        ("impressions", RANKS, {"read_as": "scores"}),
        ("impressions", examples.ORDERS, {"read_as": "order"}),
        ("impressions", examples.CLICKS, {"read_as": "ranks"}),
        ("sentences", CHANCES, {"threshold": 0.3}),
        ("pairs", CHANCES, {}),
    ],
)
def test_a_written_file_scores_alike_without_options(request, tmp_path, gold, values, options):
    gold = request.getfixturevalue(gold)
    write_predictions(gold, tmp_path / "out", values, **options)
    assert score(gold, tmp_path / "out").metrics == score(gold, values, **options).metrics


def test_a_file_can_be_written_without_the_gold(impressions, sentences, tmp_path):
    path = tmp_path / "out"
    write_predictions(None, path, map(np.array, RANKS), ids=IMPRESSIONS, read_as="scores")
    assert score(impressions, path) == score(impressions, RANKS, read_as="scores")
    write_predictions(None, path, keyed(IDS[::-1], PIPELINE[::-1]))
    assert score(sentences, path) == score(sentences, SAID)
    with pytest.raises(Refusal, match="entry 2"):
        write_predictions(None, path, [[0.5], [np.float32("nan")]])


@pytest.mark.parametrize(("name", "start"), [("new/out.zip", b"PK"), ("out.txt.gz", b"\x1f\x8b")])
def test_a_file_is_packed_as_its_name_promises(impressions, tmp_path, name, start):
    write_predictions(impressions, tmp_path / name, RANKS)
    assert (tmp_path / name).read_bytes().startswith(start)
    assert score(impressions, tmp_path / name) == score(impressions, RANKS)


def test_nothing_is_written_for_values_that_do_not_fit(impressions, tmp_path):
    with pytest.raises(Refusal):
        write_predictions(impressions, tmp_path / "out", SCORES[1:])
    assert not (tmp_path / "out").exists()


def test_a_sample_is_valid_and_blind_to_the_labels(gold_of, tmp_path):
    for task, first, second in (
        (
            examples.RANKING,
            mind([[0, 1], [], [1, 0, 0]], "abc"),
            mind([[1, 0], [], [0, 0, 1]], "abc"),
        ),
        (examples.CLASSIFICATION, examples.labelled(), examples.labelled(SAID)),
        (examples.SIMILARITY, "0.1\n0.2\n0.3\n", "0.9\n0.5\n0.7\n"),
    ):
        write_sample(gold := gold_of(task, first), tmp_path / "a")
        write_sample(gold_of(task, second), tmp_path / "b")
        assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
        assert score(gold, tmp_path / "a").warnings == ()


def test_the_signature_names_scorer_gold_and_options(sentences):
    signature = score(sentences, CHANCES, threshold=0.25).signature
    assert signature == f"scorer:1|gold:{sentences.checksum[:12]}|threshold:0.25"


def test_predictions_are_known_again_in_single_precision_and_as_ranks(impressions, pairs, file_of):
    def fingerprints(gold, *contents):
        return {read_predictions(gold, file_of(each)).fingerprint for each in contents}

    for gold, values in [(impressions, np.concatenate(SCORES)), (pairs, np.array(CHANCES))]:
        single = (values / 3).astype(np.float32)
        saved, printed = examples.npy(single), "\n".join(map(str, single))
        assert float(str(single[0])) != float(single[0])
        assert len(fingerprints(gold, saved, printed)) == 1
        assert len(fingerprints(gold, saved, examples.npy(single[::-1]))) == 2
    assert len(fingerprints(impressions, mind(SCORES), mind(RANKS))) == 1
    assert len(fingerprints(pairs, *(examples.npy(np.array(CHANCES) / n) for n in (1, 2)))) == 2


def test_the_members_of_an_entry_are_listed_and_read_in_place(impressions, file_of):
    inner = zipped({"1.txt": mind(RANKS), "2.txt": mind(own[::-1] for own in RANKS), "README": ""})
    members = {
        "a/x": mind(RANKS),
        "b.zip": inner,
        "c.zip": zipped({"p": mind(RANKS)}),
        "d.zip": "?",
    }
    entry = zipped(members | {".hidden/x": ""})
    names = list_members(io.BytesIO(entry), "entry.zip", Limits())
    assert names == ["a/x", "b.zip/1.txt", "b.zip/2.txt", "c.zip", "d.zip"]
    a, b, other, c = (read_predictions(impressions, file_of(entry), member=n) for n in names[:4])
    assert a.fingerprint == b.fingerprint == c.fingerprint != other.fingerprint
    for single in (b"1\n", examples.gzipped("1"), examples.workbook(A=[[1]])):
        assert list_members(io.BytesIO(single), "x", Limits()) == []


def test_a_table_streams_by_column_name(file_of):
    content = 'Our corpus\n\nDoc ID;Text\n7;"two\nlines"\n8;5" disks\n'
    with open_table(file_of(content), names=["doc_id", "text"]) as table:
        rows = list(table.rows(table.require(["sentence"], ["text"]), table.require(["doc_id"])))
        assert rows == [(4, ("two\nlines", "7")), (6, ('5" disks', "8"))]
        with pytest.raises(Refusal, match="no column named “label”"):
            table.require(["label"])


def test_quote_marks_in_a_news_table_stay_text(file_of):
    titles = ['"Open', 'closed"', '"Quoted" words', "Plain"]
    content = examples.lines("N{}\t{}\t", range(4), titles, header="nid\ttitle\tabstract")
    with open_table(file_of(content), names=["nid", "title"]) as table:
        assert [title for _, (title,) in table.rows(1)] == titles


def test_the_library_needs_no_django_and_its_errors_no_numpy():
    program = (
        "import sys, scoring; scoring.Refusal, scoring.Limits; assert 'numpy' not in sys.modules\n"
        "from scoring import *; assert not {'django', 'scipy', 'pydantic'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
    assert not hasattr(scoring, "evaluate")


@pytest.mark.parametrize("zeros", ["", "00"])
def test_a_bare_index_of_the_golds_ids_in_another_order_is_refused(gold_of, zeros):
    gold = gold_of(examples.SIMILARITY, f"id,score\n{zeros}5,0.1\n{zeros}6,0.5\n{zeros}7,0.9\n")
    assert score(gold, Frame([5, 6, 7], score=[0.1, 0.5, 0.9])).metrics["mae"] == 0
    with pytest.raises(Refusal, match="ids in another order"):
        score(gold, Frame([7, 6, 5], score=[0.9, 0.5, 0.1]))


def test_reordered_rows_are_not_matched_by_position(gold_of, tmp_path):
    gold = gold_of(examples.SIMILARITY, "id,score\n1,0.1\n2,0.5\n3,0.9\n")
    reordered = Frame([2, 0, 1], score=[0.9, 0.1, 0.5])
    with pytest.raises(Refusal, match="rows were reordered"):
        score(gold, reordered)
    with pytest.raises(Refusal, match="rows were reordered"):
        write_predictions(None, tmp_path / "out.jsonl", reordered)
    assert score(gold, reordered, ids=[3, 1, 2]).metrics["mae"] == 0
