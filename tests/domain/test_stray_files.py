"""What is saved beside predictions does not pass for another seed."""

from pathlib import Path

import numpy as np
import pytest

from leaderboard.cli.client.files import gather
from leaderboard.domain.entries import reports, uploads
from leaderboard.models import Submission
from tests.scoring.examples import npy, npz
from tests.support.builders import delivery, drain, load_gold, submit
from tests.support.entries import GOOD, OTHER, SWH
from tests.support.files import write, zipped
from tests.support.xmind import ZERO_SHOT

TRUE, SAID = np.array([1, 1, 0, 0] * 10), np.array([1, 0, 0, 0] * 10)
F1 = 0.6667


@pytest.fixture
def runs(db, participant):
    gold = "id,label\n" + "".join(f"s{n},{label}\n" for n, label in enumerate(TRUE))
    benchmark = load_gold("mevaker-extraction", gold.encode())
    return lambda files: reports.report(submit(participant, benchmark, files), insider=True).runs


def scores(runs):
    return {run.seed: run.metrics.get("f1") for run in runs}


@pytest.mark.parametrize(
    "files",
    [
        {"out.npz": npz(TRUE, SAID)},
        {"out.npz": npz(ids=np.arange(40), predictions=SAID)},
        {"out.npz": npz(**{"7": TRUE, "8": SAID})},
        {"out.zip": npz(TRUE, SAID)},
        {"entry.zip": zipped({"out.npz": npz(y_true=TRUE, y_pred=SAID)})},
        {"entry.zip": zipped({"out.zip": npz(TRUE, SAID)})},
    ],
)
def test_the_arrays_of_an_npz_are_no_seeds(runs, files):
    [run] = runs(files)
    assert run.status == "rejected"
    assert "is a NumPy archive of several arrays" in run.errors[0]


def test_an_npz_of_one_array_or_of_seeds_is_scored(runs):
    assert scores(runs({"out.npz": npz(SAID)})) == {1: F1}
    assert scores(runs({"out.npz": npz(seed7=SAID, seed8=TRUE)})) == {7: F1, 8: 1}


def test_the_command_takes_an_npz_for_one_file_too(tmp_path):
    [file] = gather([write(tmp_path, {"out.npz": npz(a=TRUE, b=SAID)}) / "out.npz"])
    assert file.run_paths == ["out.npz"]


@pytest.mark.parametrize(
    "name",
    ["y_true.npy", "y_test.npy", "gold.npy", "y_true_seed42.npy", "test_ids.npy", "7/Truth.npy"],
)
def test_a_copy_of_the_labels_is_passed_over(runs, name):
    assert scores(runs({"y_pred_seed42.npy": npy(SAID), name: npy(TRUE)})) == {42: F1}


@pytest.mark.parametrize("name", ["embeddings.npy", "user_embeddings.npy"])
def test_embeddings_are_passed_over(runs, name):
    assert scores(runs({"pred.npy": npy(SAID), name: npy(np.ones((40, 8)))})) == {1: F1}


@pytest.mark.parametrize("name", ["labels.npy", "test_labels.npy", "42/targets.npy"])
def test_what_may_be_the_labels_yields_to_the_seeds_beside_it(runs, name):
    assert scores(runs({"42/pred.npy": npy(SAID), name: npy(TRUE)})) == {42: F1}


def test_a_trainers_predictions_win_over_its_report_and_never_lose_to_the_labels(runs):
    said, true = ("\n".join(map(str, each)).encode() for each in (SAID, TRUE))
    files = {"predict_results.txt": said, "predict_results.json": b'{"f1": 0.7}'}
    assert scores(runs(files)) == {1: F1}
    assert [run.rivals for run in runs(files | {"labels.txt": true})] == [3]


@pytest.mark.parametrize(
    ("report", "other"),
    [("results.json", "pred.pkl"), ("test_results.txt", "out.pt"), ("eval.txt", "results.json")],
)
def test_a_report_that_wins_by_elimination_names_what_it_displaced(runs, report, other):
    [run] = runs({report: b'{"f1": 0.6}', other: b"{}", "model.pt": b"weights"})
    [warning] = run.warnings
    assert warning.startswith(f"{report} was taken for the predictions, and not “{other}”.")
    assert ("pickle" in warning) == (other != "results.json")
    [sure] = runs({"predict_results.txt": "\n".join(map(str, SAID)).encode(), other: b"{}"})
    assert (sure.status, sure.warnings) == ("scored", ())


@pytest.mark.parametrize("name", ["eval.json", "results.json", "predictions.pkl"])
def test_what_may_be_the_labels_never_wins_by_elimination(runs, name):
    files = {name: b"{}", "labels.npy": npy(TRUE)}
    assert scores(runs(files)) == {1: None}
    assert scores(runs(files | {"seed42/pred.npy": npy(SAID)})) == {1: None, 42: F1}


