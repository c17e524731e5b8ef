"""Settings that are valid, and lead to the wrong place or role."""

import psycopg
import pytest

from tests.support.builders import SIMILARITY
from tests.support.sites import Site, wait_for

pytestmark = pytest.mark.slow


def test_a_role_that_cannot_make_tables_is_told_so(tmp_path, postgres):
    url = postgres.new_database()
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("CREATE USER guest; REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    site = Site(tmp_path, DATABASE_URL=url.replace("polyboard@", "guest@"))

    done = site.run("add-user", "first", check=False)

    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("Error: The role in DATABASE_URL lacks rights")
    assert "Traceback" not in done.stderr


def test_a_process_that_has_the_database_and_not_the_files_does_no_harm(tmp_path, postgres):
    url, nightly = postgres.new_database(), tmp_path / "nightly.zip"
    site, astray = (Site(tmp_path / name, DATABASE_URL=url) for name in ("site", "astray"))
    first = site.import_gold("mevaker-allocation", SIMILARITY.gold())
    assert f"first gold goes to {site.data}," in first.stderr
    site.run("backup", nightly)
    whole = nightly.read_bytes()

    gold = ["import-gold", "mevaker-allocation", site.folder / "gold.txt"]
    for command in (["worker"], gold, ["backup", nightly]):
        done = astray.run(*command, check=False)
        assert (done.returncode, "has none of the gold" in done.stderr) == (1, True)
        assert "Storage failed" not in done.stderr
    assert nightly.read_bytes() == whole
    entry = {"benchmark": "mevaker-allocation", "name": "Astray"}
    token, file = site.add_user("sender")[1], {"file": SIMILARITY.predictions(1)}
    astray.spawn(*astray.command, "serve", "--no-worker", "--port", str(astray.port))
    with astray, astray.client(token) as client:
        wait_for(lambda: "Ctrl-C" in astray.log.read_text())
        assert client.get("/readyz").json()["storage"] is False
        assert client.post("/api/v1/submissions/", data=entry, files=file).status_code == 503
        assert astray.log.read_text().count("has none of the gold") == 2  # At the start, and now

    Site(tmp_path / "restored", DATABASE_URL=postgres.new_database()).run("restore", nightly)
    for name, command in (("site", ["backup", nightly]), ("restored", gold)):
        assert "set its DATABASE_URL" in Site(tmp_path / name).run(*command, check=False).stderr

    moved = Site(tmp_path / "moved")
    restored = moved.run("restore", tmp_path / "nightly-incomplete.zip")
    assert (f"are in {moved.data}." in restored.stdout, "lacked 2 files" in restored.stderr) == (
        True,
        True,
    )
    assert "the storage held" not in restored.stderr
    assert "version 1, comes back when import-gold is given gold.txt again" in restored.stderr
    assert "rescored" not in restored.stderr
    assert "had lost 2 files of this gold, now put back" in moved.run(*gold).stdout
    assert moved.run("backup", tmp_path / "mended.zip").stderr == ""


def test_a_folder_that_has_moved_to_postgresql_opens_its_old_database_no_more(site, postgres):
    backup, url = site.folder / "site.zip", postgres.new_database()
    site.add_user("first")
    site.run("backup", backup)
    site.import_gold("mevaker-allocation", SIMILARITY.gold())
    moved = Site(site.folder, DATABASE_URL=url).run("restore", backup)
    assert "the storage held 2 files already" in moved.stderr

    assert "set its DATABASE_URL" in site.run("backup", backup, check=False).stderr
    (site.data / "uses-database-url").unlink()
    assert "2 stored files" in site.run("backup", backup).stdout


def test_trying_a_database_url_leaves_a_site_on_sqlite_where_it_is(site, postgres):
    site.add_user("first")
    tried = Site(site.folder, DATABASE_URL=postgres.new_database())
    assert tried.run("status", check=False).returncode == 1
    assert "site.sqlite3 is another site" in tried.run("add-user", "second").stderr
    assert site.run("reset-password", "first").stdout
