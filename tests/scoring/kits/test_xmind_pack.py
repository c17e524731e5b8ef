import pytest

from scoring.kits import open_pack
from tests.support import packs
from tests.support.files import zipped
from tests.support.packs import behaviors, news, prepare_xmind, title_of, translation


def test_impressions_keep_their_candidates_and_the_latest_50_clicks(tmp_path):
    source = [line.split("\t") for line in behaviors().splitlines()]
    impressions = prepare_xmind(tmp_path).records("test.jsonl")
    assert [len(each["history"]) for each in impressions[:2]] == [0, 50]
    for each, (id, user, time, history, shown) in zip(impressions, source, strict=True):
        candidates = [candidate[:-2] for candidate in shown.split()]
        expected = {"id": id, "user": user, "time": time, "history": history.split()[-50:]}
        assert each == expected | {"candidates": candidates}


def test_no_byte_follows_the_clicks(tmp_path):
    flipped = behaviors(click=lambda clicked: f"-{int(not clicked)}")
    usual = prepare_xmind(tmp_path, train="train")
    other = prepare_xmind(tmp_path, train="train", files={"behaviors.tsv": flipped})
    assert usual.files == other.files
    assert usual.gold.read_bytes() != other.gold.read_bytes()


def test_unlabelled_impressions_give_the_same_pack_and_no_gold(tmp_path):
    unlabelled = prepare_xmind(tmp_path, files={"behaviors.tsv": behaviors(click=lambda _: "")})
    assert unlabelled.files == prepare_xmind(tmp_path).files
    assert not unlabelled.private.exists()
    assert "no gold" in unlabelled.result.stdout


@pytest.mark.parametrize("share", [0, 0.3, 0.5, 1])
def test_the_mix_translates_its_share_of_each_list(tmp_path, share):
    pack = open_pack(prepare_xmind(tmp_path, "--share", share).public)
    impressions = pack.examples("zero-shot-bilingual", "cmn")
    lists = [each for one in impressions for each in (one.history, one.candidates)]
    errors = [sum(a.language == "cmn" for a in each) - share * len(each) for each in lists]
    assert max(map(abs, errors)) < 1
    assert abs(sum(errors) / len(errors)) < 0.1  # Always rounding down would give a quarter
    for article in (article for each in lists for article in each):
        assert article.title == title_of(int(article.id[1:]), article.language)


def test_the_seed_changes_the_mix_alone(tmp_path):
    one, two = prepare_xmind(tmp_path).files, prepare_xmind(tmp_path, "--seed", 2).files
    changed = {name for name in one if one[name] != two[name]}
    assert changed == {"mixes/test.jsonl", "manifest.json", "README.md"}


def test_few_shot_mixes_grow_from_a_tenth_to_nine(tmp_path):
    pack, before = open_pack(prepare_xmind(tmp_path, train="train").public), set()
    assert {a.language for each in pack.training() for a in each.candidates} == {"eng"}
    for tenths in range(1, 10):
        impressions = list(pack.training("swh", tenths * 0.1))
        articles = [article for each in impressions for article in each.history + each.candidates]
        translated = {at for at, article in enumerate(articles) if article.language == "swh"}
        assert len(translated) / len(articles) == pytest.approx(tenths / 10, abs=0.03)
        assert before < translated
        before = translated
    assert impressions[0].clicks == [int(int(a.id[1:]) % 3 == 0) for a in impressions[0].candidates]


def test_test_impressions_never_reach_the_training_side(tmp_path):
    leak = "99" + behaviors().splitlines(keepends=True)[5][1:]
    files = {"train/behaviors.tsv": behaviors(40, "train") + leak}
    prepared = prepare_xmind(tmp_path, train="train", files=files)
    assert len(prepared.records("train.jsonl")) == 40
    assert "Left out of training: 1 test impression." in prepared.result.stderr
    assert "publish the test labels" in prepare_xmind(tmp_path, train="behaviors.tsv").refusal


def test_missing_translations_are_reported_and_stay_in_english(tmp_path):
    text = translation("cmn", [n for n in range(packs.ARTICLES) if n not in (40, 41)]) + "N41\t\t\n"
    prepared = prepare_xmind(tmp_path, files={"xMIND/cmn/news.tsv": text})
    assert "cmn: no translation for 2 of" in prepared.result.stderr
    assert prepared.manifest["missing_translations"] == {"swh": 0, "cmn": 2}
    impressions = open_pack(prepared.public).examples("zero-shot-monolingual", "cmn")
    articles = {article for each in impressions for article in each.history + each.candidates}
    assert {each.id for each in articles if each.language == "eng"} == {"N40", "N41"}
    assert all(each.title_entities == packs.ENTITY for each in articles)
    assert all(each.category == packs.topic_of(int(each.id[1:])) for each in articles)


@pytest.mark.parametrize("text", ['"Never closed', '"All in quotes."', '"Half" of it', "An (aside"])
def test_quote_marks_in_minds_text_are_text(tmp_path, text):
    changed = news().replace(f"\t{title_of(40, 'eng')}\t\t", f"\t{text}\t{text}\t")
    prepared = prepare_xmind(tmp_path, files={"news.tsv": changed})
    [article] = [each for each in prepared.records("articles/eng.jsonl") if each["id"] == "N40"]
    assert (article["title"], article["abstract"]) == (text, text)
    assert article["title_entities"] == packs.ENTITY


