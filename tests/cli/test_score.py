"""`polyboard score`."""

import json
import os
import pty
import subprocess
import sys

import pytest
from click.testing import CliRunner

from leaderboard.cli import main
from tests.scoring import examples


@pytest.fixture
def arguments(tmp_path):
    def arguments(kind, gold, predictions):
        files = {"task.toml": f'[task]\nkind = "{kind}"', "gold": gold, "predictions": predictions}
        for name, content in files.items():
            (tmp_path / name).write_text(content, "utf-8")
        task, gold, predictions = (str(tmp_path / name) for name in files)
        return ["score", task, "--gold", gold, predictions]

    return arguments


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def test_it_prints_a_table_and_puts_warnings_aside(arguments):
    result = run(*arguments("similarity", "0.25\n0.75\n", "0.5\n0.5\n"))
    assert result.stdout.split()[:8] == [
        *("krc", "n/a", "mae", "0.2500", "mae_per_n", "1.250e-01", "items", "2")
    ]
    assert "constant" in result.stderr


def test_json_has_hints_among_its_warnings_and_a_signature(arguments):
    report = json.loads(run(*arguments("ranking", "1 [1,0]\n", "1 [2,1]\n"), "--json").stdout)
    assert (report["metrics"]["mrr"], report["items"]) == (0.5, 1)
    assert "argsort" in report["warnings"][0]
    assert report["signature"].endswith("as:ranks")


def test_the_suggested_threshold_suits_the_values(arguments):
    asked = CliRunner().invoke(main, arguments("classification", "0\n1\n", "-2.5\n1.5\n"))
    assert asked.stderr.endswith("as in --threshold 0.\n")


def test_the_short_option_gives_help_too():
    assert "--gold" in CliRunner().invoke(main, ["score", "-h"]).stdout


def test_range_declares_the_scale(arguments):
    given = arguments("similarity", "1\n5\n3\n", "1\n4\n3\n")
    assert "outside" in run(*given).stderr
    assert run(*given, "--range", "1", "5").stderr == ""
    assert run(*given, "--range", "5", "1").exit_code == 2


def test_a_question_names_the_flag_that_answers_it(arguments):
    for given, answer in (
        (("ranking", "1 [1,0]\n", "1 [0,1]\n"), ("--as", "order")),
        (("classification", "1\n0\n", "0.75\n0.25\n"), ("--threshold", "0.5")),
    ):
        refused = run(*arguments(*given))
        assert (refused.exit_code, refused.stdout) == (1, "")
        assert " ".join(answer) in refused.stderr
        assert run(*arguments(*given), *answer).stdout.split()[1] == "1.0000"


def test_several_files_and_a_folder_are_refused(arguments, tmp_path):
    given = arguments("similarity", "0.25\n0.75\n", "0.5\n0.5\n")
    several, folder = run(*given, given[1]), run(*given[:-1], str(tmp_path))
    assert several.exit_code == folder.exit_code == 1
    assert "task.toml" in several.stderr
    assert "folder" in folder.stderr


def test_it_starts_without_the_heavy_libraries(arguments):
    given = arguments("ranking", examples.behaviors(), examples.mind(examples.RANKS))
    command = [sys.executable, "-X", "importtime", "-m", "leaderboard", *given]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.split()[-1] for line in log.splitlines()}
    assert "numpy" in imported
    assert not imported & {"django", "celery", "scipy", "pydantic", "rich", "openpyxl", "numpy.ma"}


def test_long_work_shows_a_bar_on_a_terminal_only():
    program = (
        "from leaderboard.cli import progress; progress.PATIENCE_SECONDS = 0\n"
        "with progress.progress_bar('Reading [x]') as advance: advance(0.5)"
    )
    command, (ours, theirs) = [sys.executable, "-c", program], pty.openpty()
    subprocess.run(command, stderr=theirs, check=True, env=os.environ | {"TERM": "xterm"})
    os.close(theirs)
    with os.fdopen(ours, "rb", buffering=0) as terminal:
        assert b"Reading [x]" in terminal.read(4096)
    assert subprocess.run(command, capture_output=True, check=True).stderr == b""
