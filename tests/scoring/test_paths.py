from importlib.resources import files

import pytest

from scoring.benchmarks.definition import parse_definition
from scoring.benchmarks.paths import Cell, place, setting_doubts
from scoring.benchmarks.paths.pooling import pooling_doubts
from scoring.errors import Refusal

XMIND, LONE = (
    parse_definition((files("scoring.benchmarks") / f"{slug}.toml").read_text())
    for slug in ("xmind", "mevaker-extraction")
)
ZM, ZB, FM, FB = (setting.slug for setting in XMIND.settings)


@pytest.mark.parametrize(
    ("path", "cell"),
    [
        ("zero-shot-monolingual/swh/seed1.txt", (ZM, "swh", 1)),
        ("swh_zs_mono_42.txt", (ZM, "swh", 42)),
        ("Seed_0\\FewShot\\Bilingual\\Georgian.TXT", (FB, "kat", 0)),
        ("zho.zero_shot.bi.s3.txt.gz", (ZB, "cmn", 3)),
        ("few shot mono/Haitian Creole/7/prediction.zip/prediction.txt", (FM, "hat", 7)),
        ("swh_zs_mono_42.zip/prediction.txt", (ZM, "swh", 42)),
        ("zs-mono/tur/run-2/prediction.txt", (ZM, "tur", 2)),
        ("eng/seed2.txt", (ZM, "eng", 2)),
        ("final-fin/zs_mono/swh.txt", (ZM, "swh", 1)),
        ("final-fin/zs_mono/eng/seed2.txt", (ZM, "eng", 2)),
        ("zs_mono/swh/trained-on-eng.txt", (ZM, "swh", 1)),
        ("zs_mono/eng-swh.txt", (ZM, "swh", 1)),
        ("zs_mono/en-ro/seed2.txt", (ZM, "ron", 2)),
        ("preds_en-sw_zs_mono_s2.txt", (ZM, "swh", 2)),
        ("zs_mono/eng-sw/seed1.txt", (ZM, "swh", 1)),
        ("zs_bi/en2fi/3.txt", (ZB, "fin", 3)),
        ("eng_to_id_zs_mono_42.txt", (ZM, "ind", 42)),
        ("mind_en_to_sw/zeroshot/monolingual/version_0/preds.txt", (ZM, "swh", 1)),
        ("zs_mono/xlmr_en_to_sw/eng.txt", (ZM, "eng", 1)),
        ("zs_mono/swh/en_to_id.txt", (ZM, "swh", 1)),
        ("zs_mono/sw/trained_en_to_ja.txt", (ZM, "swh", 1)),
        ("zs_mono/swh/42/noise_sd1.txt", (ZM, "swh", 42)),
        ("zs_mono/swh/sd15/42.txt", (ZM, "swh", 42)),
        ("zs_mono/swh/run3/sd01.txt", (ZM, "swh", 3)),
        ("zs_bi/tha_Thai/sd5.txt", (ZB, "tha", 5)),
        ("zs_bi/tha/noise_sd0.5.txt", (ZB, "tha", 1)),
        ("zs_mono/English-zh-CN/seed2.txt", (ZM, "cmn", 2)),
        ("zs_mono/swh/en_id.txt", (ZM, "swh", 1)),
        ("results-2024/zs_mono/swh.txt", (ZM, "swh", 1)),
        ("swh_zs_mono (2).txt", (ZM, "swh", 1)),
        ("swh_zs_mono copy 2.txt", (ZM, "swh", 1)),
        ("swh_zs_mono_lr0.001.txt", (ZM, "swh", 1)),
        ("few-shot-baseline/zs_mono/swh/seed5.txt", (ZM, "swh", 5)),
        ("ja/zs_bi_seed3.txt", (ZB, "jpn", 3)),
        ("zero-shot-monolingual/ZH/seed2.txt", (ZM, "cmn", 2)),
        ("zs_mono/zh-CN/seed2.txt", (ZM, "cmn", 2)),
        ("lang=sw,seed=3,setting=zs_bi/preds.txt", (ZB, "swh", 3)),
        ("zs_bi/lang=ja,lr=2e-5,seed=42/test_predictions.jsonl", (ZB, "jpn", 42)),
        ("zs_bi/data.language=id,model=naml/seed2.txt", (ZB, "ind", 2)),
        ("zs_bi/model=naml_train_lang=fi_tgt_lang=so_seed=3/p.txt", (ZB, "som", 3)),
        ("zs_bi/tgt_lang=ja/seed=5/prediction.txt", (ZB, "jpn", 5)),
        ("zs_bi/target_lang_tr/seed=5/prediction.txt", (ZB, "tur", 5)),
        ("zs_bi/swh/7/target=1/pred.txt", (ZB, "swh", 7)),
        ("zs_bi/swh/seed3tgt_10.txt", (ZB, "swh", 3)),
        ("zs_bi/tgt-th/seed=5/prediction.txt", (ZB, "tha", 5)),
        ("zs_bi/target=vi/seed=5/prediction.txt", (ZB, "vie", 5)),
        ("zs_bi/kat/ndcg@10.txt", (ZB, "kat", 1)),
        ("zs_bi/kat/best_ndcg_at_5.txt", (ZB, "kat", 1)),
        ("zs_bi/kat/auc_0.6512.txt", (ZB, "kat", 1)),
        ("zs_bi/fin/pred_2026-12-01_1530.txt", (ZB, "fin", 1)),
        ("zs_bi/fin/pred_20261201_1530_7.txt", (ZB, "fin", 7)),
        ("zs_bi/fin/pred_1798377557.txt", (ZB, "fin", 1)),
        ("zs_bi/日本語/seed2.txt", (ZB, "jpn", 2)),
        ("zs_bi/kiswahili_seed2.txt", (ZB, "swh", 2)),
        ("zs_bi/jp/seed2.txt", (ZB, "jpn", 2)),
        ("zs_bi/cn/seed2.txt", (ZB, "cmn", 2)),
        ("zs_bi/swh/42seed.txt", (ZB, "swh", 42)),
        ("zs_bi/swh/3seeds_mean.txt", (ZB, "swh", 1)),
        ("eng-swa/zs_mono/2.txt", (ZM, "swh", 2)),
        ("train_eng/zs_mono/eng/2.txt", (ZM, "eng", 2)),
        ("naml_eng/zs_mono/seed2/test_output.txt", (ZM, "eng", 2)),
        ("zs_mono/swh/pred2.txt", (ZM, "swh", 2)),
        ("zs_mono/swh/gpt2.txt", (ZM, "swh", 1)),
        ("id_FewShot_mono_42.txt.gz", (FM, "ind", 42)),
        ("zs_mono/sw-7/prediction.txt", (ZM, "swh", 7)),
        ("zs_mono/sw/en/seed2.txt", (ZM, "swh", 2)),
        ("zs_mono/swh/id/seed2.txt", (ZM, "swh", 2)),
        ("train_eng/zs_mono/sw/seed2.txt", (ZM, "swh", 2)),
        ("eng/zs_bi/sw/seed2.txt", (ZB, "swh", 2)),
        ("zs_mono/sw/trained-on-eng.txt", (ZM, "swh", 1)),
        ("final-fin/zs_mono/ja/seed2.txt", (ZM, "jpn", 2)),
        ("zs_mono/Guaraní/seed2.txt", (ZM, "grn", 2)),
        ("zs_mono/swh/seed2/sorted_ind.txt", (ZM, "swh", 2)),
        ("zs_mono/swh/fin_seed2.txt", (ZM, "fin", 2)),
        ("zs_mono/swh_y_hat.txt", (ZM, "swh", 1)),
        ("zs_mono/yHat_hat.txt", (ZM, "hat", 1)),
        ("zs_mono/en/seed2.txt", (ZM, "eng", 2)),
        ("zs_mono/naml_eng_seed2.txt", (ZM, "eng", 2)),
        ("run_id_7/zs_mono/en/seed2.txt", (ZM, "eng", 2)),
        ("zs_mono/swh/42/pred_20261201.txt", (ZM, "swh", 42)),
        ("zs_mono/swh/2026-12-01_14-30-05_42.txt", (ZM, "swh", 42)),
        ("zs_mono/swh/pred_20261201_143005.txt", (ZM, "swh", 1)),
        ("zs_mono/swh/pred_20261201_42.txt", (ZM, "swh", 42)),
        ("zs_mono/swh/seed20261201.txt", (ZM, "swh", 20261201)),
        ("zs_mono/fin/pred_epoch_10.txt", (ZM, "fin", 1)),
        ("zs_mono/fin/pred_20_epochs.txt", (ZM, "fin", 1)),
        ("fs_mono_10%/fin/pred.txt", (FM, "fin", 1)),
        ("fs_mono/fin/share_10_42.txt", (FM, "fin", 42)),
        ("zs_mono/fin/checkpoint-500_42.txt", (ZM, "fin", 42)),
        ("zs_mono/fin/fold_2_run_3.txt", (ZM, "fin", 3)),
        ("zs_mono/fin/rank_2.txt", (ZM, "fin", 2)),
        ("zs_mono/fin/2/naml_lr1e-5.txt", (ZM, "fin", 2)),
        ("zs_mono/fin/naml_lr1e-5_2.txt", (ZM, "fin", 2)),
        ("zs_mono/fin/naml_2.5e-05.txt", (ZM, "fin", 1)),
        ("zs_mono/fin/lr_0_001_dropout_0.2_7.txt", (ZM, "fin", 7)),
        ("zs_mono/swh/42/xlmr_512_prediction.txt", (ZM, "swh", 42)),
        ("zs_mono/swh/43/llama-3-8b.txt", (ZM, "swh", 43)),
        ("zs_mono/swh_10/nrms_2.txt", (ZM, "swh", 2)),
        ("zs_mono/swh/100/pred_2.txt", (ZM, "swh", 2)),
        ("zs_mono/swh/20241201/nrms_2.txt", (ZM, "swh", 2)),
        ("zs_mono/swh/sd_2/42.txt", (ZM, "swh", 42)),
        ("2024/zs_mono/swh/naml_42.txt", (ZM, "swh", 42)),
        ("zs_mono/swh_xlmr_512/naml_42.txt", (ZM, "swh", 42)),
        ("zs_mono/swh/rs42_bs64.txt", (ZM, "swh", 42)),
        ("fin_0-shot_mono.txt", (ZM, "fin", 1)),
        ("zs_mono/swh/bi_lstm_seed2.txt", (ZM, "swh", 2)),
        ("zs/mono/swh/BiEncoder.txt", (ZM, "swh", 1)),
        ("few-shot/bilingual/swh/monoT5.txt", (FB, "swh", 1)),
        ("few-shot/bilingual/swh/zero_init.txt", (FB, "swh", 1)),
        ("zs/swh/naml_bi.txt", (ZB, "swh", 1)),
        ("zs_mono/swh_bi.txt", (ZB, "swh", 1)),
        ("zs_mono/naml_swh_fs_bi.txt", (FB, "swh", 1)),
    ],
)
def test_a_path_names_its_cell(path, cell):
    assert place(XMIND, path) == Cell(*cell)


