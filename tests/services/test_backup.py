"""A backup is of one instant, and a restore gives the same site or leaves it alone."""

import io
import json
import stat
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import pytest
from django.db import connection
from django.utils import timezone

from leaderboard import storage
from leaderboard.backups import restoring, rows, writing
from leaderboard.cli import welcome
from leaderboard.domain import orphans
from leaderboard.domain.entries import submissions
from leaderboard.models import Benchmark, Submission, Upload
from scoring.errors import Refusal
from tests.support.builders import grid, submit, upload
from tests.support.contest import Audit, Contest
from tests.support.files import zipped
from tests.support.sites import Site
from tests.support.xmind import SWAHILI_JSON

committed = pytest.mark.django_db(transaction=True)


def contents(path):
    """Each table's rows, and each file's bytes."""
    with ZipFile(path) as archive:
        return {
            name: list(map(json.loads, archive.open(name)))
            if name.startswith("tables/")
            else archive.read(name)
            for name in archive.namelist()
            if name != "manifest.json"
        }


def meanwhile(action):
    def on_its_own_connection():
        try:
            action()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        pool.submit(on_its_own_connection).result(30)


@pytest.mark.slow
def test_a_site_grows_from_sqlite_to_postgresql_and_a_bucket(site, tmp_path, postgres, s3):
    contest = Contest(site)
    site.start()
    for name in ("First", "Second", "שלישי"):
        contest.send(name, runs=7)
    contest.wait_until_ranked()
    with site.client() as client:
        before = client.get(SWAHILI_JSON).json(), client.get(f"{SWAHILI_JSON}?format=csv").text
    site.run("backup", tmp_path / "sqlite.zip")

    with Site(tmp_path / "grown", DATABASE_URL=postgres.new_database(), **s3.new_bucket()) as grown:
        grown.start().stop()  # A first start leaves it empty enough
        grown.run("restore", tmp_path / "sqlite.zip")
        grown.run("backup", tmp_path / "postgresql.zip")
        assert contents(tmp_path / "postgresql.zip") == contents(tmp_path / "sqlite.zip")

        contest.site = grown.start()
        with grown.client() as client:
            assert (
                client.get(SWAHILI_JSON).json(),
                client.get(f"{SWAHILI_JSON}?format=csv").text,
            ) == before
        contest.send("After the move")
        contest.wait_until_ranked()
        assert contest.audit() == Audit(runs=22)


@committed
def test_a_restored_site_holds_the_same_rows_and_files(ranking, participant, site, tmp_path):
    submit(participant, ranking, grid(1, seeds=(1, 2)) | {"fin_zs_mono.txt": b"wrong"})
    writing.back_up(tmp_path / "first.zip")

    site.run("restore", tmp_path / "first.zip")
    site.run("backup", tmp_path / "second.zip")

    assert contents(tmp_path / "second.zip") == contents(tmp_path / "first.zip")
    assert stat.S_IMODE((tmp_path / "second.zip").stat().st_mode) == 0o600


@committed
def test_a_backup_replaces_an_earlier_one_and_no_other_file(tmp_path):
    (tmp_path / "gold.tsv").write_text("1\t0\n")
    with ZipFile(tmp_path / "entry.zip", "w") as entry:
        entry.writestr("manifest.json", "{}")
    for precious in (tmp_path / "gold.tsv", tmp_path / "entry.zip"):
        before = precious.read_bytes()
        with pytest.raises(Refusal, match="is not a backup, so it was kept"):
            writing.back_up(precious)
        assert precious.read_bytes() == before

    nightly = tmp_path / "nightly.zip"
    nightly.touch()  # As mktemp leaves it
    writing.back_up(nightly)
    first = nightly.read_bytes()
    writing.back_up(nightly)
    assert nightly.read_bytes() != first


@committed
def test_an_upload_during_a_backup_is_not_held_up_and_is_left_out_whole(
    ranking, participant, tmp_path, monkeypatch
):
    submit(participant, ranking, grid(1))
    writing.back_up(tmp_path / "quiet.zip")
    dump = rows.dump

    def dump_with_an_upload_halfway(model):
        if model is Upload:
            meanwhile(lambda: upload(participant, ranking, grid(2), name="Late"))
        return dump(model)

    monkeypatch.setattr(rows, "dump", dump_with_an_upload_halfway)
    writing.back_up(tmp_path / "busy.zip")

    assert Submission.objects.count() == 2
    assert contents(tmp_path / "busy.zip") == contents(tmp_path / "quiet.zip")


