"""A command that finds no site says so, since its user may be in the wrong folder."""


def test_backup_and_status_refuse_and_others_say_that_they_make_one(site):
    archive = site.folder / "site.zip"
    archive.write_text("Yesterday's")
    for command in (["backup", archive], ["status"]):
        done = site.run(*command, check=False)
        assert (done.returncode, f"no site in {site.data}." in done.stderr) == (1, True)
    assert archive.read_text() == "Yesterday's"
    assert not site.data.exists()
    assert f"Making a new site in {site.data}." in site.run("add-user", "first").stderr
