import shutil
import sys
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from scoring import load_gold, score
from scoring.benchmarks import find_definition
from scoring.benchmarks.definition import parse_definition
from scoring.benchmarks.paths import place
from scoring.kits import open_pack
from scoring.kits.extraction import baselines, classifier
from scoring.kits.tfidf import tfidf_vectors
from tests.support import packs
from tests.support.files import contents
from tests.support.packs import polyboard, prepare_allocation, prepare_extraction, prepare_xmind

MONO, BI = "zero-shot-monolingual", "zero-shot-bilingual"
ZERO_SHOT = {(MONO, "eng"), (MONO, "cmn"), (MONO, "swh"), (BI, "cmn"), (BI, "swh")}


def run(prepared, method, *options, out=None):
    out = out or prepared.folder / method
    arguments = [prepared.benchmark, method, "--pack", prepared.public, "--out", out, *options]
    return polyboard("baseline", *arguments)


def scores(prepared, method, *options):
    """The metrics of each (setting, language, seed). The gold is gone before the method runs."""
    gold = load_gold(prepared.benchmark, prepared.gold)
    shutil.rmtree(prepared.private)
    result = run(prepared, method, *options)
    assert result.exit_code == 0, result.output
    definition = parse_definition(find_definition(prepared.benchmark).read_text())
    out = prepared.folder / method
    return {
        tuple(vars(place(definition, path)).values()): score(gold, out / path).metrics
        for path in contents(out)
    }


@pytest.fixture
def encoded(monkeypatch):
    """Stands in for the extra, with a model that knows each topic in every language."""
    seen = []

    def encode(texts, *, normalize_embeddings, show_progress_bar):
        seen.extend(texts)
        topics = [" ".join(languages).split() for languages in packs.TOPICS.values()]
        found = np.array([[0.01 + (t.split()[0] in words) for words in topics] for t in texts])
        return found / np.linalg.norm(found, axis=1, keepdims=True) ** normalize_embeddings

    def load(name):
        if name != "topics":
            raise OSError("no such model")
        return SimpleNamespace(encode=encode)

    module = SimpleNamespace(SentenceTransformer=load)
    monkeypatch.setitem(sys.modules, "sentence_transformers", module)
    return seen


def test_random_is_at_chance_with_three_seeds_on_the_zero_shot_tracks(tmp_path):
    found = scores(prepare_xmind(tmp_path), "random")
    assert found.keys() == {(*track, seed) for track in ZERO_SHOT for seed in (1, 2, 3)}
    aucs = {found[MONO, "eng", seed]["auc"] for seed in (1, 2, 3)}
    assert len(aucs) == 3
    assert np.mean(list(aucs)) == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize("method", ["category", "tfidf"])
def test_a_readers_topic_is_found_in_every_script(tmp_path, method):
    found = scores(prepare_xmind(tmp_path), method)
    assert found.keys() == {(*track, 1) for track in ZERO_SHOT}
    assert all(found[MONO, language, 1]["auc"] > 0.95 for language in ("eng", "cmn", "swh"))
    # Characters do not carry over from one language to another, while categories do.
    assert (found[BI, "cmn", 1]["auc"] > 0.95) == (method == "category")


def test_ties_are_not_broken_by_the_order_of_the_candidates(tmp_path):
    clicked_first = "".join(f"{n}\tU{n}\tnow\t\tN1-1 N2-0 N3-0\n" for n in range(200))
    found = scores(prepare_xmind(tmp_path, files={"behaviors.tsv": clicked_first}), "category")
    assert found[MONO, "eng", 1]["auc"] == pytest.approx(0.5, abs=0.1)


def test_the_encoder_crosses_languages_and_encodes_each_text_once(tmp_path, encoded):
    found = scores(prepare_xmind(tmp_path), "encoder", "--model", "topics")
    assert all(found[*track, 1]["auc"] > 0.95 for track in ZERO_SHOT)
    assert len(encoded) == len(set(encoded))


def test_the_encoder_gives_a_pairs_cosine(tmp_path, encoded):
    rows = [[f"goal {n}", ("銀行", "比賽")[n % 2], n % 2] for n in range(20)]
    found = scores(prepare_allocation(tmp_path, rows=rows), "encoder", "--model", "topics")
    assert found["default", "heb", 1]["mae"] < 0.02