@pytest.mark.parametrize(
    ("cell", "text"), [('"""壞""的"', '"壞"的'), ('"沒有結束', '"沒有結束'), ('"壞"的', '"壞"的')]
)
def test_translations_are_read_whether_or_not_they_are_quoted(tmp_path, cell, text):
    changed = translation("cmn").replace(f"N40\t{title_of(40, 'cmn')}\t", f"N40\t{cell}\t")
    changed = changed.replace(f"N44\t{title_of(44, 'cmn')}\t", 'N44\t12"\t')
    prepared = prepare_xmind(tmp_path, files={"xMIND/cmn/news.tsv": changed})
    titles = {each["id"]: each["title"] for each in prepared.records("articles/cmn.jsonl")}
    assert (titles["N40"], titles["N41"], titles["N44"]) == (text, title_of(41, "cmn"), '12"')


def test_the_data_may_stay_as_it_was_downloaded(tmp_path):
    other_release = translation("swh", range(200))
    files = {
        "dev.zip": zipped({"behaviors.tsv": behaviors(), "news.tsv": news(), "entity.vec": "1"}),
        "train.zip": zipped({"t/behaviors.tsv": behaviors(40, "train"), "t/news.tsv": news()}),
        "xMIND/cmn/news.tsv": None,
        "xMIND/ZHO/xMINDlarge_dev.zip": zipped({"news.tsv": other_release}),
        "xMIND/ZHO/xMINDsmall_a.zip": zipped({"news.tsv": translation("swh", range(30))}),
        "xMIND/ZHO/xMINDsmall_dev.zip": zipped({"xMINDsmall_dev/news.tsv": translation("cmn")}),
        "xMIND/swh/news.tsv": translation("swh").replace("\n", "\r\n").encode("utf-16"),
    }
    downloaded = prepare_xmind(
        tmp_path, files=files, behaviors="dev.zip", news="dev.zip", train="train.zip"
    )
    assert downloaded.files == prepare_xmind(tmp_path, train="train").files


def test_each_split_takes_its_own_translations(tmp_path):
    files = {
        "train/behaviors.tsv": "1\tU1\t11/12/2019\tN1\tN500-1 N2-0\n",
        "train/news.tsv": news([1, 2, 500]),
        "xMIND/cmn/train/news.tsv": translation("cmn", [1, 2, 500]),
    }
    prepared = prepare_xmind(tmp_path, files=files, train="train/behaviors.tsv")
    assert prepared.manifest["missing_translations"] == {"swh": 1, "cmn": 0}


def test_a_header_above_minds_files_changes_nothing(tmp_path):
    files = {
        "behaviors.tsv": "Impression ID\tUser ID\tTime\tHistory\tImpressions\n" + behaviors(),
        "news.tsv": "News ID\tCategory\tSubCategory\tTitle\tAbstract\tURL\tTitle Entities\t"
        "Abstract Entities\n" + news(),
    }
    assert prepare_xmind(tmp_path, files=files).files == prepare_xmind(tmp_path).files


def test_impressions_may_have_been_saved_as_csv(tmp_path):
    rows = [[n, *line.split("\t")] for n, line in enumerate(behaviors().splitlines())]
    files = {
        "behaviors.tsv": packs.table("index impression_id user time history impressions", rows)
    }
    assert prepare_xmind(tmp_path, files=files).files == prepare_xmind(tmp_path).files


def test_languages_can_be_chosen(tmp_path):
    manifest = prepare_xmind(tmp_path, "--languages", "zho").manifest
    assert sorted(language for _, language in manifest["tracks"]) == ["cmn"] * 4 + ["eng"]
    assert "no translations for “fin”" in prepare_xmind(tmp_path, "--languages", "fin").refusal


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"news.tsv": news(range(41))}, "Use the news.tsv of the same split"),
        ({"news.tsv": translation("cmn")}, "columns of MIND's news.tsv"),
        ({"news.tsv": news() + "N1\tother\t\tTitle\t\t\t[]\t[]\n"}, "line 91 (id N1): an earlier"),
        ({"news.tsv": news() + "N99\tnews\t\tTitle\t\t\t[{\t[]\n"}, "not a JSON list"),
        ({"behaviors.tsv": ""}, "is empty"),
        ({"behaviors.tsv": "id\tuser\ttime\thistory\timpressions\n"}, "is empty"),
        ({"behaviors.tsv": news()}, "Check that it is the right file"),
        ({"behaviors.tsv": behaviors() + behaviors(1)}, "line 61 (id 1): an earlier impression"),
        (
            {"behaviors.tsv": behaviors() + "99\tU1\tnow\t\tN1-1 N2\n"},
            "every candidate of the file",
        ),
        ({"behaviors.tsv": behaviors() + "99\tU1\tnow\tN1"}, "candidates are missing"),
        ({"xMIND/cmn/news.tsv": translation("cmn", [500, 501])}, "none of these articles"),
        ({"xMIND/cmn/news.tsv": "version https://git-lfs.github.com/spec/v1\n"}, "Git LFS"),
        ({"xMIND/cmn/news.tsv": None, "xMIND/swh/news.tsv": None, "xMIND/a": "a"}, "holds no"),
        ({"train/behaviors.tsv": behaviors(9, "train", lambda _: "")}, "no clicks to train on"),
        ({"train/news.tsv": news().replace("\t\turl", " more\t\turl")}, "both from MIND-small"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_wrong_input_is_refused_and_leaves_nothing(tmp_path, files, message):
    assert message in prepare_xmind(tmp_path, files=files, train="train").refusal
