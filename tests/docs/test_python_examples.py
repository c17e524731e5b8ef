"""The manual's Python, run as it is written, with stand-ins for the reader's model."""

import pytest

import scoring
from tests.support import packs
from tests.support.builders import CLASSIFICATION, RANKING
from tests.support.docs import blocks
from tests.support.entries import GOOD
from tests.support.files import write, zipped


def test_the_librarys_examples_score_and_write(tmp_path, monkeypatch):
    files = {
        "MINDsmall_dev/behaviors.tsv": RANKING.gold(),
        "prediction.zip": zipped({"prediction.txt": GOOD}),
        "dev.csv": CLASSIFICATION.gold(),
    }
    monkeypatch.chdir(write(tmp_path, files))
    clicks = {}
    for line in RANKING.gold().decode().splitlines():
        impression, *_, shown = line.split("\t")
        clicks[impression] = [float(candidate[-1]) for candidate in shown.split()]
    names = {
        "scores": clicks,
        "sentences": CLASSIFICATION.truth,
        "classifier": lambda truth: [{"label": f"LABEL_{x}", "score": 0.9} for x in truth],
    }
    for block in blocks("docs/library.md", "python"):
        exec(block, names)

    assert names["result"].metrics["f1"] == 1
    gold = scoring.load_gold("xmind", "MINDsmall_dev/behaviors.tsv")
    for written in ("prediction.txt", "prediction.jsonl"):
        assert scoring.score(gold, written).metrics["auc"] == 1


def test_the_loop_over_a_pack_writes_a_valid_entry(tmp_path, monkeypatch):
    prepared = packs.prepare_xmind(tmp_path)
    monkeypatch.chdir(prepared.folder)
    [block] = blocks("docs/packs.md", "python")
    exec(block, {"predict": lambda x: [n / 10 + 0.05 for n in range(len(x.candidates))]})

    gold = scoring.load_gold("xmind", prepared.gold)
    written = list(prepared.folder.glob("entry/*/*/seed1.txt"))
    assert len(written) == len(prepared.manifest["tracks"])
    assert scoring.score(gold, written[0]).metrics["auc"] == pytest.approx(0.5, abs=0.1)
