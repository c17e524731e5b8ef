"""The path under which a local file is sent."""

import pytest

from leaderboard.cli.client.files import gather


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