def test_a_missing_model_or_extra_is_explained(tmp_path, encoded, monkeypatch):
    prepared = prepare_allocation(tmp_path)
    assert "“lost” cannot be loaded" in run(prepared, "encoder", "--model", "lost").stderr
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    assert "pip install sentence-transformers" in run(prepared, "encoder").stderr
    assert not (prepared.folder / "encoder").exists()


def test_tfidf_follows_the_overlap_of_pairs(tmp_path):
    assert scores(prepare_allocation(tmp_path), "tfidf")["default", "heb", 1]["krc"] > 0.85


@pytest.mark.parametrize("flip", [0, 1])
def test_majority_sees_through_balancing(tmp_path, flip):
    rows = [[*row[:3], row[3] ^ flip] for row in packs.sentences()]
    found = scores(prepare_extraction(tmp_path, "--balance", rows=rows), "majority")
    assert found["default", "heb", 1]["recall"] == flip


@pytest.mark.parametrize("most", [baselines.MOST_CHARACTERS, 40_000])
def test_the_classifier_learns_from_all_windows_or_a_sample(tmp_path, monkeypatch, most):
    monkeypatch.setattr(baselines, "MOST_CHARACTERS", most)
    prepared = prepare_extraction(tmp_path, rows=packs.sentences(100))
    kept, weights = baselines._sample(open_pack(prepared.public))
    assert (len(kept) == 80 * 12) == (most > 40_000)
    assert weights.sum() == pytest.approx(80 * 12, rel=0.1)
    assert scores(prepared, "tfidf")["default", "heb", 1]["f1"] > 0.8


def test_the_classifier_reads_the_context(tmp_path):
    rows = packs.sentences()
    after_the_cue = [
        [*row[:3], int(row[1] > 0 and "מומלץ" in before[2])] for before, row in pairwise(rows)
    ]
    found = scores(prepare_extraction(tmp_path, rows=after_the_cue), "tfidf")
    assert found["default", "heb", 1]["f1"] > 0.8


def test_an_entry_is_repeatable_and_never_mixed_with_another(tmp_path):
    prepared = prepare_xmind(tmp_path)
    first, second = tmp_path / "first entry", tmp_path / "second"
    assert "--deterministic" not in run(prepared, "random", out=first).stdout
    run(prepared, "random", out=second)
    assert "is not empty" in run(prepared, "category", out=first).stderr
    assert contents(first) == contents(second)


def test_another_benchmarks_pack_is_refused(tmp_path):
    prepared = prepare_allocation(tmp_path)
    prepared.benchmark = "xmind"
    assert "a pack of mevaker-allocation, not of xmind" in run(prepared, "tfidf").stderr


def test_tfidf_agrees_with_scikit_learn():
    texts = ["מומלץ לבדוק", "מומלץ מאוד מאוד", "銀行股票", "股票", "goal", "", "a", "goal goal 🙂"]
    oracle = TfidfVectorizer(analyzer="char", ngram_range=(2, 4), sublinear_tf=True)
    theirs = oracle.fit_transform(f" {text} " if text else "" for text in texts)
    ours = tfidf_vectors(texts)
    assert (ours @ ours.T).toarray() == pytest.approx((theirs @ theirs.T).toarray(), abs=1e-6)


def test_the_classifier_agrees_with_scikit_learn():
    random = np.random.default_rng(1)
    features = random.normal(size=(300, 6)).astype(np.float32)
    labels, used = features[:, 0] + random.normal(size=300) > 1, np.arange(300) < 200
    ours = classifier.fit(csr_array(features), labels, used, lambda part: None)
    theirs = LogisticRegression(class_weight="balanced").fit(features[used], labels[used])
    assert ours == pytest.approx([*theirs.coef_[0], *theirs.intercept_], abs=0.01)

    margins, weights = features[:, 0].round(1), np.where(labels, 1, 3)
    cuts = [classifier.best_threshold(margins, labels, weights), *np.unique(margins)]
    chosen, *others = (f1_score(labels, margins >= cut, sample_weight=weights) for cut in cuts)
    assert chosen == max(others)


def test_an_unknown_method_is_answered_with_the_known_ones():
    result = polyboard("baseline", "xmind", "majority")
    assert (result.exit_code, "Choose from: random, " in result.output) == (2, True)