def test_fields_fill_in_only_what_the_path_leaves_out():
    given = {"setting": FB, "language": "som", "seed": 9}
    assert place(XMIND, "model-2024.txt", **given) == Cell(FB, "som", 9)
    assert place(XMIND, "swh/seed2.txt", **given) == Cell(FB, "swh", 2)


@pytest.mark.parametrize(
    ("path", "seed"),
    [
        *(("swh/gpt-4.txt", 9), ("swh/pred_4.txt", 4), ("naml_swh_4.txt", 4)),
        *(("4/swh/pred.txt", 4), ("few_shot_bi_50/swh.txt", 9), ("swh_fs_bi_4/pred.txt", 4)),
    ],
)
def test_a_number_among_other_words_overrules_no_given_seed(path, seed):
    assert place(XMIND, path, setting=ZM, seed=9).seed == seed


@pytest.mark.parametrize("model", ["bi-encoder", "BiLSTM", "bi_gru_large", "monoT5", "mono-bert"])
def test_a_known_models_name_picks_no_setting(model):
    with pytest.raises(Refusal, match=f"could be {ZM} or {ZB}"):
        place(XMIND, f"zero-shot/{model}/swh/seed1.txt")


@pytest.mark.parametrize(
    ("path", "warnings"), [("zs/swh/naml_bi.txt", 1), ("zs_bi_bert/swh.txt", 0), ("eng/1.txt", 0)]
)
def test_half_a_setting_among_other_words_decides_with_a_warning(path, warnings):
    assert len(setting_doubts(XMIND, path, place(XMIND, path))) == warnings


