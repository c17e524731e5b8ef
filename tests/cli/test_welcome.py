import shlex
import subprocess

from leaderboard.cli import welcome


def test_the_command_that_a_new_site_names_runs_outside_its_environment(db, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    program, command, *_ = shlex.split(welcome.prepare_real_site().splitlines()[-1])
    done = subprocess.run([program, command, "--help"], capture_output=True, text=True, check=True)
    assert "Make FILE the test set" in done.stdout
