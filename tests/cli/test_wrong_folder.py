"""A command that finds no site says so, since its user may be in the wrong folder."""

import pytest

from tests.support.builders import RANKING


def test_commands_that_need_a_site_refuse_and_others_say_that_they_make_one(site):
    archive = site.folder / "site.zip"
    archive.write_text("Yesterday's")
    not_built_in = ["import-gold", "own", archive]
    for command in (["backup", archive], ["status"], ["reset-password", "admin"], not_built_in):
        done = site.run(*command, check=False)
        assert (done.returncode, f"no site in {site.data}." in done.stderr) == (1, True)
    assert archive.read_text() == "Yesterday's"
    assert not site.data.exists()
    assert f"Making a new site in {site.data}." in site.run("add-user", "first").stderr


@pytest.mark.slow
def test_a_site_that_only_the_folder_chose_is_named_until_it_has_run(site, monkeypatch):
    monkeypatch.chdir(site.folder)
    site.add_user("first")
    assert not site.run("add-user", "second").stderr
    site.data.rename(site.folder / "polyboard-data")
    del site.environment["POLYBOARD_DATA"]
    assert "polyboard-data, which has never run" in site.run("add-user", "third").stderr
    assert "polyboard-data, which has never run" in site.run("status", check=False).stderr
    (site.folder / "gold.tsv").write_bytes(RANKING.gold())
    said = site.run("import-gold", "xmind", "gold.tsv").stderr
    assert said.splitlines()[-1].startswith(f"This went to the site in {site.folder}")
