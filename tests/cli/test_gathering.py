"""The path under which a local file is sent."""

from pathlib import Path

import pytest

from leaderboard.cli.client.files import gather
from scoring.errors import Refusal
from tests.support.files import write


@pytest.mark.parametrize(
    ("path", "sent"),
    [
        ("runs/model/p.csv", "p.csv"),
        ("runs/seed2/p.csv", "seed2/p.csv"),
        ("runs/bert_seed_2/test/p.csv", "bert_seed_2/test/p.csv"),
        ("seed2/a/b/c/p.csv", "p.csv"),
    ],
)
def test_an_absolute_path_keeps_a_near_folder_that_names_its_seed(tmp_path, path, sent):
    file = tmp_path / "one" / path
    file.parent.mkdir(parents=True)
    file.write_text("1")
    assert [each.path for each in gather([file])] == [sent]


def test_a_broken_link_to_a_by_product_and_a_loop_are_passed_over(tmp_path):
    folder = write(tmp_path / "entry", {"swh.txt": b"1"})
    (folder / "last.ckpt").symlink_to("/gone")
    (folder / "project").symlink_to("..")
    assert [each.path for each in gather([folder])] == ["entry/swh.txt"]


def test_a_folder_of_broken_links_is_refused_with_each_named(tmp_path):
    for name in ("fin.txt", "swh.txt"):
        (tmp_path / name).symlink_to("/gone")
    with pytest.raises(Refusal, match=r"(?s)fin\.txt is a link.*swh\.txt is a link"):
        gather([tmp_path])


@pytest.mark.parametrize(
    ("patterns", "kept"),
    [
        (["dev_*"], ["p/old/test_1.txt", "p/test_1.txt"]),
        (["old/"], ["p/dev_1.txt", "p/test_1.txt"]),
        (["p/old", "./p/dev_1.txt"], ["p/test_1.txt"]),
    ],
)
def test_files_and_folders_are_excluded_by_name(tmp_path, monkeypatch, patterns, kept):
    names = ["p/dev_1.txt", "p/test_1.txt", "p/old/test_1.txt"]
    monkeypatch.chdir(write(tmp_path, dict.fromkeys(names, b"1")))
    assert sorted(file.path for file in gather([Path("p")], patterns)) == kept


@pytest.mark.parametrize("pattern", ["dve_*", "", "."])
def test_a_pattern_that_excludes_nothing_is_refused(tmp_path, pattern):
    with pytest.raises(Refusal, match="matches no file"):
        gather([write(tmp_path, {"dev_1.txt": b"1"})], [pattern])