def test_predicted_labels_are_scored_alone_or_under_their_seeds(runs):
    assert scores(runs({"labels.npy": npy(SAID)})) == {1: F1}
    assert scores(runs({"1/labels.npy": npy(SAID), "2/labels.npy": npy(TRUE)})) == {1: F1, 2: 1}


def test_predictions_under_such_a_name_are_scored_where_there_are_no_others(runs):
    assert scores(runs({"seed7/y_test.npy": npy(SAID), "train.log": b"epoch 1"})) == {7: F1}


@pytest.mark.parametrize(("name", "warnings"), [("test.npy", 1), ("test_seed1.npy", 0)])
def test_a_file_without_a_seed_among_seeds_gets_a_warning(runs, name, warnings):
    first, other = runs({name: npy(TRUE), "pred_seed42.npy": npy(SAID)})
    assert sum(f"{name} names no seed" in each for each in first.warnings) == warnings
    [of_the_track] = other.warnings
    assert "their paths differ in “test”" in of_the_track
    assert not runs({name: npy(SAID)})[0].warnings


def test_files_that_wait_for_an_answer_are_warned_of_before_it(runs):
    asking = runs({"mbert_seed1.npy": npy(SAID * 0.9), "xlmr_seed2.npy": npy(TRUE * 0.8)})
    assert [run.question for run in asking] == ["threshold", "threshold"]
    assert all("differ in “mbert”, “xlmr”" in run.warnings[0] for run in asking)


def test_a_log_beside_a_file_is_passed_over_and_a_lone_one_is_read(ranking, participant):
    files = {SWH: GOOD, f"{ZERO_SHOT}/swh/train.log": b"epoch 1", "config.yaml": b"lr: 1"}
    files["logs/fin_zs_mono.txt"] = GOOD
    entry = submit(participant, ranking, {"entry.zip": zipped(files)})
    assert [(run.member, run.status) for run in entry.runs.all()] == [(SWH, "scored")]
    assert sorted(entry.errors) == [
        f"entry.zip/{name} was passed over: its path is that of a log, a config, the labels or "
        "the like."
        for name in ("config.yaml", "logs/fin_zs_mono.txt")
    ]

    lone = submit(participant, ranking, {"swh.log": GOOD}, fields={"setting": "zs-mono"})
    assert [str(run) for run in lone.runs.filter(status="scored")] == [f"swh, {ZERO_SHOT}, seed 1"]


@pytest.mark.parametrize(("name", "is_fault"), [("preds.txt", False), ("results.json", True)])
def test_a_report_that_names_no_track_is_passed_over(ranking, participant, name, is_fault):
    files = {f"zs_mono/swh/{name}": GOOD, "zs_mono/test_results.json": b'{"auc": 0.6}'}
    report = reports.report(submit(participant, ranking, files), insider=True)
    assert report.counts == {"scored": 1}
    assert (len(report.not_taken), len(report.passed_over)) == (is_fault, not is_fault)


def test_a_by_product_is_no_rival_for_a_cell(ranking, participant):
    names = [
        *("metrics.json", "dev_metrics.json", "Notes.txt", "seed1.txt.bak", "seed1.txt~"),
        *("LICENSE", "stdout.txt", "job.stderr", "error.txt", "train_log.txt", "logs/run.txt"),
        *("args.txt", "model.pt", "pytorch_model.bin", "checkpoint-500/optimizer.pt", "vocab.txt"),
        *("__pycache__/p.cpython-311.pyc", "notes.docx", "slides.pptx", "table.tex"),
        *("wandb/run-1/files/wandb-summary.json", "wandb/run-1/files/media/table.json", "DONE"),
        *("run-ab12.wandb", "mlruns/0/a/metrics/auc", "model.safetensors.index.json", "loss.csv"),
        "results_summary.csv",
        *("summary.json", "test_results.json", "history.json", "eval_results.txt", "cmd.txt"),
        *("predictions.pkl", "predictions.pt", "seed1.txt.md5", "train.sh.o12345"),
        *("training_log.csv", "log.csv", "trainer_log.jsonl", "history.csv", "metrics.jsonl"),
        *("classification_report.txt", "confusion_matrix.csv", "label2id.json", "opts.json"),
        *("test_results.txt", "eval.txt", "log.json", "labels.txt", "TODO.txt"),
        *("config_sentence_transformers.json", "modules.json", "1_Pooling/config.json", "uv.lock"),
        *("eval/similarity_evaluation_sts-dev_results.csv", "CECorrelationEvaluator_results.csv"),
        *("pytorch_model-00001-of-00002.bin", "pytorch_adapter.bin", "chat_template.jinja"),
    ]
    by_products = {f"{ZERO_SHOT}/swh/{name}": b"0.6" for name in names}
    entry = submit(participant, ranking, {**by_products, SWH: GOOD})
    assert ([(run.path, run.status) for run in entry.runs.all()], entry.errors) == (
        [(SWH, "scored")],
        [],
    )


