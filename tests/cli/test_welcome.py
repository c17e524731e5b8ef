import shlex
import subprocess

from leaderboard.cli import welcome


def test_the_command_that_a_new_site_names_runs_in_a_shell_without_its_environment(
    db, monkeypatch, tmp_path
):
    monkeypatch.setenv("PATH", str(tmp_path))
    line = welcome.prepare_real_site().splitlines()[-1]
    done = subprocess.run(f"{line} --help", shell=True, capture_output=True, text=True, check=True)
    assert "Make FILE the test set" in done.stdout


def test_the_command_that_a_new_site_names_carries_its_data_folder(
    db, settings, tmp_path, monkeypatch
):
    monkeypatch.delenv("POLYBOARD_DATA", raising=False)
    settings.DATA_DIR = tmp_path / "my site"
    line = welcome.prepare_real_site().splitlines()[-1]
    assert shlex.split(line)[0] == f"POLYBOARD_DATA={settings.DATA_DIR}"
