"""The path under which a local file is sent."""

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