def test_a_name_that_is_only_like_a_by_products_is_not_passed_over(ranking, participant):
    names = [
        *("logits.txt", "catalog.txt", "best_model.txt", "scores.pt", "logs/predictions.txt"),
        *("wandb/files/predictions.txt", "test_results.json", "gloss.txt"),
        *("focal_loss.txt", "title_summary.txt", "long_history.csv", "test_results.txt"),
    ]
    languages = ["fin", "som", "cmn", "jpn", "tur", "tam", "vie", "tha", "ron", "kat", "hat", "ind"]
    files = {
        f"{ZERO_SHOT}/{code}/{name}": GOOD for code, name in zip(languages, names, strict=True)
    }
    entry = submit(participant, ranking, {SWH: GOOD, **files})
    assert {run.path for run in entry.runs.filter(status="scored")} == {SWH, *files}


def test_two_systems_in_one_track_get_a_warning(runs):
    both = runs({"gpt-4.npy": npy(SAID), "llama-3.npy": npy(1 - SAID)})
    assert [sum("seeds of one system" in x for x in run.warnings) for run in both] == [1, 1]


@pytest.mark.parametrize(("pack", "advice"), [(False, "--exclude"), (True, "zip the others")])
def test_the_way_to_drop_a_checked_file_fits_how_it_was_sent(ranking, participant, pack, advice):
    files = {f"entry/{SWH}": GOOD, f"entry/old/{SWH}".replace("seed1", "seed5"): OTHER}
    files = {"entry.zip": zipped(files)} if pack else files
    check = submit(participant, ranking, files, check_only=True)
    [warning] = reports.report(check, insider=True).runs[1].warnings
    assert advice in warning


@pytest.mark.parametrize(
    ("packed", "status"), [(GOOD, "scored"), (OTHER, "rejected")], ids=["copy", "stale"]
)
def test_a_zip_yields_to_the_folder_that_it_holds(ranking, participant, packed, status):
    files = {"run.zip": zipped({f"run/{SWH}": packed}), f"run/{SWH}": GOOD}
    assert submit(participant, ranking, files).runs.get().status == status


def test_two_letters_beside_a_setting_name_the_language_with_a_warning(ranking, participant):
    files = dict.fromkeys([SWH, "xlmr_zh_zs_mono_s0.txt", "xlmr_en_ht_zs_mono_s0.txt"], GOOD)
    entry = submit(participant, ranking, files | {"id_model_sw_zs_mono.txt": GOOD})
    warned = {run.track.language: len(run.warnings) for run in entry.runs.all()}
    assert warned == {"swh": 0, "cmn": 1, "hat": 1}
    assert ["is not clear" in error for error in entry.errors] == [True]


def test_a_language_that_is_chosen_for_one_file_warns_of_doubtful_paths_alone(ranking, participant):
    files = dict.fromkeys([SWH, "zs_mono/naml_so_1.txt", "zs_mono/pred_fin.txt"], GOOD)
    entry = submit(participant, ranking, files, fields={"language": "som"})
    warned = {run.track.language: bool(run.warnings) for run in entry.runs.all()}
    assert warned == {"swh": False, "som": False, "fin": True}


@pytest.mark.parametrize(("folder", "sent"), [("runs/seed_42", "seed_42/p.txt"), ("runs", "p.txt")])
def test_the_current_folder_counts_if_it_names_a_seed(tmp_path, monkeypatch, folder, sent):
    monkeypatch.chdir(write(tmp_path / folder, {"p.txt": GOOD}))
    assert [file.path for file in gather([Path("p.txt")])] == [sent]


@pytest.mark.parametrize(
    ("old", "name", "status"),
    [
        (b"1\n0\n", "p.npy", "scored"),
        (b"1\n", "p.npy", "rejected"),
        (b"1\n0\n", "q.npy", "rejected"),
    ],
)
def test_only_an_unchanged_rejected_file_yields_and_only_to_its_namesake(
    runs, participant, old, name, status
):
    runs({"p.txt": b"1\n0\n"})
    entry, again = Submission.objects.get(), delivery({"p.txt": old, name: npy(SAID)})
    uploads.add_files(by=participant, submission=entry, delivery=again)
    drain()
    assert entry.runs.get().status == status


@pytest.mark.parametrize(("other", "told"), [("val_pred.npy", True), ("pred_b.npy", False)])
def test_rivals_are_told_when_they_seem_to_be_for_different_splits(runs, other, told):
    [run] = runs({"train_en/test_pred.npy": npy(SAID), f"train_en/{other}": npy(TRUE)})
    assert (run.rivals, "different splits" in run.errors[0]) == (2, told)
