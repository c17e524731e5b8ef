import contextlib
import hashlib
import json
import shlex
import subprocess
import sys
from functools import partial

import pytest

from scoring import Refusal, load_gold, score
from scoring.kits import Pair, open_pack
from tests.support import packs
from tests.support.files import contents, write
from tests.support.packs import polyboard, prepare_allocation, prepare_extraction, prepare_xmind

PREPARE = {
    "xmind": partial(prepare_xmind, train="train"),
    "extraction": lambda parent, *options: prepare_extraction(parent, "--balance", *options),
    "allocation": prepare_allocation,
}
# Published checksums must stay true, so these never change.
CHECKSUMS = {
    "xmind": "22129ee99649582c98f96c3f12fcf3550616fe18d2d8976738689c605a6464a6",
    "extraction": "fe4c1f734bee1fa25ff7a26fc739d38e798007966f6ad5748bc632189cd9d24c",
    "allocation": "920f1d11b1b9a2227d5e5416a5e58d66591bc5eb419ea1b911ad4b3077141e72",
}


@pytest.mark.parametrize("kit", PREPARE)
def test_the_same_inputs_give_the_same_pack_in_every_release(tmp_path, kit):
    prepared, checksum = PREPARE[kit](tmp_path), CHECKSUMS[kit]
    data = {name: text for name, text in prepared.files.items() if name.endswith(".jsonl")}
    listing = "".join(
        f"{hashlib.sha256(data[name]).hexdigest()}  {name}\n" for name in sorted(data)
    )
    assert prepared.manifest["checksum"] == hashlib.sha256(listing.encode()).hexdigest() == checksum
    assert f"Checksum: {checksum}" in prepared.result.stdout


@pytest.mark.parametrize("kit", PREPARE)
def test_the_readmes_command_builds_the_pack_again(tmp_path, kit):
    prepared = PREPARE[kit](tmp_path, "--seed", 7)
    readme = prepared.files["README.md"].decode()
    assert "## Licence" in readme
    [command] = [line for line in readme.splitlines() if "polyboard prepare" in line]
    first = prepared.out.rename(tmp_path / "first")
    with contextlib.chdir(prepared.folder):
        assert polyboard(*shlex.split(command)[1:]).exit_code == 0
    assert contents(prepared.out) == contents(first)


def test_a_pack_of_format_1_opens_with_keys_that_it_does_not_know(tmp_path):
    test = b'{"id":"p1","sentence1":"a","sentence2":"b","later":1}\n'
    digest = hashlib.sha256(test).hexdigest()
    manifest = {
        "format": 1,
        "benchmark": "mevaker-allocation",
        "kind": "similarity",
        "checksum": hashlib.sha256(f"{digest}  test.jsonl\n".encode()).hexdigest(),
        "ids_checksum": hashlib.sha256(b"p1").hexdigest(),
        "options": {"seed": "1"},
        "tracks": [["default", "heb"]],
        "files": {"test.jsonl": {"lines": 1, "sha256": digest}},
        "later": True,
    }
    write(tmp_path, {"test.jsonl": test, "manifest.json": json.dumps(manifest)})
    assert list(open_pack(tmp_path).examples()) == [Pair("p1", "a", "b")]


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("test.jsonl", lambda text: text[:-9], "test.jsonl is not the file"),
        ("train.jsonl", None, "lacks “train.jsonl”"),
        ("manifest.json", None, "is not an input pack"),
        ("manifest.json", lambda text: text[:-9], "not the manifest"),
        ("manifest.json", lambda text: text.replace(b'"format": 1', b'"format": 2'), "Upgrade"),
        ("manifest.json", lambda text: text.replace(b'"train.', b'"../train.'), r"\(files: "),
        ("manifest.json", lambda text: text.replace(b'"train.', b'"other.'), "its checksum is not"),
    ],
)
def test_a_damaged_pack_is_refused(tmp_path, name, change, message):
    path = prepare_allocation(tmp_path).public / name
    path.write_bytes(change(path.read_bytes())) if change else path.unlink()
    with pytest.raises(Refusal, match=message):
        open_pack(path.parent)


def test_the_loader_names_what_a_pack_has(tmp_path):
    pack = open_pack(prepare_xmind(tmp_path).out)
    with pytest.raises(Refusal, match=r"No tracks .* “swh”, “cmn”, “eng”"):
        pack.examples("zero-shot-monolingual", "fin")
    with pytest.raises(Refusal, match="Several tracks"):
        pack.examples(language="swh")
    with pytest.raises(Refusal, match="--train"):
        pack.training()
    with pytest.raises(Refusal, match=r"0\.1, 0\.2"):
        open_pack(prepare_xmind(tmp_path, train="train").out).training("swh", 0.25)


def test_predictions_are_checked_and_written_without_the_gold(tmp_path):
    prepared = prepare_xmind(tmp_path)
    pack, path = open_pack(prepared.public), tmp_path / "entry" / "eng.txt"
    right = {
        each.id: [int(a.category == packs.topic_of(int(each.id) - 1)) for a in each.candidates]
        for each in pack.examples(language="eng")
    }
    pack.write_predictions(path, right, read_as="scores")
    assert score(load_gold("xmind", prepared.gold), path).metrics["auc"] == 1
    with pytest.raises(Refusal, match="id 7"):
        pack.write_predictions(path, right | {"7": [0.5]}, read_as="scores")


def test_an_earlier_pack_is_never_overwritten(tmp_path):
    prepared = prepare_allocation(tmp_path)
    before = contents(prepared.out)
    source = ["--pairs", prepared.folder / "pairs.csv", "--seed", 2]
    again = polyboard("prepare", prepared.benchmark, *source, "--out", prepared.out)
    assert (again.exit_code, contents(prepared.out)) == (1, before)
    assert "exists already" in again.stderr


def test_the_commands_need_only_the_base_install_and_no_django(tmp_path):
    write(tmp_path, {"s.csv": packs.table("doc position sentence label", packs.sentences())})
    program = """
import sys
sys.modules.update(django=None, sklearn=None, torch=None, sentence_transformers=None)
from leaderboard.cli import main
prepare = "prepare mevaker-extraction --sentences s.csv --window 3 --out p"
main(prepare.split(), standalone_mode=False)
main("baseline mevaker-extraction tfidf --pack p/public --out entry".split())
"""
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
    assert (tmp_path / "entry/default/heb/seed1.txt").exists()