@committed
def test_a_file_withdrawn_during_a_backup_leaves_no_row(
    ranking, participant, tmp_path, monkeypatch
):
    submission = upload(participant, ranking, grid(1))
    open_stored = storage.open_stored

    def withdraw_first(name):
        meanwhile(lambda: submissions.withdraw(by=participant, submission=submission))
        return open_stored(name)

    monkeypatch.setattr(storage, "open_stored", withdraw_first)

    assert writing.back_up(tmp_path / "backup.zip").lost == []
    assert contents(tmp_path / "backup.zip")["tables/leaderboard_upload.jsonl"][1:] == []


@committed
def test_a_file_that_the_storage_lost_is_named(ranking, participant, tmp_path):
    name = upload(participant, ranking, grid(1)).uploads.get().stored_name
    storage.discard(name)

    assert writing.back_up(tmp_path / "backup.zip").lost == [name]
    [consequence] = orphans.consequences({name})
    assert f"“{Submission.objects.get().name}” cannot be rescored" in consequence


@committed
def test_a_backup_with_the_last_copy_of_a_file_is_kept(ranking, participant, tmp_path):
    name = upload(participant, ranking, grid(1)).uploads.get().stored_name
    nightly = writing.back_up(tmp_path / "nightly.zip").path
    storage.discard(name)

    for _ in range(2):
        assert writing.back_up(nightly).path == tmp_path / "nightly-incomplete.zip"
    assert f"files/{name}" in contents(nightly)


@committed
def test_the_backup_of_another_site_is_kept(ranking, tmp_path):
    nightly = writing.back_up(tmp_path / "nightly.zip").path
    Benchmark.objects.update(salt="Another site's")

    with pytest.raises(Refusal, match="is a backup of another site"):
        writing.back_up(nightly)


@committed
def test_only_the_site_that_was_moved_to_replaces_the_others_backup(ranking, tmp_path, monkeypatch):
    nightly = writing.back_up(tmp_path / "nightly.zip").path
    restored_at, earlier = timezone.now(), nightly.read_bytes()
    aside = tmp_path / "nightly-before-restore.zip"
    with monkeypatch.context() as moved:
        moved.setattr(orphans, "database_born", lambda: restored_at)
        assert [writing.back_up(nightly).displaced for _ in range(2)] == [aside, None]
    assert aside.read_bytes() == earlier
    with pytest.raises(Refusal, match="another copy of this site"):
        writing.back_up(nightly)


def test_a_site_with_data_is_not_overwritten(participant, tmp_path):
    with pytest.raises(Refusal, match="already has data"):
        restoring.restore(tmp_path / "unread.zip")


@pytest.mark.slow
@committed
def test_a_site_is_restored_only_once_it_is_stopped(participant, site, tmp_path):
    writing.back_up(tmp_path / "site.zip")

    refused = site.start().run("restore", tmp_path / "site.zip", check=False)
    site.stop()

    assert (refused.returncode, "is running" in refused.stderr) == (1, True)
    assert "Restored 1 account" in site.run("restore", tmp_path / "site.zip").stdout


def manifest(**fields):
    fields = {"format": 1, "release": "9.0", "migrations": []} | fields
    return {"manifest.json": json.dumps(fields)}


def with_a_flipped_bit():
    archive = io.BytesIO()
    with ZipFile(archive, "w") as writer:
        writer.writestr("tables/x.jsonl", "row")
    return archive.getvalue().replace(b"row", b"rOw")


@pytest.mark.parametrize(
    ("archive", "reason"),
    [
        (b"", "not a backup"),
        (zipped(manifest())[:-30], "cut short"),
        (with_a_flipped_bit(), "damaged"),
        (zipped({"prediction.txt": b""}), "no manifest"),
        (zipped(manifest(format=2)), "newer Polyboard, 9.0"),
        (zipped(manifest(migrations=[["leaderboard", "9999_future"]])), "newer Polyboard, 9.0"),
        (zipped(manifest() | {"files/../secret-key": b""}), "never stored"),
    ],
    ids=["empty", "cut", "flipped", "other", "format", "migration", "path"],
)
def test_a_wrong_archive_is_refused(db, tmp_path, archive, reason):
    (tmp_path / "backup.zip").write_bytes(archive)
    welcome.prepare_real_site()  # A site that was only started still counts as empty

    with pytest.raises(Refusal, match=reason):
        restoring.restore(tmp_path / "backup.zip")