def test_a_models_name_overrules_no_chosen_setting():
    assert place(XMIND, "swh/bi-encoder.txt", setting=ZM).setting == ZM
    assert place(XMIND, "swh/naml_zs_bi.txt", setting=ZM).setting == ZB
    with pytest.raises(Refusal, match=f"says {ZB} or {FB}, which rules out the chosen {ZM}"):
        place(XMIND, "bi/swh.txt", setting=ZM)


@pytest.mark.parametrize(
    "path",
    [
        "id_scores.txt",
        "run_id_3/p.txt",
        "best_so_far.txt",
        "train_eng/preds_sw.txt",
        "xlmr_english/p.txt",
        "y_hat.txt",
    ],
)
def test_a_tag_among_other_words_overrules_no_field(path):
    assert place(XMIND, path, setting=ZM, language="swh").language == "swh"


def test_a_tag_or_name_that_a_group_or_another_language_goes_by_finds_nothing():
    source = (files("scoring.benchmarks") / "xmind.toml").read_text()
    source = source.replace('tag = "so"', 'tag = "sw"').replace('"low-resource"', '"thai"')
    changed = parse_definition(source)
    assert [changed.find_language(code) for code in ("sw", "thai", "")] == [None] * 3
    assert changed.find_table(ZM, "thai") == (ZM, "thai")
    assert changed.find_table(ZM, "ja") == (ZM, "jpn")
    assert changed.find_table(ZM, "Haitian-Creole") == (ZM, "hat")


def test_a_lone_track_needs_no_names():
    assert place(LONE, "predictions.csv") == Cell(*LONE.tracks[0], 1)


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("zs_mono/final.txt", r"names no language of [a-z, ]+\. Choose one"),
        ("final.txt", "names no language .* setting could be zero-shot-monolingual or .* both"),
        ("zs_mono/preds_ja.txt", "If “ja” stands for Japanese, write jpn there"),
        ("trained_on_eng/zs_mono/preds_sw.txt", "If “sw” stands for Swahili"),
        ("zs_mono/en/preds_sw.txt", "If “sw” stands for Swahili"),
        ("zs_mono/eng/to_fi/seed2.txt", "If “fi” stands for Finnish"),
        ("zs_mono/naml-eng-sw/seed1.txt", "If “sw” stands for Swahili"),
        ("train_eng/zs_mono/japanes/seed1.txt", "train_eng may name the one it was trained on"),
        ("xlmr_english/zs_mono/german/2.txt", "language is not clear"),
        ("zs_mono/eng_to_de/2.txt", "language is not clear"),
        ("swh_zs.txt", "could be zero-shot-monolingual or zero-shot-bilingual"),
        ("zs_mono/swh_som.txt", "several languages"),
        ("fs_mono/eng.txt", "eng is ranked in zero-shot-monolingual only"),
    ],
)
def test_a_path_that_fits_no_track_is_named(path, reason):
    with pytest.raises(Refusal, match=reason) as refusal:
        place(XMIND, path)
    assert path in str(refusal.value)


@pytest.mark.parametrize(
    ("path", "setting", "remedy"),
    [
        ("fs_bi/eng/1.txt", "", "move it to zero-shot-monolingual/eng/"),
        ("fs_bi/eng/1.txt", ZM, "move it to zero-shot-monolingual/eng/"),
        ("eng/1.txt", "few-shot-bilingual", "send it without the chosen setting"),
    ],
)
def test_a_setting_that_the_language_lacks_is_blamed_on_its_source(path, setting, remedy):
    with pytest.raises(Refusal, match=remedy):
        place(XMIND, path, setting=setting)


@pytest.mark.parametrize("path", ["eng/naml_id_zs_mono.txt", "xlmr_fi/pred_by_id_zs_mono.txt"])
def test_two_letters_beside_a_setting_overrule_no_other_part(path):
    with pytest.raises(Refusal, match="not clear"):
        place(XMIND, path)


def pooled(*paths):
    seeds = [place(XMIND, x, language="swh", setting="few-shot-bilingual").seed for x in paths]
    assert len(set(seeds)) == len(paths)
    return pooling_doubts(XMIND, "swh", dict(zip(seeds, paths, strict=True)))


@pytest.mark.parametrize(
    ("paths", "named"),
    [
        (["fs/few_shot_bi_10/swh/pred.txt", "fs/few_shot_bi_50/swh/pred.txt"], "“10”"),
        (["few_shot_bi_10/swh/seed1.txt", "few_shot_bi_50/swh/seed2.txt"], "“50”"),
        (["swh_fs_bi_30.txt", "swh_fs_bi_70.txt"], "“70”"),
        (["out/share_25/seed1.txt", "out/share_75/seed2.txt"], "“share_25”"),
        (["swh/0.1/seed1.txt", "swh/0.5/seed2.txt"], "in “0.1”, “0.5”."),
        (["out/deu/seed1.txt", "out/fra/seed2.txt"], "“deu”"),
        (["out/deu/seed1.txt", "out/Swahili/seed2.txt"], "“deu”"),
        (["de/seed1.txt", "sw/seed2.txt"], "“de”"),
        (["swh/naml_sw_seed1.txt", "swh/naml_tr_seed2.txt"], "in “tr”."),
        (["out/en-sw/seed1.txt", "out/en-de/seed2.txt"], "in “de”."),
        (["swh/naml_seed1.txt", "swh/naml_large_seed2.txt"], "in “large”."),
        (["p/swh/seed1.txt", "p/swh/old/seed2.txt"], "in “old”."),
        (["lr1e-5_seed1.txt", "lr3e-5_seed3.txt"], "in “lr1e-5”, “lr3e-5”."),
        (["swh/gpt-3.txt", "swh/gpt-4.txt"], "in “gpt-3”, “gpt-4”."),
        (["swh/xlmr_768.csv", "swh/xlmr_1024.csv"], "“768”"),
        (["swh/gpt-4.txt", "swh/llama-3.txt"], "“llama-3”"),
    ],
)
def test_seeds_that_may_be_other_systems_get_a_warning(paths, named):
    [warning] = pooled(*paths)
    assert named in warning


@pytest.mark.parametrize(
    "paths",
    [
        ["swh/seed10.txt", "swh/seed20.txt"],
        ["sims_seed1.npy", "seed2.csv", "probs_seed3.csv"],
        ["fs_bi_42/sw/pred.txt", "few-shot-bilingual_43/Swahili/predictions.csv"],
        ["entry.zip/swh/naml_seed1.txt", "mended.zip/swh/naml_seed2.txt", "seed3_fixed.txt"],
        ["out/2026-05-01_12-00/0/seed41/ckpt-500/a.txt", "out/2026-05-02/1/seed42/ckpt-900/a.txt"],
        ["out/run1_x7k2m9qa/swh_seed7.txt", "out/run2_b3n8p1zz/swh_seed8 (2).txt"],
        ["out/swh/seed1.txt", "mended/seed2.txt"],
        ["seed_1/test_predictions.jsonl", "seed_2/preds.jsonl"],
        ["out/2026-12-20/14-03-50/seed0.txt", "out/2026-12-21/09-41-07/seed1.txt"],
        ["runs/Dec20_14-03-50_gpu01/seed7.txt", "runs/Jan02_09-41-07_gpu02/seed8.txt"],
        ["naml_en_sw_seed1.txt", "naml_swahili_seed2.txt", "naml_seed3.txt"],
        ["swh/pred_10.txt", "swh/pred_42.txt", "swh/pred_final_43.txt"],
        ["runs/naml/swh/seed1.txt", "swh/seed2.txt", "seed3.txt"],
        ["results/exp1/swh/seed1.txt", "results/exp1/swh/seed2.txt"],
        ["x/t2/swh/pred_1.txt", "x/t2/swh/pred_2.txt"],
        ["sw-KE/seed_42/p.txt", "swh_Latn/seed_43/p.txt"],
        ["seed4/predict_results.txt", "seed5/y_pred.txt"],
        ["seed4/predict_results_None.txt", "seed5/logits.npy"],
        ["swh/07/prediction.txt", "swh/08/prediction.txt"],
        ["swh/seed1.csv", "swh/seed2.parquet", "swh/seed3.pt", "swh/seed4.ndjson"],
    ],
)
def test_the_seeds_of_one_system_get_none(paths):
    assert pooled(*paths) == []


def test_words_for_predictions_name_no_other_system():
    assert pooled("e/run2/predict_results.txt", "e/run3/test_predictions.csv") == []


def test_romanised_input_is_not_the_languages_own_script():
    assert not pooling_doubts(XMIND, "kat", {1: "kat_Geor/seed1.txt", 2: "kat/seed2.txt"})
    [warning] = pooling_doubts(XMIND, "kat", {1: "kat_Geor/seed1.txt", 2: "kat_Latn/seed2.txt"})
    assert "“latn”" in warning
